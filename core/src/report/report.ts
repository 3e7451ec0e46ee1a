import type { ObjectRef } from "../findings/finding.ts";
import type { Outcome } from "../rules/outcome.ts";
import type { ReleaseSummary, Report } from "../run/preview.ts";
import type { Masker } from "../secrets/masker.ts";

export interface ObjectDiff {
  readonly object: ObjectRef;
  /** Its file, or its release. */
  readonly source: string;
  readonly hunks: string;
}

/** What every format of `check` is made from: the report, and what a diff needs beyond it. */
export interface FullReport extends Report {
  readonly outcomes: readonly Outcome[];
  /** For the diffs of `outcomes`. */
  readonly mask?: Masker;
  /** Set for a repository. It is too large to keep its outcomes, so it has finished `diffs` in their place. */
  readonly releases?: readonly ReleaseSummary[];
  /** The ids of the releases that the user left out. */
  readonly skipped?: readonly string[];
  readonly diffs?: readonly ObjectDiff[];
  /** Where a format that needs a file puts the findings about the input as a whole. */
  readonly firstFile?: string;
  /** Set where the input is a chart's render, which is in no file. `isFolder` is false for an archive or a remote chart. */
  readonly chart?: { readonly reference: string; readonly isFolder: boolean };
}

/** Keys may be added within a version, but none is removed or given another meaning. */
const REPORT_VERSION = 1;

export function formatJson(
  { releases, skipped, objects, findings, pairing }: Omit<FullReport, "outcomes">,
  more: object = {},
): string {
  return `${JSON.stringify({ version: REPORT_VERSION, releases, skipped, ...more, objects, findings, pairing }, null, 2)}\n`;
}
