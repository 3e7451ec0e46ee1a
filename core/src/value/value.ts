import type { Path } from "./path.ts";

/** What kubectl makes of YAML. Integers too large for a number are bigints. Values are never changed in place. */
export type Value = Scalar | List | Mapping;
export type Scalar = string | number | bigint | boolean | null;
export type List = readonly Value[];
export interface Mapping {
  readonly [key: string]: Value;
}

export function isList(value: Value | undefined): value is List {
  return Array.isArray(value);
}

export function isMapping(value: Value | undefined): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** One step down. Use it for every key that comes from a user: `constructor` and `__proto__` are ordinary keys. */
export function child(value: Value | undefined, step: string | number): Value | undefined {
  if (typeof step === "number") return isList(value) ? value[step] : undefined;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  // All that a mapping inherits is functions, and `__proto__`. Asking so is twice as fast as `hasOwn`, on the hottest path there is.
  const found: Value | undefined = (value as Mapping)[step];
  return typeof found === "function" || (step === "__proto__" && !Object.hasOwn(value, step)) ? undefined : found;
}

export function valueAt(root: Value | undefined, path: Path): Value | undefined {
  let value = root;
  for (let at = 0; at < path.length && value !== undefined; at++) value = child(value, path[at] as string | number);
  return value;
}

export function textAt(root: Value | undefined, path: Path): string | undefined {
  const value = valueAt(root, path);
  return typeof value === "string" ? value : undefined;
}

export function mappingAt(root: Value | undefined, path: Path): Mapping | undefined {
  const value = valueAt(root, path);
  return isMapping(value) ? value : undefined;
}

/** The list at a path, or an empty one. */
export function listAt(root: Value | undefined, path: Path): List {
  const value = valueAt(root, path);
  return isList(value) ? value : [];
}

/** Deep equality. The order of keys does not count, the order of items does. */
export function equal(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b || Object.is(a, b)) return true;
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, index) => equal(item, b[index]));
  if (!isMapping(a) || !isMapping(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => equal(a[key], child(b, key)));
}

/** The items of a list or the entries of a mapping, each after its step. */
export function childrenOf(value: Value | undefined): [step: string | number, item: Value][] {
  return isList(value) ? [...value.entries()] : isMapping(value) ? Object.entries(value) : [];
}

/** The path of every entry and item, each before those that it holds. */
export function pathsIn(value: Value, parent: Path = []): Path[] {
  return childrenOf(value).flatMap(([step, inner]) => {
    const path = [...parent, step];
    return [path, ...pathsIn(inner, path)];
  });
}
