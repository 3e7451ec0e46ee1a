import type { ReactNode } from "react";
import { count } from "#core/findings/index.ts";
import styles from "./Code.module.css";
import { CopyButton } from "./CopyButton.tsx";

const KEY = /^([ -]*)("[^"]{0,400}"|[^\s#"'][^\s]{0,400})(:(?: .*)?)$/s;
const MAX_LINE_LENGTH = 2_000;
/** The rest is counted, not drawn. */
const MAX_LINES = 1_000;

/** One line of YAML or JSON with its key or comment coloured. */
export function CodeLine({ text }: { readonly text: string }): ReactNode {
  const shown = text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;
  if (shown.trimStart().startsWith("#")) return <span className={styles.comment}>{shown}</span>;
  const [, indent, key, rest] = KEY.exec(shown) ?? [];
  if (key === undefined) return shown;
  return (
    <>
      {indent}
      <span className={styles.key}>{key}</span>
      {rest}
    </>
  );
}

interface CodeBlockProps {
  /** The accessible name. */
  readonly label: string;
  readonly text: string;
  /** The number of the first line. */
  readonly firstLine?: number;
}

/** Read-only text with line numbers. It fills a column and scrolls. */
export function CodeBlock({ label, text, firstLine = 1 }: CodeBlockProps): ReactNode {
  const lines = text.trimEnd().split(/\r?\n/);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard
    <figure className={styles.block} aria-label={label} tabIndex={0}>
      <pre style={{ counterReset: `line ${firstLine - 1}` }}>
        {lines.slice(0, MAX_LINES).map((line, index) => (
          <span key={index} className={styles.line}>
            <CodeLine text={line} />
            {"\n"}
          </span>
        ))}
      </pre>
      {lines.length > MAX_LINES && <p className={styles.more}>… and {count(lines.length - MAX_LINES, "more line")}</p>}
    </figure>
  );
}

/** A shell command, with a button that copies it. */
export function Command({ text }: { readonly text: string }): ReactNode {
  return (
    <div className={styles.command}>
      <code>{text}</code>
      <CopyButton text={text} variant="quiet" size="small" aria-label="Copy the command" />
    </div>
  );
}
