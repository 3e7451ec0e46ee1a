import { fieldId } from "../../helm/compare/field-ref.ts";
import type { Change, Outcome } from "../../rules/outcome.ts";
import type { Run } from "../../run/run.ts";
import { removeAt, setAt } from "../../value/update.ts";
import type { Mapping } from "../../value/value.ts";
import type { ValuesPlan } from "./plan.ts";
import { partsOf } from "./wanted.ts";

/** What is left to do to one object once the values are in effect: to get from `base` to `outcome.value`. */
export interface RemainingChanges {
  readonly outcome: Outcome;
  /** The object as the values leave it. */
  readonly base: Mapping;
  /** Those of the outcome's changes that the values miss. Never empty. */
  readonly changes: readonly Change[];
}

/** A ConfigMap's text counts as missed as a whole when any edit to the manifests in it is. */
export function remainingChanges(run: Pick<Run, "outcomes">, plan: ValuesPlan): RemainingChanges[] {
  const missed = new Set(plan.unreached.map(fieldId));
  return run.outcomes.flatMap((outcome) => {
    const changes: Change[] = [];
    let base = outcome.manifest.value;
    for (const change of outcome.changes) {
      const parts = partsOf(outcome, change);
      const path = parts.find((part) => part.change === change)?.path ?? change.path;
      if (parts.some((part) => missed.has(fieldId(part)))) changes.push(change);
      else base = change.after === undefined ? removeAt(base, path) : setAt(base, path, change.after);
    }
    return changes.length > 0 ? [{ outcome, base, changes }] : [];
  });
}
