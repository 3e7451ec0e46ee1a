import type { Observation } from "../../findings/finding.ts";
import { refOf } from "../../manifest/describe.ts";
import type { Drift } from "../../relations/compare.ts";
import type { Outcome } from "../../rules/outcome.ts";
import { formatPath } from "../../value/path.ts";
import type { CheckContext } from "../check.ts";
import { type Group, groupByCause, selectorChanges } from "./blame.ts";
import { driftsOf } from "./drifts.ts";
import { fixLabels } from "./fixes.ts";
import { describeFlip, describeSelector, describeTargets, namedIn } from "./wording.ts";

type Direction = "lost" | "gained";

const WORDS = {
  lost: {
    verb: "no longer matches",
    remedy: "Keep the label that the selector needs, or change the selector with it.",
  },
  gained: { verb: "now also matches", remedy: "If that is not meant, use another label or narrow the rule." },
};

export const selectorLost = (context: CheckContext): Iterable<Observation> => reportFlips(context, "lost");
export const selectorGained = (context: CheckContext): Iterable<Observation> => reportFlips(context, "gained");

function* reportFlips(context: CheckContext, direction: Direction): Iterable<Observation> {
  const { fromInput, fromDeployed } = driftsOf(context);
  // Both comparisons may see the same flip, and so may several terms of one affinity or rules of one policy.
  const seen = new Set<string>();
  for (const drift of new Set([...fromInput, ...fromDeployed])) {
    const owner = context.outcomes[drift.owner];
    const { effects, part } = drift.selection.relation;
    const effect = (direction === "lost" && drift.flips.emptied && effects.emptied) || effects[direction];
    if (!owner || !effect) continue;
    for (const group of groupByCause(drift.flips[direction], context.outcomes)) {
      const [{ after, key }] = group.flips;
      const identity = JSON.stringify([drift.owner, part, after.owner, formatPath(after.path), key]);
      if (seen.has(identity)) continue;
      seen.add(identity);
      yield observe({ drift, owner, group, direction, effect }, context.outcomes);
    }
  }
}

interface Case {
  readonly drift: Drift;
  readonly owner: Outcome;
  readonly group: Group;
  readonly direction: Direction;
  readonly effect: string;
}

function observe({ drift, owner, group, direction, effect }: Case, outcomes: readonly Outcome[]): Observation {
  const [first] = group.flips;
  const change = first.byLabel ? group.changes[0] : selectorChanges(owner, drift, first.key).at(-1);
  const { verb, remedy } = WORDS[direction];
  return {
    check: `selector-${direction}`,
    message:
      `${describeSelector(drift, owner.manifest)} ${verb} ${describeTargets(drift, group.flips, outcomes)}. ` +
      `${describeFlip(first, change?.rule)} ${effect}`,
    remedy: first.byLabel ? remedy : "If that is not meant, leave the selector as it was.",
    object: owner.manifest,
    path: (first.byLabel ? undefined : change?.path) ?? drift.selection.path,
    rule: change?.rule,
    related: namedIn(group.flips, outcomes)
      .filter((other) => other !== owner.manifest)
      .map(refOf),
    fix: fixLabels(group, outcomes),
  };
}
