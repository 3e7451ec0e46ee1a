import { shallow } from "zustand/shallow";
import { ask } from "../engine/client.ts";
import { dismiss, notify, notifyFailure } from "../state/notices.ts";
import { useWorkspace, type Workspace } from "../state/workspace.ts";
import { dropEverything, dropManifests, storeManifests, storeTab } from "./device.ts";
import { newId, type SavedManifests, type SavedTab } from "./format.ts";
import { noticeOtherTab, saveRules, useOpenRuleSet } from "./rule-sets.ts";
import { warnUnsaved } from "./warn.ts";

export const UNSAVED_TOPIC = "unsaved manifests";

const TYPING_PAUSE_MS = 300;

/** Another tab may have started from the same saved manifests, so each page load writes a record of its own. */
const ownId = newId();
let saved: Pick<SavedTab, "manifests" | "withheld"> = { manifests: null, withheld: false };
let manifestTimer: number | undefined;
let lastSaved: SavedManifests | undefined;
let isForgetting = false;

/** Saves every change from now on. Nothing is written before the first. */
export function keepSaving(tab: SavedTab | undefined, hasNewManifests: boolean): void {
  if (tab) saved = { manifests: tab.manifests, withheld: tab.withheld };
  useWorkspace.subscribe((now, before) => {
    // One action may change both the text and the rule set that it belongs to.
    queueMicrotask(save);
    if (!shallow(manifestsOf(now), manifestsOf(before))) scheduleManifests();
  });
  if (hasNewManifests) scheduleManifests();
  useOpenRuleSet.subscribe(() => queueMicrotask(save));
  addEventListener("storage", noticeOtherTab);
}

/** Empties this browser's storage, and then the page's memory by loading it anew. */
export async function forgetEverything(): Promise<void> {
  isForgetting = true;
  try {
    await dropEverything();
    location.reload();
  } catch (error) {
    isForgetting = false;
    notifyFailure("The browser's storage was not emptied", error);
  }
}

function save(): void {
  if (isForgetting) return;
  saveRules();
  const { id, name, example } = useOpenRuleSet.getState();
  const { rules, namespace, firstInstall, serverSide } = useWorkspace.getState();
  try {
    storeTab({ ruleSet: id, name, rules, example, ...saved, namespace, firstInstall, serverSide });
  } catch (error) {
    warnUnsaved("rules", error);
  }
}

/** The first change is saved at once, since a reload may follow it. Those on its heels wait for a pause. */
function scheduleManifests(): void {
  if (manifestTimer === undefined) queueMicrotask(saveManifests);
  clearTimeout(manifestTimer);
  manifestTimer = window.setTimeout(() => {
    manifestTimer = undefined;
    saveManifests();
  }, TYPING_PAUSE_MS);
}

async function saveManifests(): Promise<void> {
  const manifests = manifestsOf(useWorkspace.getState());
  // Without an answer nobody knows whether they are safe to save. The preview reports an engine that fails.
  const secrets = await ask("share", "secretsFound").catch(() => undefined);
  if (!secrets || isForgetting || !shallow(manifests, manifestsOf(useWorkspace.getState()))) return;
  if (shallow(manifests, lastSaved)) return;
  const wasTold = lastSaved !== undefined && saved.withheld;
  lastSaved = manifests;
  const withheld = secrets.inManifests || secrets.inDeployed;
  if (!withheld) dismiss(UNSAVED_TOPIC);
  else if (!wasTold) {
    const message = "These manifests hold Secret values, so they are not saved and will not survive a reload.";
    notify({ topic: UNSAVED_TOPIC, message });
  }
  try {
    await (withheld ? dropManifests(ownId) : storeManifests(ownId, manifests));
    saved = { manifests: withheld ? null : ownId, withheld };
  } catch (error) {
    saved = { manifests: null, withheld };
    warnUnsaved("manifests", error);
  }
  save();
}

function manifestsOf({ files, against, profile, isExample }: Workspace): SavedManifests {
  return { files, against, profile, isExample };
}
