import { type DragEvent, type ReactNode, useState } from "react";
import type { SourceFile } from "#core/manifest/index.ts";
import { messageOf } from "../state/notices.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { TextArea } from "../ui/fields.tsx";
import { readFiles } from "../ui/read-files.ts";
import styles from "./PasteBox.module.css";

interface PasteBoxProps {
  /** What it takes, such as "your values file". */
  readonly what: string;
  /** A pasted text has an empty name. A rejection is shown below the box. */
  readonly onText: (file: SourceFile) => Promise<void>;
}

/** Takes a text by paste, drop or file. A paste never enters the field, which would crawl with megabytes in it. */
export function PasteBox({ what, onText }: PasteBoxProps): ReactNode {
  const [typed, setTyped] = useState("");
  const [status, setStatus] = useState<{ isBusy?: boolean; error?: string }>({});

  async function take(source: readonly SourceFile[] | Promise<SourceFile[]>): Promise<void> {
    setStatus({ isBusy: true });
    try {
      const [file] = await source;
      if (file) await onText(file);
      setTyped("");
      setStatus({});
    } catch (error) {
      setStatus({ error: messageOf(error) });
    }
  }

  function drop(event: DragEvent): void {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    take(readFiles([...event.dataTransfer.files]));
  }

  return (
    <>
      <div className={styles.box}>
        <TextArea
          rows={1}
          className={styles.field}
          aria-label={`Paste ${what}`}
          placeholder={status.isBusy ? "Reading…" : `Paste or drop ${what}`}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onDrop={drop}
          onPaste={(event) => {
            event.preventDefault();
            take([{ name: "", text: event.clipboardData.getData("text/plain") }]);
          }}
        />
        {typed === "" ? (
          <FileButton aria-label={`Open ${what}`} onPick={(files) => take(readFiles(files))}>
            Open
          </FileButton>
        ) : (
          <Button onPress={() => take([{ name: "", text: typed }])}>Use</Button>
        )}
      </div>
      {status.error && (
        <div role="alert">
          <Callout tone="error" text={status.error} />
        </div>
      )}
    </>
  );
}
