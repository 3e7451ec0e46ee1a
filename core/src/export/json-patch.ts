import { formatPointer } from "../patch/pointer.ts";
import { diffValues, type ValueDifference } from "../value/diff.ts";
import { groupBy } from "../value/maps.ts";
import { formatPath, type Path } from "../value/path.ts";
import { type Mapping, textAt, type Value } from "../value/value.ts";

export type PatchOperation =
  | { readonly op: "add" | "replace" | "test"; readonly path: Path; readonly value: Value }
  | { readonly op: "remove"; readonly path: Path };

/** The RFC 6902 operations that turn one value into the other. They test the name of each list item that they count on. */
export function operationsBetween(
  before: Value | undefined,
  after: Value | undefined,
  base: Path = [],
): PatchOperation[] {
  const differences = diffValues(
    before,
    after,
    (each) => isItem(each.path) || each.before == null || each.after == null,
  );
  // A list's removals go from its end, so that none shifts a position that is still to come.
  const groups = groupBy(differences, (each) =>
    isItem(each.path) && each.after === undefined ? formatPath(each.path.slice(0, -1)) : each,
  );
  return [...groups.values()].flatMap((group) => group.toReversed().flatMap((each) => operationsFor(each, base)));
}

const isItem = (path: Path): boolean => typeof path.at(-1) === "number";

function operationsFor({ path: inner, before, after }: ValueDifference, base: Path): PatchOperation[] {
  const path = [...base, ...inner];
  const name = isItem(inner) ? textAt(before, ["name"]) : undefined;
  const tests: PatchOperation[] = name === undefined ? [] : [{ op: "test", path: [...path, "name"], value: name }];
  if (after === undefined) return [...tests, { op: "remove", path }];
  if (before !== undefined && isItem(inner)) return [...tests, ...operationsBetween(before, after, path)];
  return [{ op: before !== undefined && isItem(path) ? "replace" : "add", path, value: after }];
}

/** An operation as a patch file spells it. */
export function toJsonPatchOperation(operation: PatchOperation): Mapping {
  return { ...operation, path: formatPointer(operation.path) };
}
