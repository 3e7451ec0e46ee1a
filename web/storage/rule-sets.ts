import { create } from "zustand";
import type { Inputs } from "../common/input.ts";
import { newId, uniqueName } from "../common/unique-name.ts";
import { forgetGoodRules } from "../engine/client.ts";
import { dismiss, notify } from "../state/notices.ts";
import { putInputs, REPLACED_TOPIC, type RuleSetChoice } from "../state/replace.ts";
import { forgetRuleHistory, setRules } from "../state/rule-history.ts";
import { useWorkspace } from "../state/workspace.ts";
import { type ListedRuleSet, listRuleSets, loadRuleSet, removeRuleSet, storeRuleSet } from "./browser-storage.ts";
import { RULE_SET_PREFIX } from "./format.ts";
import { warnUnsaved } from "./warn.ts";

export type { RuleSetChoice };

export const NEW_RULE_SET: RuleSetChoice = { id: null, name: "My rules", rules: "" };

/** The rule set that edits are saved to. `serial` counts how often another was opened. */
export const useOpenRuleSet = create<RuleSetChoice & { readonly serial: number }>(() => ({
  ...NEW_RULE_SET,
  serial: 0,
}));

const OTHER_TAB = "other tab";

/** Shows other rules, with a way back. The rule set that was open stays as it is. */
export function openRules(choice: RuleSetChoice, message: string, parts: Partial<Inputs> = {}): void {
  const ruleSet = switchTo(choice);
  const before = putInputs(parts, ruleSet);
  const undo = (): void => void putInputs(before, switchTo(asSaved(ruleSet)));
  notify({ topic: REPLACED_TOPIC, message, action: { label: "Undo", run: undo } });
}

/** A rule set that was open earlier, with whatever was saved to it since. */
export function asSaved(choice: RuleSetChoice): RuleSetChoice {
  const saved = choice.id === null ? undefined : loadRuleSet(choice.id);
  return { ...choice, ...(saved ?? { id: null }) };
}

/** Saves rules that came from outside, unless they are saved already. */
export function importRules(name: string, rules: string): RuleSetChoice {
  return listRuleSets().find((saved) => saved.rules === rules) ?? saveAsNew(name, rules);
}

/** Saves the rule text to the open rule set, but never over what another tab saved there. */
export function saveRules(): void {
  const { rules } = useWorkspace.getState();
  const open = useOpenRuleSet.getState();
  if (rules === open.rules) return;
  const stored = open.id === null ? undefined : loadRuleSet(open.id);
  if (!stored) {
    useOpenRuleSet.setState(saveAsNew(open.name, rules));
    dismiss(OTHER_TAB);
  } else if (stored.rules !== open.rules) {
    const copy = saveAsNew(stored.name, rules);
    useOpenRuleSet.setState(copy);
    const message = `Another tab changed “${stored.name}”, so this tab's rules are now saved as “${copy.name}”.`;
    notify({ topic: OTHER_TAB, sticky: true, message });
  } else {
    useOpenRuleSet.setState({ rules, id: tryToStore(stored.id, stored.name, rules) ? stored.id : null });
  }
}

/** Heeds only the open rule set. Tabs that answered each other's every write would never stop. */
export function onStorageChange({ key }: StorageEvent): void {
  const open = useOpenRuleSet.getState();
  const { id } = open;
  // No key means that all of the storage was cleared.
  if (id === null || (key !== null && key !== RULE_SET_PREFIX + id)) return;
  const stored = loadRuleSet(id);
  // Nothing is written unasked, since the other tab may be forgetting everything.
  if (!stored) {
    notify({
      topic: OTHER_TAB,
      sticky: true,
      message: `Another tab deleted “${open.name}”, so the rules that are open here are no longer saved.`,
      action: { label: "Save them again", run: () => restoreRuleSet({ ...open, id, savedAt: Date.now() }) },
    });
    return;
  }
  useOpenRuleSet.setState({ name: stored.name });
  if (stored.rules === open.rules) dismiss(OTHER_TAB);
  else {
    notify({
      topic: OTHER_TAB,
      sticky: true,
      message: `Another tab changed “${stored.name}”. If you edit here, this tab's rules are saved as a copy.`,
      action: { label: "Load its changes", run: () => loadChanges(stored) },
    });
  }
}

/** The other tab's text arrives as an edit, so this tab's stays in the undo history. */
function loadChanges(saved: ListedRuleSet): void {
  const { rules } = loadRuleSet(saved.id) ?? saved;
  useOpenRuleSet.setState({ rules });
  setRules(rules);
}

export function openSaved(saved: ListedRuleSet): void {
  openRules(asSaved(saved), `Opened “${saved.name}”.`);
}

export function saveCopy(): void {
  useOpenRuleSet.setState(saveAsNew(useOpenRuleSet.getState().name, useWorkspace.getState().rules));
}

/** Leaves the name as it is, and returns false, if another rule set has the new one. */
export function renameRuleSet(id: string, name: string): boolean {
  if (listRuleSets().some((other) => other.id !== id && other.name === name)) return false;
  const stored = loadRuleSet(id);
  const isStored = stored && tryToStore(id, name, stored.rules);
  if (isStored && useOpenRuleSet.getState().id === id) useOpenRuleSet.setState({ name });
  return true;
}

/** The rules on show stay, and are saved again if they are edited. */
export function deleteRuleSet(id: string): void {
  removeRuleSet(id);
  if (useOpenRuleSet.getState().id === id) useOpenRuleSet.setState({ id: null });
}

/** Returns its name, which has a number if another rule set has taken the old one meanwhile. */
export function restoreRuleSet({ id, name: wanted, rules }: ListedRuleSet): string {
  const open = useOpenRuleSet.getState();
  const name = uniqueName(wanted, listRuleSets());
  if (tryToStore(id, name, rules) && (open.id ?? id) === id && open.rules === rules) {
    useOpenRuleSet.setState({ id, name });
    dismiss(OTHER_TAB);
  }
  return name;
}

/** Opens a rule set with an empty undo history, and returns the one that was open. */
export function switchTo({ id, name, rules, example }: RuleSetChoice): RuleSetChoice {
  saveRules();
  const { serial, ...before } = useOpenRuleSet.getState();
  useOpenRuleSet.setState({ id, name, rules, example, serial: serial + 1 }, true);
  forgetRuleHistory();
  forgetGoodRules();
  useWorkspace.setState({ rules });
  dismiss(OTHER_TAB);
  return before;
}

function saveAsNew(wanted: string, rules: string): RuleSetChoice {
  const id = newId();
  const name = uniqueName(wanted, listRuleSets());
  return tryToStore(id, name, rules) ? { id, name, rules } : { id: null, name: wanted, rules };
}

function tryToStore(id: string, name: string, rules: string): boolean {
  try {
    storeRuleSet(id, name, rules);
    return true;
  } catch (error) {
    warnUnsaved("rules", error);
    return false;
  }
}
