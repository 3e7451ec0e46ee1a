import { Refusal } from "#core/limits.ts";
import { type Inputs, NO_INPUT, NO_SETTINGS, VALUES_FILE } from "../common/input.ts";
import { notifyFailure } from "../state/notices.ts";
import { openRules, type RuleSetChoice } from "../storage/rule-sets.ts";
import { EXAMPLE_RELEASE, type Example } from "./examples.ts";

export const EXAMPLE_KEY = "example";

export function exampleRules({ id, title, rules }: Example): RuleSetChoice {
  return { id: null, name: title, rules, example: id };
}

/** The example's manifests, with the settings that its lesson counts on. */
export async function loadExample({ chart, prepare, values = "" }: Example): Promise<Inputs> {
  if (chart === undefined) {
    const { EXAMPLE_CHART } = await import("./example-chart.ts");
    const own = { chart: EXAMPLE_CHART, values: { files: [{ name: VALUES_FILE, text: values }] } };
    return { ...NO_SETTINGS, input: { type: "chart", ...own, ...EXAMPLE_RELEASE, isExample: true } };
  }
  const name = `${chart}.yaml`;
  const response = await fetch(`examples/${name}`);
  if (!response.ok) throw new Refusal(`The server answers ${response.status} for \`examples/${name}\`.`);
  const render = await response.text();
  const files = [{ name, text: prepare?.(render) ?? render }];
  return { ...NO_SETTINGS, input: { ...NO_INPUT, files, isExample: true } };
}

export async function openExample(example: Example): Promise<void> {
  try {
    openRules(exampleRules(example), `Opened the example “${example.title}”.`, await loadExample(example));
  } catch (error) {
    notifyFailure("The example was not opened", error);
  }
}
