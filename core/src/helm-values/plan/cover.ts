import { fieldId } from "../../helm/compare/field-ref.ts";
import type { Rule } from "../../rules/model.ts";
import { isAmong } from "../profile/matched-key.ts";
import type { ValuesEntry } from "./entries.ts";
import type { WantedChange } from "./wanted.ts";

interface Cover {
  readonly entries: readonly ValuesEntry[];
  readonly reached: number;
  readonly spill: number;
}

const NOTHING: Cover = { entries: [], reached: 0, spill: 0 };

/**
 * Among the entries for one label, a few that make as many changes as can be, with the least spill. It takes the widest
 * first. As that may shut out a better pair, it also tries doing without each one that it took.
 */
export function coverChanges(entries: readonly ValuesEntry[]): readonly ValuesEntry[] {
  const usable = entries.filter(({ reason, makes }) => !reason && makes.length > 0).sort(byPreference);
  const exactFirst = usable.toSorted((a, b) => Math.sign(a.spill.length) - Math.sign(b.spill.length));
  const overlaps = findOverlaps(usable);
  const attempts = [exactFirst, usable].flatMap((order) => {
    const first = greedy(order, overlaps);
    const wide = first.entries.filter((entry) => (overlaps.get(entry)?.size ?? 0) > 1);
    return [first, ...wide.map((left) => greedy(order.toSpliced(order.indexOf(left), 1), overlaps))];
  });
  const [best = NOTHING] = attempts.sort(
    (a, b) => b.reached - a.reached || a.spill - b.spill || a.entries.length - b.entries.length,
  );
  return best.entries;
}

/** The changes that an entry makes next to others: its own, without those where another one overrides it. */
export function changesMadeBy(entry: ValuesEntry, together: readonly ValuesEntry[]): WantedChange[] {
  const stronger = together.filter((other) => other.name === entry.name && overrides(other, entry));
  const taken = new Set(stronger.flatMap(({ makes }) => makes));
  return entry.makes.filter((change) => !taken.has(change));
}

type Overlaps = ReadonlyMap<ValuesEntry, ReadonlySet<ValuesEntry>>;

/** For each entry, the others that land in one of its maps. */
function findOverlaps(entries: readonly ValuesEntry[]): Overlaps {
  return new Map(
    entries.map((entry) => {
      const own = new Set(entry.mapIds);
      return [entry, new Set(entries.filter((other) => other !== entry && other.mapIds.some((id) => own.has(id))))];
    }),
  );
}

function greedy(order: readonly ValuesEntry[], overlaps: Overlaps): Cover {
  // Two keys in one map print the entry twice, unless the chart is known to merge them.
  const isCompatible = (entry: ValuesEntry, together: readonly ValuesEntry[]): boolean =>
    together.every((other) => !overlaps.get(entry)?.has(other) || overrides(entry, other) || overrides(other, entry));
  const chosen: ValuesEntry[] = [];
  const reached = new Set<WantedChange>();
  for (const entry of order) {
    if (entry.makes.every((change) => reached.has(change)) || !isCompatible(entry, chosen)) continue;
    const together = [...chosen, entry];
    const corrects = (other: ValuesEntry, conflict: WantedChange): boolean =>
      other.makes.includes(conflict) && overrides(other, entry);
    const isCorrected = entry.conflicts.every((conflict) => {
      if (together.some((other) => corrects(other, conflict))) return true;
      const found = order.find(
        (other) => corrects(other, conflict) && !other.conflicts.length && isCompatible(other, together),
      );
      if (found) together.push(found);
      return found !== undefined;
    });
    if (!isCorrected) continue;
    for (const added of together.slice(chosen.length)) {
      chosen.push(added);
      for (const change of added.makes) reached.add(change);
    }
  }
  return {
    entries: chosen,
    reached: reached.size,
    spill: new Set(chosen.flatMap(({ spill }) => spill.map(fieldId))).size,
  };
}

function overrides(entry: ValuesEntry, other: ValuesEntry): boolean {
  return isAmong(other.key, entry.key.overrides);
}

/** Between keys that do the same, a rule for one component gets that component's key, and any other the global one. */
function byPreference(a: ValuesEntry, b: ValuesEntry): number {
  const depth = ({ key: { key } }: ValuesEntry): number => (key[0] === "global" ? 0 : key.length);
  const rank = (entry: ValuesEntry): number =>
    entry.makes.every(({ change }) => picksComponent(change.rule)) ? -depth(entry) : depth(entry);
  return (
    b.makes.length - a.makes.length ||
    a.conflicts.length - b.conflicts.length ||
    a.spill.length - b.spill.length ||
    rank(a) - rank(b)
  );
}

function picksComponent({ match }: Rule): boolean {
  return match.some(({ names, sources, labels, annotations }) => names ?? sources ?? labels ?? annotations);
}
