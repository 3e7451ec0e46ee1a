import { Refusal } from "#core/limits.ts";
import { isLink } from "#core/share/link.ts";
import { SESSION_KEY } from "#core/share/session.ts";
import { EXAMPLES, type Example, FIRST_EXAMPLE } from "../examples/examples.ts";
import { EXAMPLE_KEY, exampleRules, loadExample, openExample } from "../examples/open-example.ts";
import { openLink } from "../share/open-link.ts";
import { openSession } from "../share/open-session.ts";
import { notify, notifyFailure } from "../state/notices.ts";
import { EMPTY_WORKSPACE, useWorkspace, type Workspace } from "../state/workspace.ts";
import { loadManifests, loadRuleSet, loadTab } from "./device.ts";
import type { SavedTab } from "./format.ts";
import { keepSaving, UNSAVED_TOPIC } from "./keep-saving.ts";
import { type RuleSetChoice, useOpenRuleSet } from "./rule-sets.ts";

/** Shows what was saved, or else the first example, and then opens over it what the address names. */
export async function start(): Promise<void> {
  const tab = loadTab();
  showRules(tab ? rulesOf(tab) : exampleRules(FIRST_EXAMPLE));
  const manifests = await (tab ? manifestsOf(tab) : exampleManifests(FIRST_EXAMPLE));
  // The page is usable while those load, and what the user opened meanwhile wins.
  const isUntouched = useWorkspace.getState().files === EMPTY_WORKSPACE.files;
  if (isUntouched) useWorkspace.setState(manifests);
  if (tab)
    useWorkspace.setState({ namespace: tab.namespace, firstInstall: tab.firstInstall, serverSide: tab.serverSide });
  keepSaving(tab, !isUntouched);
  await followFragment();
  addEventListener("hashchange", followFragment);
}

function rulesOf({ ruleSet, name, rules, example }: SavedTab): RuleSetChoice {
  const saved = ruleSet === null ? undefined : loadRuleSet(ruleSet);
  return { ...(saved ?? { id: null, name, rules }), example };
}

async function manifestsOf(tab: SavedTab): Promise<Partial<Workspace>> {
  const manifests = tab.manifests === null ? undefined : await loadManifests(tab.manifests);
  if (manifests) return manifests;
  if (tab.manifests === null && !tab.withheld) {
    return exampleManifests(EXAMPLES.find(({ id }) => id === tab.example) ?? FIRST_EXAMPLE);
  }
  const cause = tab.withheld
    ? "Your manifests held Secret values, so they were not saved."
    : "This browser no longer has your manifests.";
  notify({ topic: UNSAVED_TOPIC, sticky: true, message: `${cause} Paste or open them again.` });
  return {};
}

function showRules(choice: RuleSetChoice): void {
  useOpenRuleSet.setState(choice);
  useWorkspace.setState({ rules: choice.rules });
}

async function exampleManifests(example: Example): Promise<Partial<Workspace>> {
  try {
    return await loadExample(example);
  } catch (error) {
    notifyFailure("The example's manifests were not loaded", error);
    return {};
  }
}

async function followFragment(): Promise<void> {
  const open = openerOf(location.hash);
  if (!open) return;
  // Left in the address, it would be opened again at a reload, over the edits made since.
  history.replaceState(null, "", location.pathname + location.search);
  await open().catch((error) => notifyFailure("The link was not opened", error));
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
