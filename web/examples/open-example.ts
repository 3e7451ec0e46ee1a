import { Refusal } from "#core/limits.ts";
import { notifyFailure } from "../state/notices.ts";
import { EMPTY_WORKSPACE, type Workspace } from "../state/workspace.ts";
import { openRules, type RuleSetChoice } from "../storage/rule-sets.ts";
import type { Example } from "./examples.ts";

export const EXAMPLE_KEY = "example";

export function exampleRules({ id, title, rules }: Example): RuleSetChoice {
  return { id: null, name: title, rules, example: id };
}

/** The example's manifests, with the settings that its lesson counts on. */
export async function loadExample({ chart, prepare }: Example): Promise<Omit<Workspace, "rules">> {
  const name = `${chart}.yaml`;
  const response = await fetch(`examples/${name}`);
  if (!response.ok) throw new Refusal(`The server answers ${response.status} for \`examples/${name}\`.`);
  const render = await response.text();
  const { rules: _none, ...settings } = EMPTY_WORKSPACE;
  return { ...settings, files: [{ name, text: prepare?.(render) ?? render }], isExample: true };
}

export async function openExample(example: Example): Promise<void> {
  try {
    openRules(exampleRules(example), `Opened the example “${example.title}”.`, await loadExample(example));
  } catch (error) {
    notifyFailure("The example was not opened", error);
  }
}
