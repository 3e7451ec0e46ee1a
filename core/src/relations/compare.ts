import { labelText, matchesSelector, type Selector, satisfies } from "../match/selector.ts";
import { getOrCreate } from "../value/maps.ts";
import { type ConditionalLoss, conditionalLossFinder } from "./conditional-matches.ts";
import { type CandidateLists, cheaper, costOf, indexByLabels, LabelIndex, matchesAny } from "./label-index.ts";
import { type BeforeAndAfter, pairSelectables, pairSelectors } from "./pairing.ts";
import type { ResolvedSelector } from "./resolved-selectors.ts";
import type { Selectable } from "./selectables.ts";
import { allSelectables, type SelectorGraph } from "./selector-graph.ts";

/** A target that a selector starts or stops matching. */
export interface MatchChange extends BeforeAndAfter<Selectable> {
  /** The label or pseudo label that decides it. Undefined if the selector came or went as a whole. */
  readonly key: string | undefined;
  /** Whether the target's label changed. If not, the selector did. */
  readonly byLabel: boolean;
}

/** Equal selectors share one of these, and its arrays. Matches are in the order of the input. */
export interface MatchChanges {
  readonly lost: readonly MatchChange[];
  readonly gained: readonly MatchChange[];
  /** Pods that are selected before and after, but that the new selector misses as they are now. */
  readonly unmatchedUntilRollout: readonly MatchChange[];
  readonly conditionallyLost: readonly ConditionalLoss<MatchChange>[];
  /** Whether it still matches something that passes a test. */
  stillMatches(test: (target: Selectable) => boolean): boolean;
}

export interface SelectorChange {
  readonly owner: number;
  readonly selector: ResolvedSelector;
  readonly matches: MatchChanges;
}

const NO_CHANGES: MatchChanges = {
  lost: [],
  gained: [],
  unmatchedUntilRollout: [],
  conditionallyLost: [],
  stillMatches: () => true,
};

/** Every selector that matches differently in the second graph. What is in only one graph is left out. */
export function* compareGraphs(before: SelectorGraph, after: SelectorGraph): Iterable<SelectorChange> {
  const changesOf = createComparer(pairSelectables(before, after), allSelectables(after));
  const known = new Map<string, Map<string, MatchChanges>>();
  for (let owner = 0; owner < after.size; owner++) {
    for (const pair of pairSelectors(before.selectorsOf(owner), after.selectorsOf(owner))) {
      if (Object.keys(pair.after.relation.effects).length === 0) continue;
      const successors = getOrCreate(known, pair.before.signature, () => new Map());
      const matches = getOrCreate(successors, pair.after.signature, () => changesOf(pair));
      if (matches !== NO_CHANGES) yield { owner, selector: pair.after, matches };
    }
  }
}

function createComparer(
  targets: readonly BeforeAndAfter<Selectable>[],
  remaining: readonly Selectable[],
): (selector: BeforeAndAfter<ResolvedSelector>) => MatchChanges {
  const searchBefore = indexByLabels(targets, ({ before }) => before.labels);
  const searchAfter = indexByLabels(targets, ({ after }) => after.labels);
  const searchRemaining = indexByLabels(remaining, ({ labels }) => labels);
  const searchRelabelled = indexByChanges(targets);
  const findConditional = conditionalLossFinder(searchBefore, searchRelabelled, (target, selector) =>
    explain(target, selector, target.after),
  );

  return ({ before: { alternatives: old, signature }, after }) => {
    const now = after.alternatives;
    const relabelled = signature === after.signature ? searchRelabelled(now) : undefined;
    if (relabelled && costOf(relabelled) === 0) return NO_CHANGES;
    const matching = [...searchBefore(old), ...searchAfter(now)];
    const candidates = [...new Set((relabelled ? cheaper(relabelled, matching) : matching).flat())];

    const lost: MatchChange[] = [];
    const gained: MatchChange[] = [];
    const unmatchedUntilRollout: MatchChange[] = [];
    for (const target of candidates.sort((a, b) => a.after.owner - b.after.owner)) {
      const matched = old.findIndex((selector) => matchesSelector(selector, target.before.labels));
      const matches = now.findIndex((selector) => matchesSelector(selector, target.after.labels));
      if (matched >= 0 && matches < 0) lost.push(explain(target, now[matched] ?? now[0], target.after));
      else if (target.after.isGuess) continue;
      else if (matched < 0 && matches >= 0) gained.push(explain(target, old[matches] ?? old[0], target.before));
      else if (matches >= 0 && target.after.role === "pods" && !matchesAny(now, target.before.labels)) {
        unmatchedUntilRollout.push(explain(target, now[matches], target.before));
      }
    }
    const conditionallyLost = findConditional({ before: old, after: now });
    if (lost.length + gained.length + unmatchedUntilRollout.length + conditionallyLost.length === 0) return NO_CHANGES;
    const stillMatches: MatchChanges["stillMatches"] = (test) =>
      searchRemaining(now).some((list) => list.some((target) => matchesAny(now, target.labels) && test(target)));
    return { lost, gained, unmatchedUntilRollout, conditionallyLost, stillMatches };
  };
}

/** Finds the key for which a selector misses one side of a target, by preference one whose label changed. */
function explain(target: BeforeAndAfter<Selectable>, selector: Selector | undefined, missed: Selectable): MatchChange {
  const unmet = (selector ?? []).filter((each) => !satisfies(each, labelText(missed.labels, each.key)));
  const relabelled = unmet.find(
    ({ key }) => labelText(target.before.labels, key) !== labelText(target.after.labels, key),
  );
  return { ...target, key: (relabelled ?? unmet[0])?.key, byLabel: relabelled !== undefined };
}

/** A selector that stays the same can only gain or lose a target that takes on or gives up a value that it names. */
function indexByChanges(
  targets: readonly BeforeAndAfter<Selectable>[],
): (alternatives: readonly Selector[]) => CandidateLists<BeforeAndAfter<Selectable>> {
  const index = new LabelIndex<BeforeAndAfter<Selectable>>();
  for (const target of targets) {
    const { before, after } = target;
    if (before.labels === after.labels) continue;
    for (const key of new Set([...Object.keys(before.labels), ...Object.keys(after.labels)])) {
      const values = [labelText(before.labels, key), labelText(after.labels, key)];
      if (values[0] !== values[1]) for (const value of values) index.add(key, value, target);
    }
  }
  return (alternatives) =>
    alternatives.flat().flatMap(({ key, operator, values }) => {
      const asksForPresence = operator === "Exists" || operator === "DoesNotExist";
      return index.withValues(key, asksForPresence ? [undefined] : values);
    });
}
