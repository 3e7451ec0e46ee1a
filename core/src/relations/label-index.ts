import { labelText, matchesSelector, type Selector, type SelectorRequirement } from "../match/selector.ts";
import { getOrCreate } from "../value/maps.ts";
import type { Mapping } from "../value/value.ts";

/** Lists that together hold every item of interest, and maybe more. Their total length is what a search costs. */
export type CandidateLists<Item> = readonly (readonly Item[])[];

export function costOf<Item>(candidates: CandidateLists<Item>): number {
  return candidates.reduce((sum, items) => sum + items.length, 0);
}

export function cheaper<Item>(a: CandidateLists<Item>, b: CandidateLists<Item>): CandidateLists<Item> {
  return costOf(b) < costOf(a) ? b : a;
}

export function matchesAny(alternatives: readonly Selector[], labels: Mapping): boolean {
  return alternatives.some((selector) => matchesSelector(selector, labels));
}

/** Items by label. An undefined value files an item under the label's absence. */
export class LabelIndex<Item> {
  readonly #byKey = new Map<string, { all: Item[]; byValue: Map<string | undefined, Item[]> }>();

  add(key: string, value: string | undefined, item: Item): void {
    const { all, byValue } = getOrCreate(this.#byKey, key, () => ({ all: [], byValue: new Map() }));
    all.push(item);
    getOrCreate(byValue, value, () => []).push(item);
  }

  withKey(key: string): CandidateLists<Item> {
    return [this.#byKey.get(key)?.all ?? []];
  }

  withValues(key: string, values: readonly (string | undefined)[]): CandidateLists<Item> {
    const byValue = this.#byKey.get(key)?.byValue;
    return byValue ? values.map((value) => byValue.get(value) ?? []) : [];
  }
}

/**
 * Returns a search for the items that may match. Each selector is looked up by its rarest requirement, so labels that
 * every object shares cost nothing. The index is built on the first search.
 */
export function indexByLabels<Item>(
  items: readonly Item[],
  labelsOf: (item: Item) => Mapping,
): (alternatives: readonly Selector[]) => CandidateLists<Item> {
  let index: LabelIndex<Item> | undefined;
  const candidatesFor = ({ key, operator, values }: SelectorRequirement): CandidateLists<Item> => {
    index ??= buildIndex(items, labelsOf);
    if (operator === "In") return index.withValues(key, values);
    return operator === "Exists" ? index.withKey(key) : [items];
  };
  return (alternatives) =>
    alternatives.flatMap((selector) =>
      selector.reduce<CandidateLists<Item>>((best, requirement) => cheaper(best, candidatesFor(requirement)), [items]),
    );
}

function buildIndex<Item>(items: readonly Item[], labelsOf: (item: Item) => Mapping): LabelIndex<Item> {
  const index = new LabelIndex<Item>();
  for (const item of items) {
    const labels = labelsOf(item);
    for (const key of Object.keys(labels)) index.add(key, labelText(labels, key), item);
  }
  return index;
}
