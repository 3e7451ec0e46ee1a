/** A values key as a template spells it. Its steps are names, `ANY_KEY`, and what `computedKey` returns. */
export type KeyPattern = readonly string[];

/** Stands for every entry of a mapping or list that a template loops over. */
export const ANY_KEY = "*";

/** Stands for a name that the action at this offset computes. Only a render can tell what it is. */
export const computedKey = (offset: number): string => `${ANY_KEY}${offset}`;

export const isWildcard = (step: string): boolean => step.startsWith(ANY_KEY);

/** What is known of a template's expression without rendering it. */
export interface Origin {
  /** The values that it may come from. */
  readonly keys: readonly KeyPattern[];
  /** The members of a `dict` or a `list` that the template made. */
  readonly members: readonly (readonly [name: string, origin: Origin])[];
  readonly literal?: string;
}

export const UNKNOWN: Origin = { keys: [], members: [] };

/** Helpers that pass their results to each other would otherwise multiply them without end. */
const MAX_ALTERNATIVES = 32;

export function anyOf(origins: readonly Origin[]): Origin {
  const known = origins.filter(({ keys, members }) => keys.length + members.length > 0);
  if (known.length <= 1) return known[0] ?? UNKNOWN;
  const keys = new Map(known.flatMap((origin) => origin.keys).map((key) => [key.join("\n"), key]));
  return {
    keys: [...keys.values()].slice(0, MAX_ALTERNATIVES),
    members: [...new Set(known.flatMap(({ members }) => members))].slice(0, MAX_ALTERNATIVES),
  };
}

/** Follows fields. `Values` leads to the chart's values from any context that does not define it. */
export function descend(origin: Origin, steps: readonly string[]): Origin {
  return steps.reduce(({ keys, members }, step) => {
    const found = members.flatMap(([name, member]) => (name === step || isWildcard(step) ? [member] : []));
    if (step === "Values") return found.length > 0 ? anyOf(found) : { keys: [[]], members: [] };
    const own = { keys: keys.map((key) => [...key, step]), members: [] };
    return found[0] && found.length === 1 && keys.length === 0 ? found[0] : anyOf([own, ...found]);
  }, origin);
}

const stepsOf = (names: readonly Origin[], offset: number): string[] =>
  names.map(({ literal }) => literal ?? computedKey(offset));

/** `offset` is that of the calling action. */
type TemplateFunction = (operands: readonly Origin[], offset: number) => Origin;

const lookUp: TemplateFunction = ([base = UNKNOWN, ...names], offset) => descend(base, stepsOf(names, offset));

const list: TemplateFunction = (items) => ({
  keys: [],
  members: items.map((item, position) => [String(position), item]),
});

/** The functions that make, open or narrow a collection. */
const FUNCTIONS = new Map<string, TemplateFunction>([
  ["index", lookUp],
  ["get", lookUp],
  ["dig", (operands, offset) => descend(operands.at(-1) ?? UNKNOWN, stepsOf(operands.slice(0, -2), offset))],
  ["pluck", (operands, offset) => descend(anyOf(operands.slice(1)), stepsOf(operands.slice(0, 1), offset))],
  ["first", (operands) => anyOf(operands.flatMap(({ keys, members }) => members[0]?.[1] ?? { keys, members }))],
  ["ternary", (operands) => anyOf(operands.slice(0, 2))],
  // Where a loop prints the names of a mapping, it prints that mapping's entries.
  ["keys", (operands) => ({ keys: [], members: [[ANY_KEY, anyOf(operands)]] })],
  ["tpl", (operands) => anyOf(operands.slice(0, 1))],
  ["list", list],
  ["tuple", list],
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
const PASSES_ON =
  /yaml|json|merge|indent|trim|copy|^(default|coalesce|required|or|and|omit|pick|concat|append|quote|printf|sortAlpha)$/i;

export function resultOf(name: string, operands: readonly Origin[], offset: number): Origin {
  return FUNCTIONS.get(name)?.(operands, offset) ?? (PASSES_ON.test(name) ? anyOf(operands) : UNKNOWN);
}
