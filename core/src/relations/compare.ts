import { labelText, matchesSelector, type Selector, satisfies } from "../match/selector.ts";
import { entryOf } from "../value/entry-of.ts";
import { type Candidates, cheaper, costOf, indexByLabels, matchesAny, Postings } from "./label-index.ts";
import { type Pair, pairSelections, pairTargets } from "./pairing.ts";
import { allTargets, type Scene } from "./scene.ts";
import type { Selection } from "./selections.ts";
import type { Target } from "./targets.ts";

/** A target whose standing with a selector changed. */
export interface Flip extends Pair<Target> {
  /** The label or trait that decides it. Undefined if the selector came or went as a whole. */
  readonly key: string | undefined;
  /** Whether the target's label changed. If not, the selector did. */
  readonly byLabel: boolean;
}

/** Equal selectors share one of these, and its arrays. Flips are in the order of the input. */
export interface Flips {
  readonly lost: readonly Flip[];
  readonly gained: readonly Flip[];
  /** Pods that are selected before and after, but that the new selector misses as they are now. */
  readonly lagging: readonly Flip[];
  /** Whether it lost the last thing that it matched. */
  readonly emptied: boolean;
}

export interface Drift {
  readonly owner: number;
  readonly selection: Selection;
  readonly flips: Flips;
}

const NO_FLIPS: Flips = { lost: [], gained: [], lagging: [], emptied: false };

/** Every selector that matches differently in the second scene. What is in only one scene is left out. */
export function* compareScenes(before: Scene, after: Scene): Iterable<Drift> {
  const flipsOf = createComparer(pairTargets(before, after), allTargets(after));
  const known = new Map<string, Map<string, Flips>>();
  for (let owner = 0; owner < after.size; owner++) {
    for (const pair of pairSelections(before.selectionsOf(owner), after.selectionsOf(owner))) {
      if (Object.keys(pair.after.relation.effects).length === 0) continue;
      const successors = entryOf(known, pair.before.signature, () => new Map());
      const flips = entryOf(successors, pair.after.signature, () => flipsOf(pair));
      if (flips !== NO_FLIPS) yield { owner, selection: pair.after, flips };
    }
  }
}

function createComparer(
  targets: readonly Pair<Target>[],
  remaining: readonly Target[],
): (selection: Pair<Selection>) => Flips {
  const searchBefore = indexByLabels(targets, ({ before }) => before.labels);
  const searchAfter = indexByLabels(targets, ({ after }) => after.labels);
  const searchRemaining = indexByLabels(remaining, ({ labels }) => labels);
  const searchRelabelled = indexByChanges(targets);

  return ({ before: { alternatives: old, signature }, after }) => {
    const now = after.alternatives;
    const relabelled = signature === after.signature ? searchRelabelled(now) : undefined;
    if (relabelled && costOf(relabelled) === 0) return NO_FLIPS;
    const matching = [...searchBefore(old), ...searchAfter(now)];
    const candidates = [...new Set((relabelled ? cheaper(relabelled, matching) : matching).flat())];

    const lost: Flip[] = [];
    const gained: Flip[] = [];
    const lagging: Flip[] = [];
    for (const target of candidates.sort((a, b) => a.after.owner - b.after.owner)) {
      const matched = old.findIndex((selector) => matchesSelector(selector, target.before.labels));
      const matches = now.findIndex((selector) => matchesSelector(selector, target.after.labels));
      if (matched >= 0 && matches < 0) lost.push(explain(target, now[matched] ?? now[0], target.after));
      else if (matched < 0 && matches >= 0) gained.push(explain(target, old[matches] ?? old[0], target.before));
      else if (matches >= 0 && target.after.isTemplate && !matchesAny(now, target.before.labels)) {
        lagging.push(explain(target, now[matches], target.before));
      }
    }
    if (lost.length + gained.length + lagging.length === 0) return NO_FLIPS;
    const emptied =
      lost.length > 0 && !searchRemaining(now).some((list) => list.some(({ labels }) => matchesAny(now, labels)));
    return { lost, gained, lagging, emptied };
  };
}

/** Finds the key for which a selector misses one side of a target, by preference one whose label changed. */
function explain(target: Pair<Target>, selector: Selector | undefined, missed: Target): Flip {
  const unmet = (selector ?? []).filter((each) => !satisfies(each, labelText(missed.labels, each.key)));
  const relabelled = unmet.find(
    ({ key }) => labelText(target.before.labels, key) !== labelText(target.after.labels, key),
  );
  return { ...target, key: (relabelled ?? unmet[0])?.key, byLabel: relabelled !== undefined };
}

/** A selector that stays the same can only flip a target that takes on or gives up a value that it names. */
function indexByChanges(
  targets: readonly Pair<Target>[],
): (alternatives: readonly Selector[]) => Candidates<Pair<Target>> {
  const postings = new Postings<Pair<Target>>();
  for (const target of targets) {
    const { before, after } = target;
    if (before.labels === after.labels) continue;
    for (const key of new Set([...Object.keys(before.labels), ...Object.keys(after.labels)])) {
      const values = [labelText(before.labels, key), labelText(after.labels, key)];
      if (values[0] !== values[1]) for (const value of values) postings.add(key, value, target);
    }
  }
  return (alternatives) =>
    alternatives.flat().flatMap(({ key, operator, values }) => {
      const asksForPresence = operator === "Exists" || operator === "DoesNotExist";
      return postings.withValues(key, asksForPresence ? [undefined] : values);
    });
}
