import { entryOf } from "../value/entry-of.ts";
import { toJson } from "../value/json.ts";
import { formatPath } from "../value/path.ts";
import type { Scene } from "./scene.ts";
import type { Selection } from "./selections.ts";
import type { Target } from "./targets.ts";

export interface Pair<T> {
  readonly before: T;
  readonly after: T;
}

/**
 * Pairs items by the first key, then what is left by the next. A patch may insert into a list, so what stayed the
 * same is paired before positions are trusted. Items that find no partner are left out.
 */
function pairBy<T>(before: readonly T[], after: readonly T[], keys: readonly ((item: T) => string)[]): Pair<T>[] {
  const [keyOf, ...laterKeys] = keys;
  if (!keyOf || before.length === 0 || after.length === 0) return [];
  const waiting = new Map<string, T[]>();
  for (const item of before.toReversed()) entryOf(waiting, keyOf(item), () => []).push(item);
  const pairs: Pair<T>[] = [];
  const unpaired: T[] = [];
  for (const item of after) {
    const partner = waiting.get(keyOf(item))?.pop();
    if (partner) pairs.push({ before: partner, after: item });
    else unpaired.push(item);
  }
  return [...pairs, ...pairBy([...waiting.values()].flat(), unpaired, laterKeys)];
}

function unchanged<T>(item: T): Pair<T> {
  return { before: item, after: item };
}

export function pairTargets(before: Scene, after: Scene): Pair<Target>[] {
  return Array.from({ length: after.size }, (_, owner) => {
    const old = before.targetsOf(owner);
    const now = after.targetsOf(owner);
    if (old === now) return now.map(unchanged);
    // While a list keeps its length, its items are taken to be the same ones, relabelled.
    const byLabels = old.length === now.length ? [] : [({ labels }: Target) => toJson(labels)];
    return pairBy(old, now, [...byLabels, ({ path }) => formatPath(path)]);
  }).flat();
}

export function pairSelections(before: readonly Selection[], after: readonly Selection[]): Pair<Selection>[] {
  if (before === after) return after.map(unchanged);
  return [...new Set(after.map(({ relation }) => relation))].flatMap((relation) =>
    pairBy(
      before.filter((selection) => selection.relation === relation),
      after.filter((selection) => selection.relation === relation),
      [({ signature }) => signature, ({ path }) => formatPath(path)],
    ),
  );
}
