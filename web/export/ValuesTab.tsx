import { type DragEvent, type ReactNode, useState } from "react";
import type { SourceFile } from "#core/manifest/model.ts";
import { ask } from "../engine/client.ts";
import { useQuery } from "../engine/use-query.ts";
import { notifyFailure } from "../state/notices.ts";
import { Button } from "../ui/Button.tsx";
import { CodeBlock } from "../ui/Code.tsx";
import { readFiles } from "../ui/read-files.ts";
import { takeChartFile } from "./chart-files.ts";
import { PasteBox } from "./PasteBox.tsx";
import { Proof } from "./Proof.tsx";
import { Reach } from "./Reach.tsx";
import styles from "./Sheet.module.css";
import { Sheet, Waiting } from "./Sheet.tsx";
import { useEvidence, useExport } from "./state.ts";

export function ValuesTab(): ReactNode {
  const ownValues = useExport((state) => state.ownValues);
  const { answer, error, isPending } = useQuery("export", "values", useEvidence(), ownValues);
  if (!answer) {
    return (
      <>
        {ownValues && error && <MergeBar />}
        <Waiting error={error} />
      </>
    );
  }
  const { file } = answer;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: each box inside offers the same to the keyboard
    <div className={styles.dropZone} onDragOver={(event) => event.preventDefault()} onDrop={dropChartFile}>
      <Sheet
        code={
          <>
            <MergeBar />
            <CodeBlock label="Helm values" text={file.text} />
          </>
        }
        hint={answer.upgradeCommand}
        copy={file.text}
        fileName={file.name}
        isPending={isPending}
      >
        <Reach answer={answer} />
        {answer.wanted > 0 && <Proof answer={answer} />}
      </Sheet>
    </div>
  );
}

function dropChartFile(event: DragEvent): void {
  if (event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  event.stopPropagation();
  readFiles([...event.dataTransfer.files])
    .then((files) => Promise.all(files.map(takeChartFile)))
    .catch((error) => notifyFailure("The file was not used", error));
}

function MergeBar(): ReactNode {
  const ownValues = useExport((state) => state.ownValues);
  const evidence = useEvidence();
  const [isAsking, setAsking] = useState(false);

  async function merge({ name, text }: SourceFile): Promise<void> {
    await ask("export", "checkOwnValues", evidence, text);
    useExport.setState({ ownValues: { name: name || "values.yaml", text } });
    setAsking(false);
  }

  return (
    <div className={styles.bar}>
      <span className={styles.muted}>
        {ownValues ? `Your ${ownValues.name}, with the new keys` : "The new keys alone"}
      </span>
      <Button
        size="small"
        onPress={() => (ownValues ? useExport.setState({ ownValues: undefined }) : setAsking(!isAsking))}
      >
        {ownValues ? "Show the new keys alone" : isAsking ? "Cancel" : "Merge into your values file"}
      </Button>
      {isAsking && (
        <div className={`${styles.section} ${styles.wholeRow}`}>
          <PasteBox what="your values file" onText={merge} />
        </div>
      )}
    </div>
  );
}
