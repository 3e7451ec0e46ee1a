import { Refusal } from "#core/limits.ts";
import { SESSION_HEADER, type Session } from "#core/share/session.ts";
import { replaceWorkspace } from "../state/replace.ts";
import { keepRules, NEW_RULE_SET, openRules, useOpenRuleSet } from "../storage/rule-sets.ts";

const MESSAGE = "Opened what the command line gave.";

/** Opens what `kubestamp ui` was started with. */
export async function openSession(token: string): Promise<void> {
  const response = await fetch("session", { headers: { [SESSION_HEADER]: token } });
  if (!response.ok)
    throw new Refusal("It is from an earlier run of `kubestamp ui`. Use the link that the latest printed.");
  const { files, rules, namespace, profile }: Session = await response.json();
  const parts = files ? { files, profile, namespace: namespace ?? "", against: [] } : namespace ? { namespace } : {};
  const { id, example } = useOpenRuleSet.getState();
  if (rules !== undefined) openRules(keepRules("From the command line", rules), MESSAGE, parts);
  // An example's rules were not written for these files.
  else if (files && id === null && example) openRules(NEW_RULE_SET, MESSAGE, parts);
  else if (files || namespace) replaceWorkspace(parts, MESSAGE);
}
