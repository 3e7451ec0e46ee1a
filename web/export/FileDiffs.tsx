import type { ReactNode } from "react";
import { DiffLine } from "../review/DiffHunk.tsx";
import type { FileDiff } from "../worker/file-diff.ts";
import styles from "./FileDiffs.module.css";

/** The changed lines of each file of a patch. `label` is the accessible name. */
export function FileDiffs({
  label,
  diffs,
}: {
  readonly label: string;
  readonly diffs: readonly FileDiff[];
}): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard
    <figure className={styles.files} aria-label={label} tabIndex={0}>
      {diffs.map(({ path, oldPath, hunks }) => (
        <article key={path} aria-label={path}>
          <div className={styles.heading}>
            <code>{path}</code>
            {oldPath !== path && <span>{oldPath === undefined ? "new file" : `moved from ${oldPath}`}</span>}
          </div>
          {hunks.map((rows, position) => (
            <div key={position} className={styles.hunk}>
              {rows.map((row, index) => (
                <DiffLine key={index} line={row} number={row.oldLine} />
              ))}
            </div>
          ))}
        </article>
      ))}
    </figure>
  );
}
