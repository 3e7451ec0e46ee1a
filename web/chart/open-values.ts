import {
  type ChartInput,
  hasText,
  setsValues,
  uneditedBefore,
  type Values,
  withoutMissing,
  withUniqueNames,
} from "../common/input.ts";
import { openInput } from "../examples/open-input.ts";
import { useView } from "../state/view.ts";
import { inputOf } from "../state/workspace.ts";
import type { RuleSetChoice } from "../storage/rule-sets.ts";

/** Values that replace others are an edit of those, as if they had been typed. The tick that keeps them covers no new file. */
export function withValues(input: ChartInput, given: Values): ChartInput {
  const files = withUniqueNames(given.files);
  const unedited = hasText(input.values.files) || input.isExample ? uneditedBefore(input, files) : undefined;
  const savesValues = input.savesValues && files.every((file) => input.values.files.includes(file));
  return withoutMissing({ ...input, values: { ...given, files }, unedited, savesValues, hasMerged: false }, ["values"]);
}

/** What went with the earlier values. */
export function describeDropped(before: ChartInput, next: ChartInput): string {
  const [had, has] = [before, next].map(({ values }) => setsValues({ ...values, files: [] }));
  const flags = had && !has ? " What `--set` gave is gone." : "";
  return before.savesValues && !next.savesValues ? `${flags} “Keep for later visits” is now off.` : flags;
}

export function openValues(values: Values, message: string, ruleSet?: RuleSetChoice): void {
  const before = inputOf("chart");
  if (!before) return;
  const input = withValues(before, values);
  openInput({ input }, message + describeDropped(before, input), ruleSet);
  useView.setState({ chartTab: "values" });
}
