import type { Report } from "../preview.ts";
import type { Outcome } from "../rules/outcome.ts";

/** What every format of `check` is made from: the report, and what a diff needs beyond it. */
export interface FullReport extends Report {
  readonly outcomes: readonly Outcome[];
}
