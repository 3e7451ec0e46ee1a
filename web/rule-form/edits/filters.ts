import type { RuleEdit } from "#core/findings/index.ts";
import type { Filter, Rule } from "#core/rules/index.ts";
import { isList, type Path, type Value, valueAt } from "#core/value/index.ts";

export type FilterKey = keyof Filter;

/** One of a rule's filters. The position after the last stands for a new one. */
export interface FilterAddress {
  readonly rule: Rule;
  readonly side: "match" | "exclude";
  readonly position: number;
}

// A lone filter or item may be written with or without a list, so each function also takes the file as written.

export function addFilterItem(written: Value, address: FilterAddress, key: FilterKey, item: string): RuleEdit[] {
  const filter = address.rule[address.side][address.position];
  if (!filter) {
    const value = { [key]: key === "hooks" ? item === "true" : [item] };
    const path = sidePath(address);
    return [
      address.position === 0 ? { op: "set", path, value } : { op: "insert", path: [...path, address.position], value },
    ];
  }
  const items = filter[key] ?? [];
  if (items.includes(item)) return [];
  if (key === "hooks") return replaceFilterItem(written, address, key, 0, item);
  return [{ op: "insert", path: [...filterPath(written, address), key, items.length], value: item }];
}

export function replaceFilterItem(
  written: Value,
  address: FilterAddress,
  key: FilterKey,
  index: number,
  item: string,
): RuleEdit[] {
  return [{ op: "set", path: itemPath(written, address, key, index), value: key === "hooks" ? item === "true" : item }];
}

/** An empty list or filter is an error, so whatever the removal would leave empty goes with it. */
export function removeFilterItem(written: Value, address: FilterAddress, key: FilterKey, index: number): RuleEdit[] {
  const filters = address.rule[address.side];
  const filter = filters[address.position] ?? {};
  const [path, deleted] = [filterPath(written, address), itemPath(written, address, key, index)];
  if ((filter[key]?.length ?? 0) > 1) return [{ op: "remove", path: deleted }];
  if (Object.values(filter).filter(Boolean).length > 1) return [{ op: "remove", path: [...path, key], deleted }];
  return [{ op: "remove", path: filters.length > 1 ? path : sidePath(address), deleted }];
}

function itemPath(written: Value, address: FilterAddress, key: FilterKey, index: number): Path {
  const path = [...filterPath(written, address), key];
  return isList(valueAt(written, path)) ? [...path, index] : path;
}

function sidePath({ rule, side }: FilterAddress): Path {
  return [...rule.address.path, side];
}

function filterPath(written: Value, address: FilterAddress): Path {
  const path = sidePath(address);
  return isList(valueAt(written, path)) ? [...path, address.position] : path;
}
