import { count } from "#core/findings/index.ts";
import { equal } from "#core/value/index.ts";
import { asRelease, type Inputs } from "../common/input.ts";
import { notifyFailure } from "../state/notices.ts";
import { replaceWorkspace } from "../state/replace.ts";
import { offerUndo } from "../state/rule-history.ts";
import { useWorkspace } from "../state/workspace.ts";
import { NEW_RULE_SET, openRules, type RuleSetChoice, useOpenRuleSet } from "../storage/rule-sets.ts";
import { EXAMPLES } from "./examples.ts";

/** Opens an input, with the rules that came with it if there are any. An example's rules end with the example. */
export function openInput(parts: Partial<Inputs>, message: string, ruleSet?: RuleSetChoice): void {
  const example = EXAMPLES.find(({ id }) => id === useOpenRuleSet.getState().example);
  const ending = parts.input && !asRelease(parts.input)?.isExample ? example?.rules : undefined;
  const next = ruleSet ?? (useWorkspace.getState().rules === ending ? NEW_RULE_SET : undefined);
  if (next) {
    openRules(next, message, parts);
    return;
  }
  replaceWorkspace(parts, message);
  if (ending) removeRulesOf(ending).catch((error) => notifyFailure("The example's rules are still there", error));
}

/** A rule that the user added or changed is the user's, and stays. */
async function removeRulesOf(example: string): Promise<void> {
  const { serial } = useOpenRuleSet.getState();
  const [{ rulesByPath }, { applyRuleEdits }] = await Promise.all([
    import("./rules-by-path.ts"),
    import("../state/rule-edits.ts"),
  ]);
  if (useOpenRuleSet.getState().serial !== serial) return;
  const theirs = rulesByPath(example);
  const left = rulesByPath(useWorkspace.getState().rules).filter(({ rule }) =>
    theirs.some((other) => equal(other.rule, rule)),
  );
  useOpenRuleSet.setState({ example: undefined });
  if (left.length > 0 && applyRuleEdits(left.toReversed().map(({ path }) => ({ op: "remove", path })))) {
    offerUndo(`Removed ${count(left.length, "rule")} of the example. Your own stay.`);
  }
}
