import { create } from "zustand";
import { dismiss, notify } from "../state/notices.ts";
import { replaceWorkspace } from "../state/replace.ts";
import { useRuleHistory } from "../state/rule-history.ts";
import { useWorkspace, type Workspace } from "../state/workspace.ts";
import { dropRuleSet, type ListedRuleSet, listRuleSets, loadRuleSet, storeRuleSet } from "./device.ts";
import { newId, RULE_SET_PREFIX } from "./format.ts";
import { freeName } from "./free-name.ts";
import { warnUnsaved } from "./warn.ts";

export interface RuleSetChoice {
  /** Null for rules that are not saved. They are from their first edit on. */
  readonly id: string | null;
  readonly name: string;
  /** The text when this tab last opened or saved it. */
  readonly rules: string;
  /** The id of the example that the rules started from. */
  readonly example?: string;
}

export const NEW_RULE_SET: RuleSetChoice = { id: null, name: "My rules", rules: "" };

/** The rule set that edits are saved to. `serial` counts how often another was opened. */
export const useOpenRuleSet = create<RuleSetChoice & { readonly serial: number }>(() => ({
  ...NEW_RULE_SET,
  serial: 0,
}));

/** The steps from one rule set to another. Undo and redo retrace them, and must not write one's text into the other. */
const crossings: { readonly from: string; readonly to: RuleSetChoice }[] = [];

const OTHER_TAB = "other tab";

/** Shows other rules, with a way back. The rule set that was open stays as it is. */
export function openRules(choice: RuleSetChoice, message: string, parts: Partial<Workspace> = {}): void {
  saveRules();
  const before = switchTo(choice);
  replaceWorkspace({ ...parts, rules: choice.rules }, message, () => switchTo(before));
}

/** Saves rules that came from outside, unless they are saved already. */
export function keepRules(name: string, rules: string): RuleSetChoice {
  return listRuleSets().find((saved) => saved.rules === rules) ?? saveAsNew(name, rules);
}

/** Saves the rule text to the open rule set, but never over what another tab saved there. */
export function saveRules(): void {
  const { rules } = useWorkspace.getState();
  const open = useOpenRuleSet.getState();
  if (rules === open.rules) return;
  // An edit may arrive at another set's very text, and is still an edit of this one.
  const { isRetraced } = useRuleHistory.getState();
  const crossing = isRetraced && crossings.findLast(({ from, to }) => from === open.rules && to.rules === rules);
  const stored = open.id === null ? undefined : loadRuleSet(open.id);
  if (crossing) {
    switchTo(crossing.to);
  } else if (!stored) {
    useOpenRuleSet.setState(saveAsNew(open.name, rules));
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
export function noticeOtherTab({ key }: StorageEvent): void {
  const open = useOpenRuleSet.getState();
  if (key !== RULE_SET_PREFIX + open.id) return;
  const stored = open.id === null ? undefined : loadRuleSet(open.id);
  if (!stored) return;
  useOpenRuleSet.setState({ name: stored.name });
  if (stored.rules === open.rules) dismiss(OTHER_TAB);
  else {
    notify({
      topic: OTHER_TAB,
      sticky: true,
      message: `Another tab changed “${stored.name}”. If you edit here, this tab's rules are saved as a copy.`,
      action: { label: "Load its changes", run: () => openSaved(stored) },
    });
  }
}

export function openSaved(saved: ListedRuleSet): void {
  openRules(loadRuleSet(saved.id) ?? saved, `Opened “${saved.name}”.`);
}

export function saveCopy(): void {
  useOpenRuleSet.setState(saveAsNew(useOpenRuleSet.getState().name, useWorkspace.getState().rules));
}

export function renameRuleSet(id: string, name: string): void {
  const stored = loadRuleSet(id);
  if (!stored || !tryToStore(id, name, stored.rules)) return;
  if (useOpenRuleSet.getState().id === id) useOpenRuleSet.setState({ name });
}

/** The rules on show stay, and are saved anew if they are edited. */
export function deleteRuleSet(id: string): void {
  dropRuleSet(id);
  if (useOpenRuleSet.getState().id === id) useOpenRuleSet.setState({ id: null });
}

export function restoreRuleSet({ id, name, rules }: ListedRuleSet): void {
  const open = useOpenRuleSet.getState();
  if (tryToStore(id, name, rules) && open.id === null && open.rules === rules) useOpenRuleSet.setState({ id });
}

function switchTo(choice: RuleSetChoice): RuleSetChoice {
  const before = useOpenRuleSet.getState();
  crossings.push({ from: before.rules, to: choice }, { from: choice.rules, to: before });
  useOpenRuleSet.setState({ ...choice, serial: before.serial + 1 }, true);
  dismiss(OTHER_TAB);
  return before;
}

function saveAsNew(wanted: string, rules: string): RuleSetChoice {
  const id = newId();
  const name = freeName(wanted, listRuleSets());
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
