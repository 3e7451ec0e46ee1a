import type { MatchChange, SelectorChange } from "../../relations/compare.ts";
import { isPseudoLabel } from "../../relations/pseudo-labels.ts";
import { type Change, changeAt, type Outcome } from "../../rules/outcome.ts";
import { groupBy } from "../../value/maps.ts";
import { memoize } from "../../value/memoize.ts";
import { overlaps } from "../../value/path.ts";
import { changesAt } from "../blame.ts";

/** Changed matches that have one cause: a rule's edits to labels, or an edit to the selector. */
export interface CauseGroup {
  readonly matches: readonly [MatchChange, ...MatchChange[]];
  /** The edits to the targets' labels. Empty if the selector changed, or if no rule is behind the difference. */
  readonly changes: readonly Change[];
}

/** Equal selectors share their list of matches, so each list is grouped once. */
export const groupByCause = memoize((matches: readonly MatchChange[], outcomes: readonly Outcome[]): CauseGroup[] => {
  const changeOf = new Map(matches.map((match) => [match, match.byLabel ? labelChange(match, outcomes) : undefined]));
  const groups = groupBy(matches, (match) => (match.byLabel ? changeOf.get(match)?.rule : "selector"));
  return [...groups.values()].map((own) => ({
    matches: own,
    changes: own.flatMap((match) => changeOf.get(match) ?? []),
  }));
});

function labelChange({ after, key = "" }: MatchChange, outcomes: readonly Outcome[]): Change | undefined {
  const outcome = outcomes[after.owner];
  if (!outcome) return undefined;
  if (!isPseudoLabel(key)) return changeAt(outcome, [...after.path, key]);
  return changeAt(outcome, ["metadata", "namespace"]) ?? changeAt(outcome, ["metadata", "name"]);
}

/** The edits to a selector, those to the deciding key by preference. Failing any, a patch changed its reach. */
export function editsToSelector(outcome: Outcome, { selector }: SelectorChange, key: string | undefined): Change[] {
  const changes = changesAt(outcome, [selector.path]);
  const ofKey = changes.filter(({ path }) => path.at(-1) === key);
  if (changes.length > 0) return ofKey.length > 0 ? ofKey : changes;
  const patches = changesAt(outcome, [[]]).filter(({ place }) => !place);
  const nearby = patches.filter(({ path }) => overlaps(path, selector.path.slice(0, -1)));
  return nearby.length > 0 ? nearby : patches;
}
