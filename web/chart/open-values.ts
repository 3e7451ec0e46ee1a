import type { SourceFile } from "#core/manifest/index.ts";
import { type ChartInput, hasText, uneditedBefore, withoutMissing, withUniqueNames } from "../common/input.ts";
import { openInput } from "../examples/open-input.ts";
import { useView } from "../state/view.ts";
import { inputOf } from "../state/workspace.ts";
import type { RuleSetChoice } from "../storage/rule-sets.ts";

/** Values that replace others are an edit of those, as if they had been typed. */
export function withValues(input: ChartInput, given: readonly SourceFile[]): ChartInput {
  const files = withUniqueNames(given);
  const unedited = hasText(input.values.files) || input.isExample ? uneditedBefore(input, files) : undefined;
  return withoutMissing({ ...input, values: { ...input.values, files }, unedited, hasMerged: false }, ["values"]);
}

export function openValues(files: readonly SourceFile[], message: string, ruleSet?: RuleSetChoice): void {
  const input = inputOf("chart");
  if (input) openInput({ input: withValues(input, files) }, message, ruleSet);
  useView.setState({ chartTab: "values" });
}
