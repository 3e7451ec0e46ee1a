// This brings a YAML parser with it: import it only from what loads on demand, or through `import()`.
import type { RuleEdit } from "#core/findings/finding.ts";
import { editRules } from "#core/rules/edit/edit.ts";
import { notifyFailure } from "./notices.ts";
import { setRules } from "./rule-history.ts";
import { useWorkspace } from "./workspace.ts";

/** Edits the rule text as one undo step, keeping its comments. Tells whether it worked; if not, the user is told why. */
export function applyRuleEdits(edits: readonly RuleEdit[], group?: string): boolean {
  try {
    setRules(editRules(useWorkspace.getState().rules, edits), group);
    return true;
  } catch (error) {
    notifyFailure("The rules were not changed", error);
    return false;
  }
}
