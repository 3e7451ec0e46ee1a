import type { Observation } from "../../findings/finding.ts";
import { refOf } from "../../manifest/describe.ts";
import type { Flip } from "../../relations/compare.ts";
import type { Outcome } from "../../rules/outcome.ts";
import { isMadeAnew } from "../../server/delivery.ts";
import { remember } from "../../value/remember.ts";
import { changesAt } from "../cause.ts";
import type { CheckContext } from "../check.ts";
import { selectorChanges } from "./blame.ts";
import { driftsOf } from "./drifts.ts";
import { fixSelector } from "./fixes.ts";
import { describeFlip, describeSelector, describeTargets, namedIn } from "./wording.ts";

/** A hook has no pods left over from the release before. */
const running = remember((flips: readonly Flip[], outcomes: readonly Outcome[]) =>
  flips.filter(({ after }) => !isMadeAnew(outcomes[after.owner]?.value ?? {})),
);

export function* selectorGap(context: CheckContext): Iterable<Observation> {
  const { outcomes } = context;
  for (const drift of driftsOf(context).fromDeployed) {
    const owner = outcomes[drift.owner];
    const effect = drift.selection.relation.effects.gap;
    const flips = running(drift.flips.lagging, outcomes);
    const [first] = flips;
    if (!owner || !effect || !first) continue;
    const change = selectorChanges(owner, drift, first.key).at(-1);
    yield {
      check: "selector-gap",
      message:
        `${describeSelector(drift, owner.manifest)} loses ${describeTargets(drift, flips, outcomes)} until they are replaced. ` +
        `${describeFlip({ ...first, byLabel: false }, change?.rule)} ` +
        `The new pods match, but not those that run now. ${effect}`,
      remedy: "Roll the label out to the pods first, and change the selector in a later release.",
      object: owner.manifest,
      path: change?.path ?? drift.selection.path,
      rule: change?.rule,
      related: namedIn(flips, outcomes).map(refOf),
      fix: fixSelector(changesAt(owner, [drift.selection.path])),
    };
  }
}
