import type { KindCatalog } from "../kinds/catalog.ts";
import { formatPath, type Path } from "../value/path.ts";
import { putKey } from "../value/update.ts";
import { child, equal, isList, isMapping, type List, type Mapping, type Value } from "../value/value.ts";
import { DELETE_FROM, directiveList, fieldOf, isDirective, RETAIN_KEYS, SET_ORDER, strategyOf } from "./directives.ts";
import { describeDropped } from "./dropped.ts";
import { planList, portClashes } from "./keyed-list.ts";
import { type MergeSchema, mergeSchemaOf, type PatchedObject } from "./merge-schema.ts";
import { attempt, PatchFailure, type PatchNote, type PatchResult } from "./result.ts";
import { shareUnchanged } from "./share-unchanged.ts";

/** The merge's current position. */
interface Cursor {
  readonly path: Path;
  readonly schema: MergeSchema;
  readonly notes: PatchNote[];
}

/** Applies a strategic merge patch as `kubectl patch` does, and says where the result differs on purpose. */
export function strategicMerge(target: PatchedObject, patch: Mapping, catalog: KindCatalog): PatchResult<Mapping> {
  const schema = mergeSchemaOf(target, catalog);
  return attempt((notes) =>
    shareUnchanged(target.value, mergeMapping(target.value, patch, { path: [], schema, notes })),
  );
}

function descend(at: Cursor, step: string | number): Cursor {
  return { ...at, path: [...at.path, step], schema: typeof step === "string" ? at.schema.field(step) : at.schema };
}

function noteDropped(before: Value | undefined, after: Value, at: Cursor, remedy: string): void {
  const dropped = describeDropped(before, after);
  if (!dropped) return;
  const message = `The patch replaces the whole of \`${formatPath(at.path)}\`, which drops ${dropped}.`;
  at.notes.push({ check: "value-lost", path: at.path, message, remedy });
}

function mergeMapping(original: Value | undefined, patch: Mapping, at: Cursor): Mapping {
  const isExplicit = strategyOf(patch, at.path) === "replace";
  const base = isMapping(original) && !isExplicit && !at.schema.replace ? original : {};
  const retained = directiveList(patch, RETAIN_KEYS, at.path);
  const merged: Record<string, Value> = {};
  for (const [key, value] of Object.entries(base)) if (retained?.includes(key) ?? true) putKey(merged, key, value);

  const fields = Object.keys(patch).map(fieldOf);
  for (const key of new Set(fields.filter((field) => !isDirective(field)))) {
    const value = mergeField(child(merged, key), patch, key, at);
    if (value === undefined) delete merged[key];
    else putKey(merged, key, value);
  }

  if (at.schema.replace && !isExplicit) {
    noteDropped(original, merged, at, "Kubernetes never merges this field. Repeat in the patch what should stay.");
  }
  return merged;
}

/** The new value of one key, or undefined if it has none. */
function mergeField(original: Value | undefined, parent: Mapping, key: string, above: Cursor): Value | undefined {
  const at = descend(above, key);
  const patch = child(parent, key);
  if (patch === null) return undefined;
  if (patch === undefined || isList(patch)) {
    const unwanted = directiveList(parent, DELETE_FROM + key, above.path) ?? [];
    const order = directiveList(parent, SET_ORDER + key, above.path);
    const kept = isList(original)
      ? original.filter((item) => !unwanted.some((other) => equal(item, other)))
      : undefined;
    if (patch === undefined && !(kept && at.schema.keys)) return kept ?? original;
    const merged = mergeList(kept, patch ?? [], at, order);
    // Deleting an item from a list that is not there must not leave `[]` behind.
    return !kept && merged.length === 0 && patch?.length ? original : merged;
  }

  if (strategyOf(patch, at.path) === "delete") {
    if (isMapping(original)) {
      const message = `\`$patch: delete\` removes \`${formatPath(at.path)}\`, as in kustomize. \`kubectl patch\` would leave an empty mapping.`;
      at.notes.push({
        check: "differs-from-kubectl",
        path: at.path,
        message,
        remedy: "Write `null` to remove it in both.",
      });
    }
    return undefined;
  }
  if (at.schema.keys) {
    const message = `\`${formatPath(at.path)}\` is a list, but the patch has ${isMapping(patch) ? "a mapping" : "a single value"} there.`;
    throw new PatchFailure(message, "Start each item with `- `.", at.path);
  }
  if (!isMapping(patch)) return patch;
  const merged = mergeMapping(original, patch, at);
  const onlyRemoves = !isMapping(original) && Object.keys(merged).length === 0 && Object.keys(patch).length > 0;
  // Removing a label from an object that has none must not leave `labels: {}` behind.
  return onlyRemoves && at.path.at(-2) === "metadata" ? original : merged;
}

function mergeList(original: List | undefined, patch: List, at: Cursor, order: List | undefined): List {
  const isMarker = (item: Value): boolean =>
    isMapping(item) && Object.keys(item).join() === "$patch" && strategyOf(item, at.path) !== "delete";
  const items = patch.filter((item) => !isMarker(item));
  const isExplicit = patch.some((item) => isMarker(item) && strategyOf(item, at.path) === "replace");
  const { keys } = at.schema;

  if (keys && !isExplicit) {
    if (original && at.schema.builtIn) at.notes.push(...portClashes(original, items, keys, at.path));
    return planList(original ?? [], items, keys, at.path, order).map((entry, index) =>
      entry.patches.reduce<Value>(
        (item, edit) => (isMapping(edit) ? mergeMapping(item, edit, descend(at, index)) : edit),
        entry.original ?? null,
      ),
    );
  }

  if (items.some((item) => strategyOf(item, at.path) === "delete")) {
    throw new PatchFailure(
      `\`$patch: delete\` cannot pick an item of \`${formatPath(at.path)}\`, because that list is replaced whole.`,
      "List the items that should stay, or use a `jsonPatch` with `remove`.",
      at.path,
    );
  }
  // The items of a replaced list are data, nulls included, unless they hold directives that must not reach the output.
  const replacement = items.map((item, index) =>
    isMapping(item) && holdsDirective(item) ? mergeMapping(undefined, item, descend(at, index)) : item,
  );
  if (!isExplicit) {
    const remedy =
      "No key is known for this list's items. Repeat those that should stay, add one with a `jsonPatch`, or, for a custom kind, put its CRD in the input. An item `$patch: replace` says that this is meant.";
    noteDropped(original, replacement, at, remedy);
  }
  return replacement;
}

function holdsDirective(value: Value): boolean {
  if (isList(value)) return value.some(holdsDirective);
  return isMapping(value) && Object.entries(value).some(([key, inner]) => isDirective(key) || holdsDirective(inner));
}
