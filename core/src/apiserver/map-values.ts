import { putKey } from "../value/update.ts";
import type { List, Mapping, Value } from "../value/value.ts";

/** Returns the mapping itself if `convert` changes nothing. An entry that it turns into `undefined` is left out. */
export function mapEntries(mapping: Mapping, convert: (value: Value, key: string) => Value | undefined): Mapping {
  const result: Record<string, Value> = {};
  let changed = false;
  for (const [key, value] of Object.entries(mapping)) {
    const converted = convert(value, key);
    if (converted !== undefined) putKey(result, key, converted);
    changed ||= converted !== value;
  }
  return changed ? result : mapping;
}

/** Returns the list itself if `convert` changes nothing. */
export function mapItems(list: List, convert: (value: Value) => Value): List {
  const items = list.map(convert);
  return items.every((item, index) => item === list[index]) ? list : items;
}
