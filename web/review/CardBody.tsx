import { Fragment, type ReactNode } from "react";
import { count, type Finding } from "#core/findings/index.ts";
import type { Hunk } from "#core/review/index.ts";
import { liesUnder } from "#core/value/index.ts";
import { showsUpgrade, usePreview } from "../engine/preview.ts";
import { useQuery } from "../engine/use-query.ts";
import { useReview } from "../state/review.ts";
import { Callout } from "../ui/Callout.tsx";
import styles from "./Card.module.css";
import { DiffHunk } from "./DiffHunk.tsx";
import { Findings, useFindings } from "./Findings.tsx";
import { RevealButton } from "./RevealButton.tsx";

interface CardBodyProps {
  readonly objectKey: string;
  readonly explainsRestart: boolean;
}

/** An object's hunks, with each finding above the lines that cause it. */
export function CardBody({ objectKey, explainsRestart }: CardBodyProps): ReactNode {
  const revealed = useReview((review) => review.revealed.has(objectKey));
  const ofUpgrade = usePreview(showsUpgrade);
  const { answer: diff, error } = useQuery("review", "cardDiff", objectKey, { revealSecrets: revealed, ofUpgrade });
  const { findings, more } = useFindings(objectKey);
  // The header has a chip for a restart, and a line says itself what it overrides.
  const shown = findings.filter(({ check }) => check !== "overridden" && (check !== "restart" || explainsRestart));
  const hunks = diff?.hunks ?? [];
  const above = (index: number): ReactNode => (
    <Findings findings={shown.filter((finding) => hunkOf(finding, hunks) === index)} />
  );

  return (
    <div className={styles.body} aria-busy={!diff && !error}>
      {error && (
        <Callout tone="error" flush title="This diff cannot be shown.">
          {error}
        </Callout>
      )}
      {above(-1)}
      {hunks.map((hunk, index) => (
        <Fragment key={index}>
          {above(index)}
          <DiffHunk hunk={hunk} />
        </Fragment>
      ))}
      {diff && diff.embedded > 0 && (
        <p className={styles.footnote}>Holds {count(diff.embedded, "changed manifest")} as text.</p>
      )}
      {more > 0 && <p className={styles.footnote}>… and {count(more, "more finding")}.</p>}
      {diff && diff.moreLines > 0 && (
        <p className={styles.footnote}>… and {count(diff.moreLines, "more line")}. “Whole object” has them all.</p>
      )}
      {(diff?.masked || revealed) && (
        <p className={styles.footnote}>
          <RevealButton objectKey={objectKey} />
        </p>
      )}
    </div>
  );
}

/** The first hunk that changes something at the finding's path, or -1. */
function hunkOf({ path, check }: Finding, hunks: readonly Hunk[]): number {
  if (path === null || check === "restart") return -1;
  const overlaps = (other: string): boolean => liesUnder(other, path) || liesUnder(path, other);
  return hunks.findIndex(({ lines }) => lines.some(({ change }) => change && overlaps(change.path)));
}
