import type { ReactNode } from "react";
import { count } from "#core/findings/index.ts";
import { queryWorker } from "../engine/client.ts";
import { useQuery } from "../engine/use-query.ts";
import { Callout } from "../ui/Callout.tsx";
import { CodeBlock } from "../ui/Code.tsx";
import styles from "./ExportPanel.module.css";
import { ExportPanel, Section, Usage, Waiting } from "./ExportPanel.tsx";

export function ManifestsTab(): ReactNode {
  const { answer, error, isPending } = useQuery("export", "manifests");
  if (!answer) return <Waiting error={error} />;
  const { beginning, moreLines, summary, fileName, hasSecrets, steps } = answer;
  return (
    <ExportPanel
      code={<CodeBlock label="Edited manifests" text={beginning} />}
      copy={() => queryWorker("export", "output")}
      fileName={fileName}
      isPending={isPending}
    >
      <Section title={summary}>
        <p>All of the input, with the rules applied. Lines that no rule touches stay as they are.</p>
        {moreLines > 0 && <p className={styles.muted}>A copy or download has {count(moreLines, "more line")}.</p>}
      </Section>
      {hasSecrets && <Callout tone="note">The file holds the values of Secrets. Mind where you keep it.</Callout>}
      <Usage steps={steps} />
    </ExportPanel>
  );
}
