import type { Fix, Observation } from "../../findings/finding.ts";
import { refOf } from "../../manifest/describe.ts";
import type { Drift } from "../../relations/compare.ts";
import { isTrait } from "../../relations/traits.ts";
import type { Outcome } from "../../rules/outcome.ts";
import { formatPath } from "../../value/path.ts";
import { remember } from "../../value/remember.ts";
import { rulesBehind } from "../cause.ts";
import type { CheckContext } from "../check.ts";
import { excludeObject } from "../fixes.ts";
import { type Group, groupByCause, selectorChanges } from "./blame.ts";
import { driftsOf } from "./drifts.ts";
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

/** The finding stands where the change is: on the first target's label, or on the selector. */
function observe({ drift, owner, group, direction, effect }: Case, outcomes: readonly Outcome[]): Observation {
  const [first] = group.flips;
  const targets = namedIn(group.flips, outcomes);
  const change = first.byLabel ? group.changes[0] : selectorChanges(owner, drift, first.key).at(-1);
  const object = (first.byLabel && targets[0]) || owner.manifest;
  const labelPath = first.key === undefined || isTrait(first.key) ? ["metadata"] : [...first.after.path, first.key];
  const { verb, remedy } = WORDS[direction];
  return {
    check: `selector-${direction}`,
    message:
      `${describeSelector(drift, owner.manifest)} ${verb} ${describeTargets(group.flips, outcomes)}. ` +
      `${describeFlip(first, change?.rule)} ${effect}`,
    remedy: first.byLabel ? remedy : "If that is not meant, leave the selector as it was.",
    object,
    path: change?.path ?? (first.byLabel ? labelPath : drift.selection.path),
    rule: change?.rule,
    related: [...new Set([owner.manifest, ...targets])].filter((other) => other !== object).map(refOf),
    fix: fixFor(group, outcomes),
  };
}

const fixFor = remember((group: Group, outcomes: readonly Outcome[]): Fix | undefined => {
  if (group.changes.length === 0) return undefined;
  const manifests = [...new Set(group.flips.flatMap(({ after }) => outcomes[after.owner]?.manifest ?? []))];
  const [manifest] = manifests;
  const excludable = manifest && manifests.length === 1;
  return keepExisting(group) ?? (excludable ? excludeObject(rulesBehind(group.changes), manifest) : undefined);
});

/** Where one `set` overwrote what every target had, `default` keeps all the selectors working. */
function keepExisting({ changes }: Group): Fix | undefined {
  const [first] = changes;
  const key = first?.path.at(-1);
  const operation = first?.rule.labels.find((each) => each.key === key);
  const overwrites = changes.every(
    (change) =>
      change.place && change.before !== undefined && change.path.at(-1) === key && change.overrode.length === 0,
  );
  if (!first || operation?.op !== "set" || !overwrites) return undefined;
  const { file, path } = first.rule.address;
  return {
    title: `Set ${operation.key} only where it is absent`,
    file,
    edits: [{ op: "set", path: [...path, "labels", operation.key], value: { default: operation.value } }],
  };
}
