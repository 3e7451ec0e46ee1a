import { type ReactNode, useState } from "react";
import { queryWorker } from "../engine/client.ts";
import { useQuery } from "../engine/use-query.ts";
import { useInputType } from "../state/workspace.ts";
import { Callout } from "../ui/Callout.tsx";
import { CodeBlock } from "../ui/Code.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Checkbox } from "../ui/fields.tsx";
import { Prose } from "../ui/Prose.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { OpenChartButtons } from "./ChartNeeded.tsx";
import { Coverage } from "./Coverage.tsx";
import styles from "./ExportPanel.module.css";
import { ExportPanel, Section, Usage, Waiting } from "./ExportPanel.tsx";
import { FileDiffs } from "./FileDiffs.tsx";
import { setExportOptions, useExportOptions, usePlanOptions } from "./state.ts";

const FILES = { patch: "chart.patch", values: "values.yaml" };

export function ChartPatchTab(): ReactNode {
  const hasChart = useInputType() === "chart";
  if (hasChart) return <PatchOfChart />;
  return (
    <div className={styles.waiting}>
      <EmptyState title="A patch needs the chart itself" actions={<OpenChartButtons />}>
        Where a chart has no key for a label or an annotation, this tab writes the change to its templates that adds
        one.
      </EmptyState>
    </div>
  );
}

function PatchOfChart(): ReactNode {
  const { moveCrds = false } = useExportOptions();
  const options = { ...usePlanOptions(), moveCrds };
  const { answer, error, isPending } = useQuery("chartPatch", "view", options);
  const [file, showFile] = useState<keyof typeof FILES>("patch");
  if (!answer) return <Waiting error={error} />;

  const { diffs, values, notes, steps } = answer;
  const showsPatch = file === "patch" && diffs.length > 0;
  const choice = <Segmented label="File" options={FILES} value={file} onChange={showFile} />;
  return (
    <ExportPanel
      bar={diffs.length > 0 ? choice : <code>values.yaml</code>}
      code={
        showsPatch ? <FileDiffs label="chart.patch" diffs={diffs} /> : <CodeBlock label="values.yaml" text={values} />
      }
      copy={showsPatch ? () => queryWorker("chartPatch", "patchText", options) : values}
      fileName={answer.zipName}
      content={() => queryWorker("chartPatch", "zip", options)}
      isPending={isPending}
      isEmpty={answer.coverage.reached === 0}
    >
      <Section title="A patch for the chart">
        <p>{answer.summary}</p>
        {answer.changesCrdsFolder && (
          <Checkbox checked={moveCrds} onChange={(next) => setExportOptions({ moveCrds: next })}>
            <Prose text="Turn the files in `crds/` into templates" />
          </Checkbox>
        )}
      </Section>
      <Coverage answer={answer.coverage} isForPatchedChart={diffs.length > 0} />
      {notes.map(({ severity, message }) => (
        <Callout key={message} tone={severity} text={message} />
      ))}
      {steps.length > 0 && <Usage steps={steps} />}
    </ExportPanel>
  );
}
