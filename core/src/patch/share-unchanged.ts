import { toJson } from "../value/json.ts";
import { groupBy } from "../value/maps.ts";
import { child, equal, isList, isMapping, type List, type Mapping, textAt, type Value } from "../value/value.ts";

/**
 * A value equal to `after` that is made of the parts of `before` wherever they are equal. What a patch merely repeats
 * then counts as untouched, and keeps its text.
 */
export function shareUnchanged(before: Value | undefined, after: Mapping): Mapping;
export function shareUnchanged(before: Value | undefined, after: Value): Value;
export function shareUnchanged(before: Value | undefined, after: Value): Value {
  if (before === undefined || before === after) return after;
  if (isList(before) && isList(after)) return reuseItems(before, after);
  if (!isMapping(before) || !isMapping(after)) return after;
  const entries = Object.entries(after).map(
    ([key, value]) => [key, shareUnchanged(child(before, key), value)] as const,
  );
  const isSame =
    entries.length === Object.keys(before).length && entries.every(([key, value]) => value === child(before, key));
  return isSame ? before : Object.fromEntries(entries);
}

function reuseItems(before: List, after: List): List {
  const own = new Set(before);
  const byContent = new Map(before.map((item) => [toJson(item), item]));
  const byName = groupBy(before, (item) => textAt(item, ["name"]));
  const items = after.map((item, index) => {
    if (own.has(item)) return item;
    if (equal(before[index], item)) return before[index] ?? null;
    const name = textAt(item, ["name"]);
    const sameName = name === undefined ? undefined : byName.get(name)?.[0];
    return shareUnchanged(byContent.get(toJson(item)) ?? sameName ?? before[index], item);
  });
  return items.length === before.length && items.every((item, index) => item === before[index]) ? before : items;
}
