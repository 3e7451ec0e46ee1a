import type { ReactNode } from "react";
import type { FileLine } from "../common/marker.ts";
import { hasObjects, usePreview } from "../engine/preview.ts";
import { openDialog, showChartTab } from "../state/view.ts";
import { useInput } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { Command } from "../ui/Code.tsx";
import { Prose } from "../ui/Prose.tsx";
import type { ChartProblem } from "../worker/chart/problem.ts";
import type { ChartStatus } from "../worker/chart/render.ts";
import { TemplateButton } from "./FindingButtons.tsx";
import styles from "./PreviewPane.module.css";

const TITLES: Record<ChartProblem["code"], string> = {
  archive: "The archive cannot be read",
  "invalid-chart": "The chart is not valid",
  "missing-dependency": "The chart lacks a dependency",
  "invalid-option": "Helm would refuse a setting",
  "invalid-values": "The values cannot be read",
  schema: "The values break the chart's schema",
  "kube-version": "The chart is for another Kubernetes version",
  "template-syntax": "A template cannot be read",
  template: "A template fails",
  "chart-failed": "The chart refuses these values",
  "invalid-output": "A template does not give YAML",
  limit: "The chart goes past a limit",
};

const MAX_VIOLATIONS = 8;

/** Why the new chart, or else the deployed one, is not rendered. */
export function ChartProblems(): ReactNode {
  const chart = usePreview((preview) => preview.chart);
  const deployed = usePreview((preview) => preview.deployedChart);
  if (chart?.problem) return <Problem status={chart} problem={chart.problem} />;
  return deployed?.problem && <Problem status={deployed} problem={deployed.problem} isDeployed />;
}

interface ProblemProps {
  readonly status: ChartStatus;
  readonly problem: ChartProblem;
  readonly isDeployed?: boolean;
}

function Problem({ status, problem, isDeployed }: ProblemProps): ReactNode {
  const { code, inValues, inTemplate, violations } = problem;
  const isFilled = usePreview(hasObjects);
  // The Values tab has the deployed chart's values only if it was given no others.
  const sharesValues = useInput(
    "chart",
    ({ values, deployed }) => deployed?.type === "chart" && deployed.values === values,
  );
  const showsValues = !isDeployed || sharesValues === true;
  const title = isDeployed
    ? `The deployed chart ${status.name} ${status.version} is not rendered. ${TITLES[code]}.`
    : `${TITLES[code]}${isFilled ? ", so this is the last good preview" : ""}.`;
  const needsSettings = isDeployed || code === "kube-version" || code === "invalid-option";
  const actions = (
    <>
      {inValues && showsValues && violations.length === 0 && (
        <Button onPress={() => showValuesLine(inValues)}>
          Show line {inValues.line} of {inValues.file}
        </Button>
      )}
      {inTemplate && !isDeployed && <TemplateButton template={inTemplate} />}
      {needsSettings && (
        <Button onPress={() => openDialog("settings")}>
          {isDeployed ? "Change the deployed state…" : "Change the settings…"}
        </Button>
      )}
    </>
  );
  return (
    <Callout tone="error" title={title} actions={actions}>
      {code === "missing-dependency" ? (
        <Dependencies missing={status.missing} />
      ) : (
        <Reason problem={problem} showsValues={showsValues} namesTemplate={isDeployed} />
      )}
    </Callout>
  );
}

function showValuesLine(valuesLine: FileLine): void {
  showChartTab("values", { valuesLine });
}

interface ReasonProps {
  readonly problem: ChartProblem;
  readonly showsValues: boolean;
  readonly namesTemplate: boolean | undefined;
}

function Reason({
  problem: { reason, valuesKey, violations, inTemplate },
  showsValues,
  namesTemplate,
}: ReasonProps): ReactNode {
  if (violations.length === 0) {
    return (
      <p className={styles.reason}>
        {namesTemplate && inTemplate && <code>{`${inTemplate.file}:${inTemplate.line}: `}</code>}
        <Prose text={reason.trim()} />
        {valuesKey && <Prose text={`\nThe value is \`${valuesKey}\`.`} />}
      </p>
    );
  }
  return (
    <ul className={styles.list}>
      {violations.slice(0, MAX_VIOLATIONS).map(({ message, inValues }, index) => (
        <li key={index}>
          {inValues && showsValues && (
            <>
              <Button variant="link" onPress={() => showValuesLine(inValues)}>
                Line {inValues.line}
              </Button>
              {", "}
            </>
          )}
          <Prose text={message} />
        </li>
      ))}
      {violations.length > MAX_VIOLATIONS && <li>… and {violations.length - MAX_VIOLATIONS} more</li>}
    </ul>
  );
}

function Dependencies({ missing }: Pick<ChartStatus, "missing">): ReactNode {
  const byName = new Map(missing.map((dependency) => [dependency.name, dependency]));
  return (
    <div className={styles.dependencies}>
      <ul className={styles.list}>
        {[...byName.values()].map(({ name, version, repository }) => (
          <li key={name}>
            <Prose
              text={`\`${`${name} ${version}`.trim()}\`${repository && ` from \`${repository}\``} is not in its \`charts/\` folder.`}
            />
          </li>
        ))}
      </ul>
      <p>Drop the archive of each on this page. Or fetch them all, and open the chart again:</p>
      <Command text="helm dependency build CHART" />
    </div>
  );
}
