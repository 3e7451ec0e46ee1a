import type { ValuesKey } from "../values-tree.ts";

/** Stands for every key of a mapping, where a template loops over one or looks a key up by a variable. */
export const ANY_KEY = "*";

const ACTION = /\{\{-?([\s\S]*?)-?\}\}/g;
const REFERENCE = /\$\w*(?:\.[\w*-]+)*|(?:\.[\w*-]+)+|\./g;
const LOOKUP = /\b(?:index|get)\s+([$.][\w.*-]*)((?:\s+(?:"[\w-]+"|[$.][\w.]*))+)/g;
const STATEMENT = /^(?:(if|with|range|define|block|end)\b)?\s*([\s\S]*)/;
const DECLARATION = /^(?:\$\w+\s*,\s*)?(\$\w+)\s*:?=([\s\S]*)/;

/**
 * The values that a template reads. It follows `with`, `range`, variables and `index`, but not what is passed to a
 * helper. A wrong reference costs little: its marker lands nowhere.
 */
export function valuesReadBy(template: string): ValuesKey[] {
  const found: ValuesKey[] = [];
  const variables = new Map<string, ValuesKey | undefined>();
  const dots: (ValuesKey | undefined)[] = [];

  const resolve = (reference: string): ValuesKey | undefined => {
    const [head = "", ...steps] = reference === "." ? [""] : reference.split(".");
    if (steps.includes("Values")) return steps.slice(steps.indexOf("Values") + 1);
    const base = head === "" ? dots.at(-1) : variables.get(head);
    return base && [...base, ...steps];
  };

  for (const [, action = ""] of template.matchAll(ACTION)) {
    if (action.trimStart().startsWith("/*")) continue;
    const [, keyword = "", pipeline = ""] = flatten(action).match(STATEMENT) ?? [];
    const [, variable, assigned = pipeline] = pipeline.match(DECLARATION) ?? [];
    const read = (assigned.match(REFERENCE) ?? []).map(resolve).filter((key) => key !== undefined);
    found.push(...read);

    const result = read[0] && keyword === "range" ? [...read[0], ANY_KEY] : read[0];
    if (variable) variables.set(variable, result);
    if (keyword === "end") dots.pop();
    else if (keyword) dots.push(keyword === "if" ? dots.at(-1) : result);
  }
  return found;
}

/** Spells `(index .Values "a" $b).c` as `.Values.a.*.c`, and drops all other text in quotes. */
function flatten(action: string): string {
  const asSteps = (_: string, base: string, keys: string): string => {
    const steps = keys.trim().split(/\s+/);
    return [base === "." ? "" : base, ...steps.map((key) => (key[0] === '"' ? key.slice(1, -1) : ANY_KEY))].join(".");
  };
  return action
    .replace(LOOKUP, asSteps)
    .replace(/"[^"]*"|`[^`]*`/g, " ")
    .replace(/\)+\./g, ".")
    .trim();
}
