import type { Drift, Flip } from "../../relations/compare.ts";
import { isTrait } from "../../relations/traits.ts";
import type { Rule } from "../../rules/model.ts";
import { type Change, changeAt, type Outcome } from "../../rules/outcome.ts";
import { overlaps } from "../../value/path.ts";
import { remember } from "../../value/remember.ts";
import { changesAt } from "../cause.ts";

/** Flips that have one cause: a rule's edits to labels, or an edit to the selector. */
export interface Group {
  readonly flips: readonly [Flip, ...Flip[]];
  /** The edits to the targets' labels. Empty if the selector changed, or if no rule is behind the difference. */
  readonly changes: readonly Change[];
}

/** Equal selectors share their list of flips, so each list is grouped once. */
export const groupByCause = remember((flips: readonly Flip[], outcomes: readonly Outcome[]): Group[] => {
  const groups = new Map<Rule | "selector" | undefined, { flips: [Flip, ...Flip[]]; changes: Change[] }>();
  for (const flip of flips) {
    const change = flip.byLabel ? labelChange(flip, outcomes) : undefined;
    const cause = flip.byLabel ? change?.rule : "selector";
    const group = groups.get(cause);
    if (group) group.flips.push(flip);
    else groups.set(cause, { flips: [flip], changes: [] });
    if (change) groups.get(cause)?.changes.push(change);
  }
  return [...groups.values()];
});

function labelChange({ after, key = "" }: Flip, outcomes: readonly Outcome[]): Change | undefined {
  const outcome = outcomes[after.owner];
  if (!outcome) return undefined;
  if (!isTrait(key)) return changeAt(outcome, [...after.path, key]);
  return changeAt(outcome, ["metadata", "namespace"]) ?? changeAt(outcome, ["metadata", "name"]);
}

/** The edits to a selector, those to the deciding key by preference. Failing any, a patch changed its reach. */
export function selectorChanges(outcome: Outcome, { selection }: Drift, key: string | undefined): Change[] {
  const changes = changesAt(outcome, [selection.path]);
  const ofKey = changes.filter(({ path }) => path.at(-1) === key);
  if (changes.length > 0) return ofKey.length > 0 ? ofKey : changes;
  const patches = changesAt(outcome, [[]]).filter(({ place }) => !place);
  const nearby = patches.filter(({ path }) => overlaps(path, selection.path.slice(0, -1)));
  return nearby.length > 0 ? nearby : patches;
}
