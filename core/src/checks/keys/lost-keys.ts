import { previouslySent } from "../../apiserver/apply.ts";
import { labelText } from "../../match/selector.ts";
import { metadataMaps } from "../../rules/filter.ts";
import type { MetadataField } from "../../rules/model.ts";
import { type Change, changeAt, type Outcome } from "../../rules/outcome.ts";
import { memoize } from "../../value/memoize.ts";
import type { Path } from "../../value/path.ts";
import { type Mapping, mappingAt } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";
import { submissionsOf } from "../submissions.ts";

/** A label or annotation that one map loses, or that gets another value. */
export interface LostKey {
  readonly outcome: Outcome;
  /** Undefined where no rule does it, and the input itself differs from the deployed state. */
  readonly change: Change | undefined;
  readonly field: MetadataField;
  readonly key: string;
  readonly before: string;
  readonly isRemoved: boolean;
  readonly map: Path;
  readonly isOfPods: boolean;
}

export const lostKeysOf = memoize((context: CheckContext): LostKey[] => {
  const submissions = context.against ? submissionsOf(context) : [];
  return context.outcomes.flatMap((outcome) => {
    const submission = submissions[outcome.manifest.index]?.submission;
    const deployed = submission && previouslySent(submission);
    const mayLose = deployed || outcome.changes.some(({ before }) => before !== undefined);
    return mayLose ? lostKeysIn(outcome, deployed, context) : [];
  });
});

function lostKeysIn(outcome: Outcome, deployed: Mapping | undefined, { catalog }: CheckContext): LostKey[] {
  const { manifest, value } = outcome;
  return metadataMaps(catalog.placesOf(manifest)).flatMap(({ place, field, path: map }) => {
    const [old, input, now] = [deployed, manifest.value, value].map((object) => mappingAt(object, map));
    return Object.keys({ ...old, ...input }).flatMap((key): LostKey | [] => {
      const [before, after] = [labelText(old, key) ?? labelText(input, key), labelText(now, key)];
      if (before === undefined || before === after) return [];
      const change = labelText(input, key) === after ? undefined : changeAt(outcome, [...map, key]);
      return {
        outcome,
        change,
        field,
        key,
        before,
        isRemoved: after === undefined,
        map,
        isOfPods: place.name === "pods",
      };
    });
  });
}
