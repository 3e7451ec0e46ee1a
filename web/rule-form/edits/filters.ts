import type { RuleEdit } from "#core/findings/finding.ts";
import type { Filter, Rule } from "#core/rules/model.ts";
import type { Path } from "#core/value/path.ts";
import { isList, type Value, valueAt } from "#core/value/value.ts";

export type FilterKey = keyof Filter;

/** One of a rule's filters. The position after the last stands for a new one. */
export interface FilterSlot {
  readonly rule: Rule;
  readonly side: "match" | "exclude";
  readonly position: number;
}

// A lone filter or item may be written with or without a list, so each function also takes the file as written.

export function addFilterItem(written: Value, slot: FilterSlot, key: FilterKey, item: string): RuleEdit[] {
  const filter = slot.rule[slot.side][slot.position];
  if (!filter) {
    const value = { [key]: [item] };
    const path = sidePath(slot);
    return [slot.position === 0 ? { op: "set", path, value } : { op: "insert", path: [...path, slot.position], value }];
  }
  const items = filter[key] ?? [];
  if (items.includes(item)) return [];
  return [{ op: "insert", path: [...filterPath(written, slot), key, items.length], value: item }];
}

export function replaceFilterItem(
  written: Value,
  slot: FilterSlot,
  key: FilterKey,
  index: number,
  item: string,
): RuleEdit[] {
  const path = [...filterPath(written, slot), key];
  return [{ op: "set", path: isList(valueAt(written, path)) ? [...path, index] : path, value: item }];
}

/** An empty list or filter is an error, so whatever the removal would leave empty goes with it. */
export function removeFilterItem(written: Value, slot: FilterSlot, key: FilterKey, index: number): RuleEdit[] {
  const filters = slot.rule[slot.side];
  const filter = filters[slot.position] ?? {};
  const path = filterPath(written, slot);
  if ((filter[key]?.length ?? 0) > 1) return [{ op: "remove", path: [...path, key, index] }];
  if (Object.values(filter).filter(Boolean).length > 1) return [{ op: "remove", path: [...path, key] }];
  return [{ op: "remove", path: filters.length > 1 ? path : sidePath(slot) }];
}

function sidePath({ rule, side }: FilterSlot): Path {
  return [...rule.address.path, side];
}

function filterPath(written: Value, slot: FilterSlot): Path {
  const path = sidePath(slot);
  return isList(valueAt(written, path)) ? [...path, slot.position] : path;
}
