import { Refusal } from "#core/limits.ts";
import { isLink } from "#core/share/link.ts";
import { SESSION_KEY } from "#core/share/session.ts";
import { EXAMPLES, type Example, FIRST_EXAMPLE } from "../examples/examples.ts";
import { EXAMPLE_KEY, exampleRules, loadExample, openExample } from "../examples/open-example.ts";
import { openLink } from "../share/open-link.ts";
import { openSession } from "../share/open-session.ts";
import { notify, notifyFailure } from "../state/notices.ts";
import { useWorkspace } from "../state/workspace.ts";
import { loadManifests, loadRuleSet, loadTab } from "./device.ts";
import type { SavedTab } from "./format.ts";
import { keepSaving, WITHHELD_TOPIC } from "./keep-saving.ts";
import { type RuleSetChoice, useOpenRuleSet } from "./rule-sets.ts";

/** Shows what was saved, or else the first example, and then opens over it what the address names. */
export async function start(): Promise<void> {
  const tab = loadTab();
  if (tab) await restore(tab);
  else {
    showRules(exampleRules(FIRST_EXAMPLE));
    await showManifestsOf(FIRST_EXAMPLE);
  }
  keepSaving(tab);
  await followFragment();
  addEventListener("hashchange", followFragment);
}

async function restore(tab: SavedTab): Promise<void> {
  const { name, rules, example, namespace, firstInstall, serverSide } = tab;
  const ruleSet = tab.ruleSet === null ? undefined : loadRuleSet(tab.ruleSet);
  showRules({ ...(ruleSet ?? { id: null, name, rules }), example });

  const manifests = tab.manifests === null ? undefined : await loadManifests(tab.manifests);
  if (manifests) useWorkspace.setState(manifests);
  else if (tab.withheld) {
    const message = "Your manifests held Secret values, so they were not saved. Paste or open them again.";
    notify({ topic: WITHHELD_TOPIC, sticky: true, message });
  } else if (tab.manifests !== null) {
    notify({ sticky: true, message: "This browser no longer has your manifests. Paste or open them again." });
  } else await showManifestsOf(EXAMPLES.find(({ id }) => id === example) ?? FIRST_EXAMPLE);
  useWorkspace.setState({ namespace, firstInstall, serverSide });
}

function showRules(choice: RuleSetChoice): void {
  useOpenRuleSet.setState(choice);
  useWorkspace.setState({ rules: choice.rules });
}

async function showManifestsOf(example: Example): Promise<void> {
  try {
    useWorkspace.setState(await loadExample(example));
  } catch (error) {
    notifyFailure("The example's manifests were not loaded", error);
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
