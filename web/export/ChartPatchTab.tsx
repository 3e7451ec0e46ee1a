import { type ReactNode, useState } from "react";
import { queryWorker } from "../engine/client.ts";
import { useQuery } from "../engine/use-query.ts";
import { pickFolder } from "../manifests/folders.ts";
import { useInputType } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { CodeBlock } from "../ui/Code.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { Checkbox } from "../ui/fields.tsx";
import { Prose } from "../ui/Prose.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { openForValues } from "./ChartNeeded.tsx";
import { Coverage } from "./Coverage.tsx";
import styles from "./ExportPanel.module.css";
import { ExportPanel, Section, Usage, Waiting } from "./ExportPanel.tsx";
import { FileDiffs } from "./FileDiffs.tsx";
import { setExportOptions, useExportOptions, usePlanOptions } from "./state.ts";

const FILES = [
  { value: "patch", label: "chart.patch" },
  { value: "values", label: "values.yaml" },
] as const;

export function ChartPatchTab(): ReactNode {
  const hasChart = useInputType() === "chart";
  if (hasChart) return <PatchOfChart />;
  const actions = (
    <>
      <FileButton multiple onPick={(files) => openForValues({ files, folders: [] })}>
        Open the chart's archive
      </FileButton>
      <Button onPress={() => pickFolder(openForValues)}>Open its folder</Button>
    </>
  );
  return (
    <div className={styles.waiting}>
      <EmptyState title="A patch needs the chart itself" actions={actions}>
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
  const [file, showFile] = useState<(typeof FILES)[number]["value"]>("patch");
  if (!answer) return <Waiting error={error} />;

  const { diffs, values, notes, steps } = answer;
  const showsPatch = file === "patch" && diffs.length > 0;
  return (
    <ExportPanel
      code={
        <>
          <div className={styles.bar}>
            {diffs.length > 0 ? (
              <Segmented label="File" options={FILES} value={file} onChange={showFile} />
            ) : (
              <code>values.yaml</code>
            )}
          </div>
          {showsPatch ? (
            <FileDiffs label="chart.patch" diffs={diffs} />
          ) : (
            <CodeBlock label="values.yaml" text={values} />
          )}
        </>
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
        <Callout key={message} tone={severity}>
          <Prose text={message} />
        </Callout>
      ))}
      {steps.length > 0 && <Usage steps={steps} />}
    </ExportPanel>
  );
}
