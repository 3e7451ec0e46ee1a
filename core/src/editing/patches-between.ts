import { operationsBetween, toJsonPatchOperation } from "../export/json-patch.ts";
import type { KindCatalog } from "../kinds/catalog.ts";
import { isDirective, SET_ORDER } from "../patch/directives.ts";
import { describeDropped } from "../patch/dropped.ts";
import { identityOf, planList } from "../patch/keyed-list.ts";
import { type MergeKey, type MergeSchema, mergeSchemaOf, type PatchedObject } from "../patch/merge-schema.ts";
import { strategicMerge } from "../patch/strategic.ts";
import { toJson } from "../value/json.ts";
import { child, equal, isList, isMapping, type List, type Mapping, type Value } from "../value/value.ts";

/** A list this much longer than the operations on it is still easier to read whole. */
const LIST_SLACK = 300;

/** Whether a value holds something that must not be repeated in a rule. */
type IsHidden = (value: Value) => boolean;

/** A rule's `patch` for what a merge can say, and its `jsonPatch` for the rest, such as a `null` or one item of a long list. */
export function patchesBetween(
  object: PatchedObject,
  wanted: Mapping,
  catalog: KindCatalog,
  isHidden: IsHidden,
): Mapping {
  const patch = mappingPatch(object.value, wanted, mergeSchemaOf(object, catalog), isHidden);
  const merged = Object.keys(patch).length > 0 ? strategicMerge(object, patch, catalog) : undefined;
  const rest = operationsBetween(merged?.ok ? merged.value : object.value, wanted);
  return { ...(merged?.ok && { patch }), ...(rest.length > 0 && { jsonPatch: rest.map(toJsonPatchOperation) }) };
}

function mappingPatch(before: Mapping, after: Mapping, schema: MergeSchema, isHidden: IsHidden): Mapping {
  const entries = Object.keys({ ...after, ...before }).flatMap((key): [string, Value][] => {
    const [old, now, inner] = [child(before, key), child(after, key), schema.field(key)];
    if (equal(old, now) || now === null || isDirective(key)) return [];
    if (now === undefined) return [[key, null]];
    if (isList(now)) {
      const entries = listPatch(key, isList(old) ? old : [], now, inner, isHidden);
      const steps = operationsBetween(old, now);
      // A merge replaces a list that has no keys, which would undo later changes to the rest of its items.
      if (!inner.keys && steps.some(({ op, path }) => op !== "test" && path.length > 1)) return [];
      const operations = steps.map(toJsonPatchOperation);
      const items = entries.map(([, value]) => value);
      return isHidden(items) || toJson(items).length > toJson(operations).length + LIST_SLACK ? [] : entries;
    }
    if (inner.keys) return [];
    if (!isMapping(now)) return [[key, now]];
    if (inner.replace) return [[key, { $patch: "replace", ...now }]];
    const patch = mappingPatch(isMapping(old) ? old : {}, now, inner, isHidden);
    return isMapping(old) && Object.keys(patch).length === 0 ? [] : [[key, patch]];
  });
  return Object.fromEntries(entries);
}

function listPatch(key: string, before: List, after: List, schema: MergeSchema, isHidden: IsHidden): [string, Value][] {
  const { keys } = schema;
  if (!keys?.length || !areDistinct(before, keys) || !areDistinct(after, keys)) {
    const needsMarker = keys ? before.length > 0 : describeDropped(before, after) !== undefined;
    return [[key, needsMarker ? [...after, { $patch: "replace" }] : after]];
  }
  const idOf = (item: Value): string => identityOf(item, keys);
  const keysOf = (item: Value): Mapping =>
    Object.fromEntries(Object.entries(item ?? {}).filter(([name]) => keys.some((each) => each.name === name)));
  const [old, ids] = [new Map(before.map((item) => [idOf(item), item])), after.map(idOf)];
  const isChanged = (item: Value): boolean => !equal(old.get(idOf(item)), item);
  const items = [
    ...after.filter(isChanged).flatMap((item) => {
      const earlier = old.get(idOf(item));
      if (!earlier) return [item];
      const patch = mappingPatch(earlier as Mapping, item as Mapping, schema, isHidden);
      return Object.keys(patch).length > 0 ? [{ ...keysOf(item), ...patch }] : [];
    }),
    ...before.filter((item) => !ids.includes(idOf(item))).map((item) => ({ ...keysOf(item), $patch: "delete" })),
  ];
  const isInOrder = (order?: List): boolean =>
    equal(
      planList(before, items, keys, [], order).map(({ identity }) => identity),
      ids,
    );
  const entries: [string, Value][] = items.length > 0 ? [[key, items]] : [];
  if (isInOrder()) return entries;
  // A merge puts new items first. Naming the item before each is mostly enough to keep them where they were typed.
  const near = after.filter((item, index) => isChanged(item) || isChanged(after[index + 1] ?? item));
  return [...entries, [SET_ORDER + key, (isInOrder(near) ? near : after).map(keysOf)]];
}

function areDistinct(items: List, keys: readonly MergeKey[]): boolean {
  const hasKeys = (item: Value): boolean =>
    isMapping(item) && keys.every(({ name, fallback }) => (child(item, name) ?? fallback) !== undefined);
  return items.every(hasKeys) && new Set(items.map((item) => identityOf(item, keys))).size === items.length;
}
