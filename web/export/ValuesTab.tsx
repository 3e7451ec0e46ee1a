import { Merge } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Refusal } from "#core/limits.ts";
import type { SourceFile } from "#core/manifest/index.ts";
import { worstSeverity } from "../common/finding-counts.ts";
import { queryWorker } from "../engine/client.ts";
import { isStale, usePreview } from "../engine/preview.ts";
import { useQuery } from "../engine/use-query.ts";
import { notify, notifyFailure } from "../state/notices.ts";
import { replaceWorkspace } from "../state/replace.ts";
import { showChartTab } from "../state/view.ts";
import { inputOf, useInput, useInputType } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { CodeBlock } from "../ui/Code.tsx";
import type { PlanOptions } from "../worker/export/plan.ts";
import type { ValuesAnswer } from "../worker/export/values-queries.ts";
import { ChartNeeded } from "./ChartNeeded.tsx";
import { ChartNotes, DefaultsNote } from "./ChartNotes.tsx";
import { Coverage } from "./Coverage.tsx";
import styles from "./ExportPanel.module.css";
import { ExportPanel, Waiting } from "./ExportPanel.tsx";
import { PasteBox } from "./PasteBox.tsx";
import { setOwnValues, useOwnValues, usePlanOptions } from "./state.ts";

export function ValuesTab(): ReactNode {
  const hasChart = useInputType() === "chart";
  const ownValues = useOwnValues();
  const hasMerged = useInput("chart", (input) => input.hasMerged) ?? false;
  const { answer, error, isPending } = useQuery("export", "values", usePlanOptions(), ownValues, hasMerged);
  if (!answer) {
    return (
      <>
        {ownValues && error && (
          <div className={styles.bar}>
            <MergeBar />
          </div>
        )}
        <Waiting error={error} />
      </>
    );
  }
  const { file } = answer;
  return (
    <ExportPanel
      bar={hasChart ? <ChartMergeBar answer={answer} isPending={isPending} /> : <MergeBar answer={answer} />}
      code={<CodeBlock label="Helm values" text={file.text} />}
      hint={answer.upgradeCommand}
      copy={file.text}
      fileName={file.name}
      isPending={isPending}
      isEmpty={answer.reached === 0 && !answer.isOwnFile}
    >
      {answer.warnings.map((warning) => (
        <Callout key={warning} tone="warning" text={warning} />
      ))}
      {hasChart && <ChartNotes answer={answer} />}
      <Coverage answer={answer} />
      {hasChart && answer.wanted > 0 && <DefaultsNote />}
      {!hasChart && answer.wanted > 0 && <ChartNeeded answer={answer} />}
    </ExportPanel>
  );
}

function captionOf({ isOwnFile, file, reached }: ValuesAnswer): string {
  if (isOwnFile) return `Your ${file.name}${reached > 0 ? ", with the new keys" : ""}`;
  return reached > 0 ? "The new keys alone" : "No new keys";
}

function ChartMergeBar({
  answer,
  isPending,
}: {
  readonly answer: ValuesAnswer;
  readonly isPending: boolean;
}): ReactNode {
  const options = usePlanOptions();
  // The answer is then for an earlier text of the values, which must not take the place of the present one.
  const stale = usePreview(isStale);
  const [isMerging, setMerging] = useState(false);
  function merge(): void {
    setMerging(true);
    mergeIntoValues(options, answer.reached < answer.wanted)
      .catch((error) => notifyFailure("Your values were not changed", error))
      .finally(() => setMerging(false));
  }
  return (
    <>
      <span className={styles.muted}>{captionOf(answer)}</span>
      <Button
        size="small"
        icon={Merge}
        isDisabled={isPending || answer.keys.length === 0 || stale}
        // Unlike a disabled button, a pending one keeps the focus.
        isPending={isMerging}
        onPress={merge}
      >
        Merge into my values
      </Button>
    </>
  );
}

async function mergeIntoValues(options: PlanOptions, missesSome: boolean): Promise<void> {
  const asked = inputOf("chart")?.values;
  const { warning, ...merged } = await queryWorker("export", "mergedValues", options);
  const input = inputOf("chart");
  if (!input || input.values !== asked) throw new Refusal("They were edited meanwhile.");
  const { files } = input.values;
  // Merged values count as deployed, which would hide what the checks have against them.
  const hadProblems = worstSeverity(usePreview.getState().checks?.total) !== undefined;
  const before = files.length > 0 ? files : [{ ...merged, text: "" }];
  const unedited = input.unedited?.length ? input.unedited : hadProblems ? before : [];
  const values = { ...input.values, files: [...files.slice(0, -1), merged] };
  replaceWorkspace(
    { input: { ...input, values, unedited, hasMerged: true } },
    `Merged the new keys into \`${merged.name}\`. ${missesSome ? "The preview now shows what values cannot do." : "It now makes every change of the rules."}`,
  );
  if (warning) notify({ tone: "warning", sticky: true, message: warning });
  showChartTab("values");
}

function MergeBar({ answer }: { readonly answer?: ValuesAnswer }): ReactNode {
  const ownValues = useOwnValues();
  const options = usePlanOptions();
  const [isAsking, setAsking] = useState(false);

  async function merge({ name, text }: SourceFile): Promise<void> {
    await queryWorker("export", "checkOwnValues", options, text);
    setOwnValues({ name: name || "values.yaml", text });
    setAsking(false);
  }

  return (
    <>
      <span className={styles.muted}>{answer ? captionOf(answer) : `Your ${ownValues?.name}`}</span>
      <Button size="small" onPress={() => (ownValues ? setOwnValues(undefined) : setAsking(!isAsking))}>
        {ownValues ? "Show the new keys alone" : isAsking ? "Cancel" : "Merge into your values file"}
      </Button>
      {isAsking && (
        <div className={`${styles.section} ${styles.wholeRow}`}>
          <PasteBox what="your values file" onText={merge} />
        </div>
      )}
    </>
  );
}
