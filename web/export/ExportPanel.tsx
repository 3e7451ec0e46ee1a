import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { ExportStep } from "#core/export/index.ts";
import { useProgress } from "../engine/connection.ts";
import { notifyFailure } from "../state/notices.ts";
import { useInputType } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Command } from "../ui/Code.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { download } from "../ui/copy-and-download.ts";
import { DialogFooter } from "../ui/Dialog.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Prose } from "../ui/Prose.tsx";
import styles from "./ExportPanel.module.css";
import { useExport } from "./state.ts";

interface SheetProps {
  /** Above the code. */
  readonly bar?: ReactNode;
  /** The left column: what is exported. */
  readonly code: ReactNode;
  /** A line for the footer. */
  readonly hint?: string;
  readonly copy: string | (() => Promise<string>);
  readonly fileName: string;
  /** What the download holds, if that is not what is copied. */
  readonly content?: () => Promise<string | Uint8Array>;
  /** What is shown is about to be replaced, so it must not be taken away. */
  readonly isPending?: boolean;
  /** There is nothing that is worth taking away. */
  readonly isEmpty?: boolean;
  /** The right column: what to know about it. */
  readonly children: ReactNode;
}

/** The layout of every tab. */
export function ExportPanel(props: SheetProps): ReactNode {
  const { bar, code, hint, copy, fileName, content, isPending, isEmpty, children } = props;
  async function save(): Promise<void> {
    const source = content ?? copy;
    download(fileName, typeof source === "string" ? source : await source());
  }
  return (
    <>
      <div className={styles.columns} aria-busy={isPending}>
        <div className={styles.code}>
          {bar && <div className={styles.bar}>{bar}</div>}
          {code}
        </div>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard */}
        <section className={styles.side} aria-label="About this export" tabIndex={0}>
          {children}
        </section>
      </div>
      <DialogFooter>
        {hint && !isEmpty && <code className={styles.hint}>{hint}</code>}
        <CopyButton text={copy} isDisabled={isPending || isEmpty} />
        <Button
          variant="primary"
          icon={Download}
          isDisabled={isPending || isEmpty}
          onPress={() => save().catch((error) => notifyFailure("Nothing was downloaded", error))}
        >
          Download {fileName}
        </Button>
      </DialogFooter>
    </>
  );
}

/** The placeholder for a panel that has no answer from the worker. */
export function Waiting({ error }: { readonly error: string | undefined }): ReactNode {
  const isBusy = useProgress(({ progress }) => progress !== null);
  const hasChart = useInputType() === "chart";
  const hasFailed = error !== undefined && !isBusy;
  const retry = (
    <Button onPress={() => useExport.setState(({ attempt }) => ({ attempt: attempt + 1 }))}>Try again</Button>
  );
  return (
    <div role="status" className={styles.waiting}>
      <EmptyState
        title={hasFailed ? "Nothing can be exported" : "Preparing the export…"}
        actions={hasFailed && hasChart && retry}
      >
        {hasFailed && <Prose text={error} />}
      </EmptyState>
    </div>
  );
}

export function Section({ title, children }: { readonly title: string; readonly children: ReactNode }): ReactNode {
  return (
    <div className={styles.section}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

export function Usage({ steps }: { readonly steps: readonly ExportStep[] }): ReactNode {
  return (
    <Section title="How to use it">
      {steps.map(({ title, command }) => (
        <div key={title} className={styles.step}>
          <p>
            <Prose text={`${title}${command ? ":" : "."}`} />
          </p>
          {command && <Command text={command} />}
        </div>
      ))}
    </Section>
  );
}
