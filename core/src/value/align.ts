import { diffArrays } from "diff";
import { memoize } from "./memoize.ts";
import { withoutKey } from "./update.ts";
import { child, equal, isMapping, type List, type Value } from "./value.ts";

/** Past this many differences, the search for common items costs more than it saves. */
const MAX_EDIT_LENGTH = 1000;

/**
 * For each item of `after`, the position of the item of `before` that it continues, or undefined if it is new.
 * Positions ascend, so an item that moved counts as removed and added.
 */
export const alignLists = memoize((before: List, after: List): readonly (number | undefined)[] => {
  const origins = new Array<number | undefined>(after.length).fill(undefined);
  const passes = [equal, haveSameName, patchSameThing];

  const pair = (pass: number, from: number, fromEnd: number, to: number, toEnd: number): void => {
    if (from === fromEnd || to === toEnd) return;
    const comparator = passes[pass];
    if (!comparator) {
      // What is left on both sides was most likely edited in place.
      for (let step = 0; fromEnd - from === toEnd - to && to + step < toEnd; step++) {
        if (mayBeSameItem(before[from + step], after[to + step])) origins[to + step] = from + step;
      }
      return;
    }
    const options = { comparator, maxEditLength: MAX_EDIT_LENGTH };
    const runs = diffArrays<Value>(before.slice(from, fromEnd), after.slice(to, toEnd), options) ?? [];
    let [gapFrom, gapTo, source, target] = [from, to, from, to];
    for (const run of runs) {
      if (run.removed) source += run.count;
      else if (run.added) target += run.count;
      else {
        pair(pass + 1, gapFrom, source, gapTo, target);
        for (let step = 0; step < run.count; step++) origins[target++] = source++;
        [gapFrom, gapTo] = [source, target];
      }
    }
    pair(pass + 1, gapFrom, fromEnd, gapTo, toEnd);
  };

  // Untouched items at either end are themselves, however much they look like their neighbours.
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  for (; head < shorter && before[head] === after[head]; head++) origins[head] = head;
  for (
    ;
    head + tail < shorter && typeof after.at(-1 - tail) === "object" && before.at(-1 - tail) === after.at(-1 - tail);
    tail++
  ) {
    origins[after.length - 1 - tail] = before.length - 1 - tail;
  }
  pair(0, head, before.length - tail, head, after.length - tail);
  return origins;
});

function haveSameName(a: Value | undefined, b: Value | undefined): boolean {
  const name = child(a, "name");
  return typeof name === "string" && name === child(b, "name");
}

/** Two of a kustomization's patches with one target, or two JSON Patch operations on one path. */
function patchSameThing(a: Value | undefined, b: Value | undefined): boolean {
  if (!isMapping(a) || !isMapping(b)) return false;
  if (a.op !== undefined) return a.op === b.op && a.path === b.path;
  return a.patch !== undefined && equal(a.target, b.target);
}

/** Items with two different names are one and the same only if the name is all that changed. */
function mayBeSameItem(a: Value | undefined, b: Value | undefined): boolean {
  if (!isMapping(a) || !isMapping(b) || a.name === undefined || b.name === undefined) return true;
  return equal(a.name, b.name) || equal(withoutKey(a, "name"), withoutKey(b, "name"));
}
