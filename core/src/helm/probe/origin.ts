import { groupBy } from "../../value/group-by.ts";
import { keyName, type ValuesKey } from "../values-tree.ts";

/** Stands for every key of a mapping, where a template loops over one or looks a key up by a variable. */
export const ANY_KEY = "*";

/** What is known of a template's expression without rendering it. */
export interface Origin {
  /** The values that it may come from. */
  readonly keys: readonly ValuesKey[];
  /** The members of a `dict` or a `list` that the template made. */
  readonly members: readonly (readonly [name: string, origin: Origin])[];
  readonly literal?: string;
}

export const UNKNOWN: Origin = { keys: [], members: [] };

/** Helpers that pass their results to each other would otherwise multiply them without end. */
const MOST_ALTERNATIVES = 32;

export function anyOf(origins: readonly Origin[]): Origin {
  const keys = groupBy(
    origins.flatMap((origin) => origin.keys),
    keyName,
  );
  return {
    keys: [...keys.values()].flatMap((same) => same.slice(0, 1)).slice(0, MOST_ALTERNATIVES),
    members: [...new Set(origins.flatMap(({ members }) => members))].slice(0, MOST_ALTERNATIVES),
  };
}

/** Follows fields. `Values` leads to the chart's values from any context that does not define it. */
export function descend(origin: Origin, steps: readonly string[]): Origin {
  return steps.reduce(({ keys, members }, step) => {
    const found = members.flatMap(([name, member]) => (name === step || step === ANY_KEY ? [member] : []));
    if (step === "Values") return found.length > 0 ? anyOf(found) : { keys: [[]], members: [] };
    const own = { keys: keys.map((key) => [...key, step]), members: [] };
    return found[0] && found.length === 1 && keys.length === 0 ? found[0] : anyOf([own, ...found]);
  }, origin);
}

const stepsOf = (names: readonly Origin[]): string[] => names.map(({ literal }) => literal ?? ANY_KEY);

type TemplateFunction = (operands: readonly Origin[]) => Origin;

const lookUp: TemplateFunction = ([base = UNKNOWN, ...names]) => descend(base, stepsOf(names));

/** The functions that make, open or narrow a collection. */
const FUNCTIONS = new Map<string, TemplateFunction>([
  ["index", lookUp],
  ["get", lookUp],
  ["dig", (operands) => descend(operands.at(-1) ?? UNKNOWN, stepsOf(operands.slice(0, -2)))],
  ["pluck", (operands) => descend(anyOf(operands.slice(1)), stepsOf(operands.slice(0, 1)))],
  ["first", (operands) => anyOf(operands.flatMap(({ keys, members }) => members[0]?.[1] ?? { keys, members }))],
  ["ternary", (operands) => anyOf(operands.slice(0, 2))],
  ["tpl", (operands) => anyOf(operands.slice(0, 1))],
  ["list", (operands) => ({ keys: [], members: operands.map((item, position) => [String(position), item]) })],
  [
    "dict",
    (operands) => ({
      keys: [],
      members: operands.flatMap(({ literal = ANY_KEY }, position) =>
        position % 2 === 0 ? [[literal, operands[position + 1] ?? UNKNOWN] as const] : [],
      ),
    }),
  ],
]);

/** Those that hand a mapping on, or its text. */
const PASSES_ON = /yaml|json|merge|indent|trim|copy|^(default|coalesce|required|or|and|omit|pick|concat|append)$/i;

export function resultOf(name: string, operands: readonly Origin[]): Origin {
  return FUNCTIONS.get(name)?.(operands) ?? (PASSES_ON.test(name) ? anyOf(operands) : UNKNOWN);
}
