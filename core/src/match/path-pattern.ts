import { Refusal } from "../limits.ts";
import { formatPath, type Path } from "../value/path.ts";
import { child, isList, isMapping, type Value } from "../value/value.ts";

const EVERY_ITEM = Symbol("[]");
const EVERY_KEY = Symbol("*");

/** A path that may fan out. */
export type PathPattern = readonly (string | number | typeof EVERY_ITEM | typeof EVERY_KEY)[];

const STEP =
  /\[(?<index>\d*|\*)\]|\.?\[(?<quoted>"(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\dA-Fa-f]{4})*")\]|(?:^\.?|\.)(?<key>\*|[\w-]+)/uy;

/**
 * Reads `spec.pools[].podMeta`: `[]` is every item, `[0]` one item, `*` every key, and `["a.b/c"]` an awkward key.
 * Throws a `Refusal` that says where the text stops making sense.
 */
export function parsePathPattern(text: string): PathPattern {
  const steps: PathPattern[number][] = [];
  STEP.lastIndex = 0;
  do {
    const rest = text.slice(STEP.lastIndex);
    const groups = STEP.exec(text)?.groups;
    if (!groups) {
      const cause = text === "" ? "is empty" : `cannot be read from \`${rest}\` on`;
      throw new Refusal(`The path ${cause}. Write it as in \`spec.pools[].podMeta\`.`);
    }
    const { index, quoted, key } = groups;
    if (key !== undefined) steps.push(key === "*" ? EVERY_KEY : key);
    else if (quoted !== undefined) steps.push(String(JSON.parse(quoted)));
    else steps.push(index === "" || index === "*" ? EVERY_ITEM : Number(index));
  } while (STEP.lastIndex < text.length);
  return steps;
}

/** Formats a path so that it matches every item of each list on it. */
export function formatForEveryItem(path: Path): string {
  return path.reduce<string>((text, step) => {
    if (typeof step === "number") return `${text}[]`;
    const spelled = formatPath([step]);
    return text === "" || spelled.startsWith("[") ? text + spelled : `${text}.${spelled}`;
  }, "");
}

export interface PathMatch {
  readonly path: Path;
  readonly value: Value;
}

/** What exists at a pattern. A null counts as absent. */
export function findAll(root: Value, pattern: PathPattern): PathMatch[] {
  let found: PathMatch[] = [{ path: [], value: root }];
  for (const step of pattern) {
    const next: PathMatch[] = [];
    for (const parent of found) {
      for (const key of keysFor(step, parent.value)) {
        const value = child(parent.value, key);
        if (value !== undefined && value !== null) next.push({ path: [...parent.path, key], value });
      }
    }
    found = next;
  }
  return found;
}

/** Like `findAll`, but a last step that is a key need not exist: it is enough that its parent is a mapping. */
export function findSettablePaths(root: Value, pattern: PathPattern): Path[] {
  const last = pattern.at(-1);
  if (typeof last !== "string") return findAll(root, pattern).map(({ path }) => path);
  return findAll(root, pattern.slice(0, -1))
    .filter(({ value }) => isMapping(value))
    .map(({ path }) => [...path, last]);
}

function keysFor(step: PathPattern[number], parent: Value): Iterable<string | number> {
  if (step === EVERY_ITEM) return isList(parent) ? parent.keys() : [];
  if (step === EVERY_KEY) return isMapping(parent) ? Object.keys(parent) : [];
  return [step];
}
