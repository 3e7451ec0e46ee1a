// This brings a YAML parser with it: import it only from what loads on demand, or through `import()`.
import type { RuleEdit } from "#core/findings/index.ts";
import { editRules } from "#core/rules/index.ts";
import type { Path } from "#core/value/index.ts";
import { describeExpanded } from "#core/yaml/index.ts";
import { notify, notifyFailure } from "./notices.ts";
import { setRules } from "./rule-history.ts";
import { useWorkspace } from "./workspace.ts";

/** Edits the rule text as one undo step, keeping its comments. Tells whether it worked; if not, the user is told why. */
export function applyRuleEdits(edits: readonly RuleEdit[], group?: string): boolean {
  try {
    const expanded: Path[] = [];
    setRules(editRules(useWorkspace.getState().rules, edits, expanded), group);
    notifyExpanded(expanded);
    return true;
  } catch (error) {
    notifyFailure("The rules were not changed", error);
    return false;
  }
}

/** Tells of the aliases that an edit to the rules has turned into copies. */
export function notifyExpanded(paths: readonly Path[]): void {
  const message = describeExpanded(paths);
  if (message) notify({ topic: "aliases", tone: "warning", sticky: true, message });
}
