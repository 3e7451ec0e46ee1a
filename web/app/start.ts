import { Refusal } from "#core/limits.ts";
import { isLink, SESSION_KEY } from "#core/share/index.ts";
import { flatten, leavingOut, unflatten } from "../common/flat-input.ts";
import { type Inputs, NO_INPUT, NO_SETTINGS } from "../common/input.ts";
import { EXAMPLES, type Example, FIRST_EXAMPLE } from "../examples/examples.ts";
import { EXAMPLE_KEY, exampleRules, loadExample, openExample } from "../examples/open-example.ts";
import { openLink } from "../share/open-link.ts";
import { notifyFailure } from "../state/notices.ts";
import { keepSnapshot, useSnapshots } from "../state/replace.ts";
import { whileOpening } from "../state/view.ts";
import { useWorkspace } from "../state/workspace.ts";
import { loadCipher, startAutosave } from "../storage/autosave.ts";
import { loadInputs, loadTab } from "../storage/browser-storage.ts";
import type { SavedTab } from "../storage/format.ts";
import { asSaved, switchTo } from "../storage/rule-sets.ts";
import { openSession } from "./open-session.ts";

/** Shows what was saved, or else the first example, and then opens over it what the address names. */
export async function start(): Promise<void> {
  const tab = loadTab();
  switchTo(tab ? asSaved({ ...tab, id: tab.ruleSet }) : exampleRules(FIRST_EXAMPLE));
  const own = tab && (await (await loadCipher()).loadEncrypted());
  useSnapshots.setState((opened) => [...opened, ...(own?.snapshots ?? tab?.snapshots ?? [])], true);
  const restored = own?.present ?? (await (tab ? inputsOf(tab) : exampleInputs(FIRST_EXAMPLE)));
  const isBehind = own?.present ? own.isBehind : tab?.isBehind;
  const inputs = isBehind ? unflatten(leavingOut(flatten(restored), "edits")) : restored;
  // The page is usable while those load, and what the user opened meanwhile wins.
  if (useWorkspace.getState().input === NO_INPUT) useWorkspace.setState(inputs);
  else if (tab) keepSnapshot(inputs, useWorkspace.getState());
  startAutosave(tab, inputs.input);
  await followFragment();
  addEventListener("hashchange", followFragment);
}

/** What a later visit gets. */
async function inputsOf(tab: SavedTab): Promise<Inputs> {
  const example = EXAMPLES.find(({ id }) => id === tab.example) ?? FIRST_EXAMPLE;
  const hadNone = tab.manifests === null && !tab.withheld;
  const saved = hadNone ? flatten(await exampleInputs(example)) : tab.manifests && (await loadInputs(tab.manifests));
  return unflatten({ ...(saved || leavingOut({}, "manifests")), ...tab });
}

async function exampleInputs(example: Example): Promise<Inputs> {
  try {
    return await loadExample(example);
  } catch (error) {
    notifyFailure("The example's manifests were not loaded", error);
    return { ...NO_SETTINGS, input: NO_INPUT };
  }
}

async function followFragment(): Promise<void> {
  const open = openerOf(location.hash);
  if (!open) return;
  // Left in the address, it would be opened again at a reload, over the edits made since.
  history.replaceState(null, "", location.pathname + location.search);
  await whileOpening(open()).catch((error) => notifyFailure("The link was not opened", error));
}

function openerOf(fragment: string): (() => Promise<void>) | undefined {
  if (isLink(fragment)) return () => openLink(fragment);
  const parameters = new URLSearchParams(fragment.slice(1));
  const token = parameters.get(SESSION_KEY);
  const id = parameters.get(EXAMPLE_KEY);
  if (token !== null) return () => openSession(token);
  if (id === null) return undefined;
  const example = EXAMPLES.find((candidate) => candidate.id === id);
  return () => (example ? openExample(example) : Promise.reject(new Refusal(`There is no example \`${id}\`.`)));
}
