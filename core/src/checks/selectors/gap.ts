import { isRecreated } from "../../apiserver/apply-plan.ts";
import type { RawFinding } from "../../findings/finding.ts";
import { refOf } from "../../manifest/describe.ts";
import type { MatchChange } from "../../relations/compare.ts";
import type { Outcome } from "../../rules/outcome.ts";
import { memoize } from "../../value/memoize.ts";
import { changesAt } from "../blame.ts";
import type { CheckContext } from "../check.ts";
import { editsToSelector } from "./blame.ts";
import { fixSelector } from "./fixes.ts";
import { describeMatchChange, describeSelected, describeSelector, namedIn } from "./messages.ts";
import { selectorChangesOf } from "./selector-changes.ts";

/** A hook has no pods left over from the release before. */
const running = memoize((matches: readonly MatchChange[], outcomes: readonly Outcome[]) =>
  matches.filter(({ after }) => !isRecreated(outcomes[after.owner]?.value ?? {})),
);

export function* selectorGap(context: CheckContext): Iterable<RawFinding> {
  const { outcomes } = context;
  for (const selectorChange of selectorChangesOf(context).fromDeployed) {
    const owner = outcomes[selectorChange.owner];
    const effect = selectorChange.selector.relation.effects.gap;
    const matches = running(selectorChange.matches.unmatchedUntilRollout, outcomes);
    const [first] = matches;
    if (!owner || !effect || !first) continue;
    const change = editsToSelector(owner, selectorChange, first.key).at(-1);
    yield {
      check: "selector-gap",
      message:
        `${describeSelector(selectorChange, owner.manifest)} loses ${describeSelected(selectorChange, matches, outcomes)} until they are replaced. ` +
        `${describeMatchChange({ ...first, byLabel: false }, change?.rule)} ` +
        `The new pods match, but not those that run now. ${effect}`,
      remedy: "Roll the label out to the pods first, and change the selector in a later release.",
      object: owner.manifest,
      path: change?.path ?? selectorChange.selector.path,
      rule: change?.rule,
      related: namedIn(matches, outcomes).map(refOf),
      fix: fixSelector(changesAt(owner, [selectorChange.selector.path])),
    };
  }
}
