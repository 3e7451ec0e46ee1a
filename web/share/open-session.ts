import { Refusal } from "#core/limits.ts";
import { SESSION_HEADER, type Session } from "#core/share/session.ts";
import { replaceWorkspace } from "../state/replace.ts";
import { EMPTY_INPUTS } from "../state/workspace.ts";
import { importRules, NEW_RULE_SET, openRules, useOpenRuleSet } from "../storage/rule-sets.ts";

const MESSAGE = "Opened what the command line gave.";

/** Opens what `kubestamp ui` was started with. */
export async function openSession(token: string): Promise<void> {
  const response = await fetch("session", { headers: { [SESSION_HEADER]: token } });
  if (!response.ok)
    throw new Refusal("It is from an earlier run of `kubestamp ui`. Use the link that the latest printed.");
  const { rules, leftOut: _none, ...given }: Session = await response.json();
  const hasInput = given.files !== undefined || given.chart !== undefined || given.repository !== undefined;
  const parts = hasInput ? { ...EMPTY_INPUTS, ...given } : given;
  const { id, example } = useOpenRuleSet.getState();
  if (rules !== undefined) openRules(importRules("From the command line", rules), MESSAGE, parts);
  // An example's rules were not written for this input.
  else if (hasInput && id === null && example) openRules(NEW_RULE_SET, MESSAGE, parts);
  else if (Object.keys(parts).length > 0) replaceWorkspace(parts, MESSAGE);
}
