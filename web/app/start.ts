import { Refusal } from "#core/limits.ts";
import { isLink } from "#core/share/link.ts";
import { SESSION_KEY } from "#core/share/session.ts";
import { type Inputs, settingsOf } from "../common/workspace.ts";
import { EXAMPLES, type Example, FIRST_EXAMPLE } from "../examples/examples.ts";
import { dropUnmatchedExampleRules } from "../examples/leave-example.ts";
import { EXAMPLE_KEY, exampleRules, loadExample, openExample } from "../examples/open-example.ts";
import { openLink } from "../share/open-link.ts";
import { openSession } from "../share/open-session.ts";
import { notify, notifyFailure } from "../state/notices.ts";
import { useSnapshots } from "../state/replace.ts";
import { whileOpening } from "../state/view.ts";
import { EMPTY_INPUTS, useWorkspace } from "../state/workspace.ts";
import { startAutosave } from "../storage/autosave.ts";
import { loadInputs, loadRuleSet, loadTab } from "../storage/browser-storage.ts";
import type { SavedTab } from "../storage/format.ts";
import { notifyMissing, UNSAVED_TOPIC } from "../storage/inputs.ts";
import { type RuleSetChoice, useOpenRuleSet } from "../storage/rule-sets.ts";

/** Shows what was saved, or else the first example, and then opens over it what the address names. */
export async function start(): Promise<void> {
  dropUnmatchedExampleRules();
  const tab = loadTab();
  showRules(tab ? rulesOf(tab) : exampleRules(FIRST_EXAMPLE));
  useSnapshots.setState(tab?.snapshots ?? [], true);
  const inputs = await (tab ? inputsOf(tab) : exampleInputs(FIRST_EXAMPLE));
  // The page is usable while those load, and what the user opened meanwhile wins.
  const { files, chart, repository } = useWorkspace.getState();
  const isUntouched = files === EMPTY_INPUTS.files && !chart && !repository;
  if (isUntouched) useWorkspace.setState(inputs);
  if (tab) useWorkspace.setState(settingsOf(tab));
  startAutosave(tab, !isUntouched);
  await followFragment();
  addEventListener("hashchange", followFragment);
}

function rulesOf({ ruleSet, name, rules, example }: SavedTab): RuleSetChoice {
  const saved = ruleSet === null ? undefined : loadRuleSet(ruleSet);
  return { ...(saved ?? { id: null, name, rules }), example };
}

async function inputsOf(tab: SavedTab): Promise<Partial<Inputs>> {
  const saved = tab.manifests === null ? undefined : await loadInputs(tab.manifests);
  if (saved) {
    notifyMissing(saved.leftOut);
    return saved.inputs;
  }
  if (tab.manifests === null && !tab.withheld) {
    return exampleInputs(EXAMPLES.find(({ id }) => id === tab.example) ?? FIRST_EXAMPLE);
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

async function exampleInputs(example: Example): Promise<Partial<Inputs>> {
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
