import { groupBy } from "../../value/maps.ts";

/** What tells one rendered object from another. Objects pair only within one template and kind. */
export interface Identity {
  readonly source: string;
  readonly kind: string;
  readonly name: string;
}

/**
 * Finds each object's counterpart in another render of the chart. Names vary with the release, with overrides and
 * even at random, so equal names pair first, then names with the same ending, then what is left over, in order.
 */
export function pairObjects<A extends Identity, B extends Identity>(
  these: readonly A[],
  those: readonly B[],
): Map<A, B> {
  const template = ({ source, kind }: Identity): string => `${kind} ${source}`;
  const others = groupBy(those, template);
  const pairs = new Map<A, B>();
  for (const [id, group] of groupBy(these, template)) {
    const [left, right] = [new Set(group), new Set(others.get(id))];
    const pair = (a: A, b: B | undefined): void => {
      if (b === undefined) return;
      pairs.set(a, b);
      left.delete(a);
      right.delete(b);
    };
    const byName = groupBy(right, ({ name }) => name);
    for (const a of group) pair(a, byName.get(a.name)?.shift());
    for (const a of [...left]) {
      const b = closest(a, right);
      if (b && closest(b, left) === a) pair(a, b);
    }
    if (left.size === right.size) for (const a of [...left]) pair(a, [...right][0]);
  }
  return pairs;
}

/** The one candidate whose name ends in more of the same words than any other's. */
function closest<T extends Identity>(object: Identity, candidates: Iterable<T>): T | undefined {
  const wordsOf = ({ name }: Identity): string[] => name.split(/[-.:]/).reverse();
  const words = wordsOf(object);
  let best: T | undefined;
  let most = 0;
  for (const candidate of candidates) {
    const others = wordsOf(candidate);
    const differs = words.findIndex((word, index) => word !== others[index]);
    const shared = differs === -1 ? words.length : differs;
    if (shared > most) [best, most] = [candidate, shared];
    else if (shared === most) best = undefined;
  }
  return best;
}
