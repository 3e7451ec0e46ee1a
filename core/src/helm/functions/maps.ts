import { type CallContext, counted, define, type FunctionTable } from "../template/function.ts";
import { type GoMap, type GoValue, isMap, isTrue, sortedKeys, typedList, typeOf } from "../template/value.ts";
import { withMustTwins } from "./lists.ts";
import { deeper, toText } from "./print.ts";

const PLAIN_MAP = "map[string]interface {}";

function dict(items: GoValue[], context: CallContext): GoMap {
  const map: GoMap = new Map();
  for (let index = 0; index < items.length; index += 2) {
    map.set(toText(items[index] ?? null), index + 1 < items.length ? (items[index + 1] ?? null) : "");
  }
  return counted(map, context);
}

function expectType(value: GoValue, goType: string): GoValue {
  if (typeOf(value) === goType) return value;
  throw new Error(`interface conversion: interface {} is ${value === null ? "nil" : typeOf(value)}, not ${goType}`);
}

function dig(items: GoValue[]): GoValue {
  if (items.length < 3) throw new Error("dig needs at least three arguments");
  const [fallback = null, root = null] = items.slice(-2);
  let found = expectType(root, PLAIN_MAP);
  for (const key of items.slice(0, -2).map((item) => expectType(item, "string") as string)) {
    const inner = (expectType(found, PLAIN_MAP) as GoMap).get(key);
    if (inner === undefined) return fallback;
    found = inner;
  }
  return found;
}

/** Changes `target`, which takes over the source's own maps and lists: they are not copied. */
function mergeInto(target: GoMap, source: GoMap, overwrites: boolean, context: CallContext, depth: number): void {
  if (target === source) return;
  context.spend(source.size);
  for (const [key, value] of source) {
    const present = target.get(key) ?? null;
    if (value === null && !overwrites) continue;
    const areMaps = isMap(value) && isMap(present);
    if (areMaps && !present.isNil) mergeInto(present, value, overwrites, context, deeper(depth));
    if ((overwrites && !areMaps) || !isTrue(present)) target.set(key, value);
  }
}

const merge = (overwrites: boolean) =>
  define(["map", "...map"], (given, sources, context) => {
    const target = given.isNil && sources.some((source) => !source.isNil) ? new Map() : given;
    for (const source of sources) mergeInto(target, source, overwrites, context, 0);
    return target;
  });

const entriesWith = (map: GoMap, keys: readonly string[]): [string, GoValue][] =>
  keys.filter((key) => map.has(key)).map((key) => [key, map.get(key) ?? null]);

export const MAP_FUNCTIONS: FunctionTable = {
  dict: define(["...any"], dict),
  get: define(["map", "string"], (map, key) => {
    const value = map.get(key);
    return value === undefined ? "" : value;
  }),
  set: define(["map", "string", "any"], (map, key, value) => {
    if (map.isNil) throw new Error("assignment to entry in nil map");
    return map.set(key, value);
  }),
  unset: define(["map", "string"], (map, key) => {
    map.delete(key);
    return map;
  }),
  hasKey: define(["map", "string"], (map, key) => map.has(key)),
  pluck: define(["string", "...map"], (key, maps) =>
    maps.filter((map) => map.has(key)).map((map) => map.get(key) ?? null),
  ),
  pick: define(["map", "...string"], (map, keys, context) => counted(new Map(entriesWith(map, keys)), context)),
  omit: define(["map", "...string"], (map, keys, context) =>
    counted(new Map([...map].filter(([key]) => !keys.includes(key))), context),
  ),
  // Go gives these two in a random order. Sorted is one of the orders that it may give.
  keys: define(["...map"], (maps) => typedList("[]string", maps.flatMap(sortedKeys))),
  values: define(["map"], (map) => sortedKeys(map).map((key) => map.get(key) ?? null)),
  dig: define(["...any"], dig),
  ...withMustTwins({ merge: merge(false), mergeOverwrite: merge(true) }),
};
