import { diffValues, type ValueDifference } from "../value/diff.ts";
import { memoize } from "../value/memoize.ts";
import type { Path } from "../value/path.ts";
import { child, isMapping, type Value, valueAt } from "../value/value.ts";
import type { Submission } from "./submission.ts";

const POD_METADATA: Path = ["spec", "template", "metadata"];

/** An apply gives a null in these a meaning, so that even a manifest with no change can be refused. */
const NULL_MATTERS: readonly Path[] = [
  ["spec", "selector"],
  [...POD_METADATA, "labels"],
  ["spec", "volumeClaimTemplates"],
];

/**
 * The everyday update of a workload: the input is what is deployed, and below `metadata` only its pods' labels and annotations
 * differ. No default or merge has a say in that, so the checks need not play the apply through.
 * Returns those differences, or undefined for any other update.
 */
export const podMetadataUpdate = memoize(
  ({ group, value, deployed, updatesItself }: Submission): ValueDifference[] | undefined => {
    if (group !== "apps" || !updatesItself || !differsOnlyAlong(deployed, value, 0)) return undefined;
    const differences = diffValues(valueAt(deployed, POD_METADATA), valueAt(value, POD_METADATA));
    if (!differences.every(isTextEntry) || hasSignificantNull(value)) return undefined;
    return differences.map(({ path, before, after }) => ({ path: [...POD_METADATA, ...path], before, after }));
  },
);

export function hasSignificantNull(workload: Value): boolean {
  return NULL_MATTERS.some((path) => holdsNull(valueAt(workload, path)));
}

function differsOnlyAlong(before: Value | undefined, after: Value | undefined, depth: number): boolean {
  const step = POD_METADATA[depth];
  if (step === undefined) return true;
  if (!isMapping(before) || !isMapping(after)) return false;
  const isKept = (key: string): boolean =>
    key === step || (depth === 0 && key === "metadata") || child(before, key) === child(after, key);
  return (
    [before, after].every((each) => Object.keys(each).every(isKept)) &&
    differsOnlyAlong(before[step], after[step], depth + 1)
  );
}

function isTextEntry({ path, before, after }: ValueDifference): boolean {
  const isText = (value: Value | undefined): boolean => value === undefined || typeof value === "string";
  return path.length === 2 && (path[0] === "labels" || path[0] === "annotations") && isText(before) && isText(after);
}

function holdsNull(value: Value | undefined): boolean {
  return value === null || (typeof value === "object" && Object.values(value).some(holdsNull));
}
