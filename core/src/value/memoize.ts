import { getOrCreate } from "./maps.ts";

/**
 * Caches a pure function for as long as its first argument lives. Values are never changed in place, so a subtree that
 * the rules did not touch is worked on once, however often they run. Further arguments are compared by identity.
 */
export function memoize<Key extends object, Rest extends readonly unknown[], Result>(
  compute: (key: Key, ...rest: Rest) => Result,
): (key: Key, ...rest: Rest) => Result {
  const cache = new WeakMap<Key, { rest: Rest; result: Result }>();
  return (key, ...rest) => {
    const known = cache.get(key);
    if (known && areSame(known.rest, rest)) return known.result;
    const result = compute(key, ...rest);
    cache.set(key, { rest, result });
    return result;
  };
}

/** Whether two lists have the very same items. */
export function areSame(one: readonly unknown[], other: readonly unknown[]): boolean {
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) return false;
  return one.length === other.length;
}

/** Computes a result when it is first asked for, and keeps it. */
export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

/** The same, with one result for each list of further arguments. */
export function memoizeByText<Key extends object, Rest extends readonly (string | undefined)[], Result>(
  compute: (key: Key, ...rest: Rest) => Result,
): (key: Key, ...rest: Rest) => Result {
  const resultsOf = memoize((_: Key) => new Map<string, Result>());
  return (key, ...rest) => getOrCreate(resultsOf(key), rest.join("\0"), () => compute(key, ...rest));
}
