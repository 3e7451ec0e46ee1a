import type { RuleEdit } from "#core/findings/index.ts";
import { Refusal } from "#core/limits.ts";
import { cleanRuleText, parseRules, type RuleSet, ruleSources } from "#core/rules/index.ts";
import type { Value } from "#core/value/index.ts";
import { readYaml } from "#core/yaml/index.ts";
import { changeRules, withEdits } from "../state/rule-edits.ts";
import type { Drafts } from "../state/rule-history.ts";
import { useWorkspace } from "../state/workspace.ts";

/** An edit is parsed to check it, and then again by each part of the form that shows it. */
function memoizeLast<T>(read: (text: string) => T): (text: string) => T {
  let last: { readonly text: string; readonly result: T } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, result: read(text) };
    return last.result;
  };
}

export const ruleSetOf = memoizeLast((text) => parseRules([{ name: "rules.yaml", text }]));

/** The file as written, for what the rule set does not tell, such as whether one filter is written as a list. */
export const rawRulesOf = memoizeLast((text) => readYaml(cleanRuleText(text).text));

export const ruleSourcesOf = memoizeLast(ruleSources);

export function currentRuleSet(): RuleSet {
  return ruleSetOf(useWorkspace.getState().rules);
}

/** Makes edits from the file as written. It throws to refuse them. */
export type EditMaker = (written: Value) => readonly RuleEdit[];

/** The text after the edits, with a notice if they cost an alias. Throws rather than return rules that no longer parse. */
export function editedText(text: string, make: EditMaker): string {
  const [unfixed] = ruleSetOf(text).problems;
  if (unfixed) throw new Refusal(`Fix line ${unfixed.line} of the rules first. ${unfixed.message}`);
  const edits = make(rawRulesOf(text));
  if (edits.length === 0) return text;
  return withEdits(text, edits, (edited) => {
    const [problem] = ruleSetOf(edited).problems;
    if (problem) throw new Refusal(problem.message);
  });
}

export function edit(make: EditMaker, drafts?: Drafts): boolean {
  return changeRules((text) => editedText(text, make), drafts);
}
