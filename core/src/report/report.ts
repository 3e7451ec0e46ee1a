import type { ObjectRef } from "../findings/finding.ts";
import type { Outcome } from "../rules/outcome.ts";
import type { Report, ReportedRelease } from "../run/preview.ts";

export interface ObjectDiff {
  readonly object: ObjectRef;
  /** Its file, or its release. */
  readonly source: string;
  readonly hunks: string;
}

/** What every format of `check` is made from: the report, and what a diff needs beyond it. */
export interface FullReport extends Report {
  readonly outcomes: readonly Outcome[];
  /** Set for a repository. It is too large to keep its outcomes, so it has finished `diffs` in their place. */
  readonly releases?: readonly ReportedRelease[];
  readonly diffs?: readonly ObjectDiff[];
  /** Set where the input is a chart's render, which is in no file. `isFolder` is false for an archive or a remote chart. */
  readonly chart?: { readonly reference: string; readonly isFolder: boolean };
}

/** Keys may be added within a version, but none is removed or given another meaning. */
const REPORT_VERSION = 1;

export function formatJson(
  { releases, objects, findings, pairing }: Omit<FullReport, "outcomes">,
  more: object = {},
): string {
  return `${JSON.stringify({ version: REPORT_VERSION, releases, ...more, objects, findings, pairing }, null, 2)}\n`;
}
