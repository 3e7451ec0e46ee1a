import { toJson } from "../value/json.ts";
import { groupBy } from "../value/maps.ts";
import { formatPath } from "../value/path.ts";
import { PSEUDO_LABEL } from "./pseudo-labels.ts";
import type { ResolvedSelector } from "./resolved-selectors.ts";
import type { Selectable } from "./selectables.ts";
import type { SelectorGraph } from "./selector-graph.ts";

export interface BeforeAndAfter<T> {
  readonly before: T;
  readonly after: T;
}

/**
 * Pairs items by the first key, then what is left by the next. A patch may insert into a list, so what stayed the
 * same is paired before positions are trusted. Items that find no partner are left out.
 */
function pairBy<T>(
  before: readonly T[],
  after: readonly T[],
  keys: readonly ((item: T) => string)[],
): BeforeAndAfter<T>[] {
  const [keyOf, ...laterKeys] = keys;
  if (!keyOf || before.length === 0 || after.length === 0) return [];
  const waiting = groupBy(before.toReversed(), keyOf);
  const pairs: BeforeAndAfter<T>[] = [];
  const unpaired: T[] = [];
  for (const item of after) {
    const partner = waiting.get(keyOf(item))?.pop();
    if (partner) pairs.push({ before: partner, after: item });
    else unpaired.push(item);
  }
  return [...pairs, ...pairBy([...waiting.values()].flat(), unpaired, laterKeys)];
}

function unchanged<T>(item: T): BeforeAndAfter<T> {
  return { before: item, after: item };
}

export function pairSelectables(before: SelectorGraph, after: SelectorGraph): BeforeAndAfter<Selectable>[] {
  return Array.from({ length: after.size }, (_, owner) => {
    const old = before.selectablesOf(owner);
    const now = after.selectablesOf(owner);
    if (old === now) return now.map(unchanged);
    // While a list keeps its length, its items are taken to be the same ones, relabelled.
    const byLabels =
      old.length === now.length ? [] : [({ labels }: Selectable) => toJson({ ...labels, [PSEUDO_LABEL.map]: null })];
    return pairBy(old, now, [...byLabels, ({ path }) => formatPath(path)]);
  }).flat();
}

export function pairSelectors(
  before: readonly ResolvedSelector[],
  after: readonly ResolvedSelector[],
): BeforeAndAfter<ResolvedSelector>[] {
  if (before === after) return after.map(unchanged);
  return [...new Set(after.map(({ relation }) => relation))].flatMap((relation) =>
    pairBy(
      before.filter((selector) => selector.relation === relation),
      after.filter((selector) => selector.relation === relation),
      [({ signature }) => signature, ({ path }) => formatPath(path)],
    ),
  );
}
