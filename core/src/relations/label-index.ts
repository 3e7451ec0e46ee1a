import { labelText, matchesSelector, type Requirement, type Selector } from "../match/selector.ts";
import { entryOf } from "../value/entry-of.ts";
import type { Mapping } from "../value/value.ts";

/** Lists that together hold every item of interest, and maybe more. Their total length is what a search costs. */
export type Candidates<Item> = readonly (readonly Item[])[];

export function costOf<Item>(candidates: Candidates<Item>): number {
  return candidates.reduce((sum, items) => sum + items.length, 0);
}

export function cheaper<Item>(a: Candidates<Item>, b: Candidates<Item>): Candidates<Item> {
  return costOf(b) < costOf(a) ? b : a;
}

export function matchesAny(alternatives: readonly Selector[], labels: Mapping): boolean {
  return alternatives.some((selector) => matchesSelector(selector, labels));
}

/** Items by label. An undefined value files an item under the label's absence. */
export class Postings<Item> {
  readonly #byKey = new Map<string, { all: Item[]; byValue: Map<string | undefined, Item[]> }>();

  add(key: string, value: string | undefined, item: Item): void {
    const { all, byValue } = entryOf(this.#byKey, key, () => ({ all: [], byValue: new Map() }));
    all.push(item);
    entryOf(byValue, value, () => []).push(item);
  }

  withKey(key: string): Candidates<Item> {
    return [this.#byKey.get(key)?.all ?? []];
  }

  withValues(key: string, values: readonly (string | undefined)[]): Candidates<Item> {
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
): (alternatives: readonly Selector[]) => Candidates<Item> {
  let postings: Postings<Item> | undefined;
  const candidatesFor = ({ key, operator, values }: Requirement): Candidates<Item> => {
    postings ??= post(items, labelsOf);
    if (operator === "In") return postings.withValues(key, values);
    return operator === "Exists" ? postings.withKey(key) : [items];
  };
  return (alternatives) =>
    alternatives.flatMap((selector) =>
      selector.reduce<Candidates<Item>>((best, requirement) => cheaper(best, candidatesFor(requirement)), [items]),
    );
}

function post<Item>(items: readonly Item[], labelsOf: (item: Item) => Mapping): Postings<Item> {
  const postings = new Postings<Item>();
  for (const item of items) {
    const labels = labelsOf(item);
    for (const key of Object.keys(labels)) postings.add(key, labelText(labels, key), item);
  }
  return postings;
}
