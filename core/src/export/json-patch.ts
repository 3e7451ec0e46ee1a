import { formatPointer } from "../patch/pointer.ts";
import { alignLists } from "../value/align.ts";
import type { Path } from "../value/path.ts";
import { child, equal, isList, isMapping, type List, type Mapping, type Value } from "../value/value.ts";

export type PatchOperation =
  | { readonly op: "add" | "replace" | "test"; readonly path: Path; readonly value: Value }
  | { readonly op: "remove"; readonly path: Path };

/** The RFC 6902 operations that turn one value into the other. They test the name of each list item that they count on. */
export function operationsBetween(
  before: Value | undefined,
  after: Value | undefined,
  path: Path = [],
): PatchOperation[] {
  if (equal(before, after)) return [];
  if (after === undefined) return [{ op: "remove", path }];
  if (isList(before) && isList(after)) return listOperations(before, after, path);
  if (!isMapping(before) || !isMapping(after)) {
    return [{ op: typeof path.at(-1) === "number" ? "replace" : "add", path, value: after }];
  }
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].flatMap((key) => operationsBetween(child(before, key), child(after, key), [...path, key]));
}

function testName(item: Value | undefined, path: Path): PatchOperation[] {
  const name = child(item, "name");
  return typeof name === "string" ? [{ op: "test", path: [...path, "name"], value: name }] : [];
}

function listOperations(before: List, after: List, path: Path): PatchOperation[] {
  const origins = alignLists(before, after);
  const kept = new Set(origins);
  // From the end, so that a removal shifts no position that is still to come.
  const removals = [...before.entries()]
    .filter(([index]) => !kept.has(index))
    .toReversed()
    .flatMap(([index, item]): PatchOperation[] => [
      ...testName(item, [...path, index]),
      { op: "remove", path: [...path, index] },
    ]);
  const rest = after.flatMap((item, index): PatchOperation[] => {
    const origin = origins[index];
    if (origin === undefined) return [{ op: "add", path: [...path, index], value: item }];
    const edits = operationsBetween(before[origin], item, [...path, index]);
    return edits.length > 0 ? [...testName(before[origin], [...path, index]), ...edits] : [];
  });
  return [...removals, ...rest];
}

/** An operation as a patch file spells it. */
export function toJsonPatchOperation(operation: PatchOperation): Mapping {
  return { ...operation, path: formatPointer(operation.path) };
}
