import { code, enumerate } from "../../findings/words.ts";
import { describeObject } from "../../manifest/describe.ts";
import type { Manifest } from "../../manifest/model.ts";
import { labelText } from "../../match/selector.ts";
import type { Drift, Flip } from "../../relations/compare.ts";
import { isTrait } from "../../relations/traits.ts";
import type { Rule } from "../../rules/model.ts";
import type { Outcome } from "../../rules/outcome.ts";

const MOST_NAMED = 3;

/** The objects that a message names. It only counts the rest. */
export function namedIn(flips: readonly Flip[], outcomes: readonly Outcome[]): Manifest[] {
  return [...new Set(flips.slice(0, MOST_NAMED).flatMap(({ after }) => outcomes[after.owner]?.manifest ?? []))];
}

/** Such as "Service web", or "A peer of NetworkPolicy web". */
export function describeSelector({ selection }: Drift, owner: Manifest): string {
  return [selection.relation.part, describeObject(owner)].filter(Boolean).join(" ");
}

/** Such as "the pods of Deployment web and Job setup". */
export function describeTargets({ owner }: Drift, flips: readonly Flip[], outcomes: readonly Outcome[]): string {
  const arePods = flips.slice(0, MOST_NAMED).every(({ after }) => after.isTemplate);
  if (arePods && flips.every(({ after }) => after.owner === owner)) return "its own pods";
  const list = enumerate(namedIn(flips, outcomes).map(describeObject), MOST_NAMED, flips.length);
  return arePods ? `the pods of ${list}` : list;
}

/** The cause, as a sentence. With no rule to blame, the input differs from the deployed state. */
export function describeFlip({ before, after, key, byLabel }: Flip, rule: Rule | undefined): string {
  const subject = rule ? `Rule “${rule.name}”` : "Against the deployed state, the input";
  if (key === undefined || isTrait(key)) {
    return `${subject} ${byLabel ? "moves or renames what was selected" : "changes what the selector reaches"}.`;
  }
  if (!byLabel) return `${subject} changes what the selector asks of ${code(key)}.`;
  const old = labelText(before.labels, key);
  const now = labelText(after.labels, key);
  if (old === undefined) return `${subject} adds the label ${code(`${key}=${now}`)}.`;
  if (now === undefined) return `${subject} removes the label ${code(key)}.`;
  return `${subject} changes the label ${code(key)} from ${code(old)} to ${code(now)}.`;
}
