import { shallow } from "zustand/shallow";
import { newId } from "../common/unique-name.ts";
import { type Inputs, inputsOf, settingsOf, type Workspace } from "../common/workspace.ts";
import { queryWorker } from "../engine/client.ts";
import { dismiss, missingTopic, notify, notifyFailure } from "../state/notices.ts";
import { useSnapshots } from "../state/replace.ts";
import { EMPTY_INPUTS, useWorkspace } from "../state/workspace.ts";
import { dropInputs, removeEverything, storeInputs, storeTab } from "./browser-storage.ts";
import type { SavedInputs, SavedTab } from "./format.ts";
import { storable, UNSAVED_TOPIC } from "./inputs.ts";
import { onStorageChange, saveRules, useOpenRuleSet } from "./rule-sets.ts";
import { warnUnsaved } from "./warn.ts";

const TYPING_PAUSE_MS = 300;

const WITHHELD = {
  manifests: "These manifests hold Secret values, so they are not saved and will not survive a reload.",
  against: "The deployed state holds Secret values, so it is not saved and will not survive a reload.",
};

const SECRET_RULES = {
  topic: "secret rules",
  tone: "warning",
  message: "A rule may hold a secret value, and this browser saves rules as they are written. Take out any real value.",
} as const;

/** Another tab may have started from the same saved inputs, so each page load writes a record of its own. */
const ownId = newId();
let saved: Pick<SavedTab, "manifests" | "withheld"> = { manifests: null, withheld: false };
/** By snapshot id: whether storage has it. */
const isStored = new Map<string, boolean>();
let lastSeen: Inputs | undefined;
let lastStored: SavedInputs | undefined;
let lastWarning: string | undefined;
let saving = Promise.resolve();
let pauseTimer: number | undefined;
let rulesHeldSecrets = false;
let isForgetting = false;

/** Saves every change from now on. Nothing is written before the first. */
export function startAutosave(tab: SavedTab | undefined, hasNewInputs: boolean): void {
  if (tab) saved = { manifests: tab.manifests, withheld: tab.withheld };
  for (const { id } of tab?.snapshots ?? []) isStored.set(id, true);
  useWorkspace.subscribe((now, before) => {
    // One action may change both the text and the rule set that it belongs to.
    queueMicrotask(saveTab);
    if (!shallow(largeInputsOf(now), largeInputsOf(before))) scheduleInputs();
    if (now.rules !== before.rules) warnOfSecretRules(now.rules);
    if (now.values !== before.values || now.chart !== before.chart) dismiss(missingTopic("values"));
    if (now.repository !== before.repository) dismiss(missingTopic("repository"));
    if (now.against !== before.against || now.againstChart !== before.againstChart) dismiss(missingTopic("against"));
  });
  if (hasNewInputs) scheduleInputs();
  useSnapshots.subscribe(scheduleInputs);
  useOpenRuleSet.subscribe(() => queueMicrotask(saveTab));
  addEventListener("storage", onStorageChange);
}

/** Empties this browser's storage, and then the page's memory by reloading it. */
export async function forgetEverything(): Promise<void> {
  isForgetting = true;
  try {
    await removeEverything();
    location.reload();
  } catch (error) {
    isForgetting = false;
    notifyFailure("The browser's storage was not emptied", error);
  }
}

function saveTab(): void {
  if (isForgetting) return;
  saveRules();
  const { id, name, example } = useOpenRuleSet.getState();
  const workspace = useWorkspace.getState();
  const snapshots = useSnapshots.getState().flatMap(({ inputs: _, ...rest }) => (isStored.get(rest.id) ? rest : []));
  try {
    storeTab({ ruleSet: id, name, rules: workspace.rules, example, ...saved, ...settingsOf(workspace), snapshots });
  } catch (error) {
    warnUnsaved("rules", error);
  }
}

/** The tab's own record has the settings, so that typing one does not write megabytes. */
function largeInputsOf(workspace: Workspace): Inputs {
  return { ...inputsOf(workspace), ...settingsOf(EMPTY_INPUTS) };
}

/** The first change is saved at once, since a reload may follow it. Those on its heels wait for a pause. */
function scheduleInputs(): void {
  if (pauseTimer === undefined) saveInputs();
  clearTimeout(pauseTimer);
  pauseTimer = window.setTimeout(() => {
    pauseTimer = undefined;
    saveInputs();
  }, TYPING_PAUSE_MS);
}

/** Snapshots come first: the record that is written next may be the only other copy of one. */
function saveInputs(): void {
  saving = saving
    .then(saveSnapshots)
    .then(savePresent)
    // The worker gave no answer, so nobody knows what is safe to save. The preview reports an engine that fails.
    .catch(() => {})
    .then(saveTab);
}

async function saveSnapshots(): Promise<void> {
  for (const { id, inputs } of useSnapshots.getState()) {
    if (!inputs || isStored.has(id)) continue;
    const record = await storable(inputs);
    isStored.set(id, record !== undefined && (await tryToStore(id, record)));
  }
}

async function savePresent(): Promise<void> {
  const inputs = largeInputsOf(useWorkspace.getState());
  if (shallow(inputs, lastSeen)) return;
  const record = await storable(inputs);
  lastSeen = inputs;
  warnWithheld(record ? (record.leftOut.includes("against") ? WITHHELD.against : undefined) : WITHHELD.manifests);
  if (record && shallow(record.inputs, lastStored?.inputs) && shallow(record.leftOut, lastStored?.leftOut)) return;
  const wasStored = (await tryToStore(ownId, record)) && record !== undefined;
  lastStored = wasStored ? record : undefined;
  saved = { manifests: wasStored ? ownId : null, withheld: record === undefined };
}

/** Rules are the user's work, so they are saved whatever they hold. */
function warnOfSecretRules(rules: string): void {
  const isSuspect = /data|:\/\//i.test(rules);
  (isSuspect ? queryWorker("share", "rulesHoldSecrets", rules) : Promise.resolve(false))
    .then((holds) => {
      if (!holds) dismiss(SECRET_RULES.topic);
      else if (!rulesHeldSecrets) notify(SECRET_RULES);
      rulesHeldSecrets = holds;
    })
    // The preview reports an engine that fails.
    .catch(() => {});
}

function warnWithheld(message: string | undefined): void {
  if (message === undefined) dismiss(UNSAVED_TOPIC);
  else if (message !== lastWarning) notify({ topic: UNSAVED_TOPIC, message });
  lastWarning = message;
}

async function tryToStore(id: string, record: SavedInputs | undefined): Promise<boolean> {
  if (isForgetting) return false;
  try {
    await (record ? storeInputs(id, record) : dropInputs(id));
    return true;
  } catch (error) {
    warnUnsaved("manifests", error);
    return false;
  }
}
