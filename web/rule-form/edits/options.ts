import type { CheckName, RuleEdit } from "#core/findings/index.ts";
import type { CustomPlace, PlaceName } from "#core/kinds/index.ts";
import { Refusal } from "#core/limits.ts";
import type { Rule } from "#core/rules/index.ts";
import { isList, type Path, type Value, valueAt } from "#core/value/index.ts";

export function togglePlace(written: Value, rule: Rule, place: PlaceName): RuleEdit[] {
  if (rule.places.every((other) => other === place)) {
    throw new Refusal("A rule needs one place. Switch another on first.");
  }
  return toggleItem(written, [...rule.address.path, "places"], rule.places, place);
}

export function toggleAccept(written: Value, rule: Rule, check: CheckName): RuleEdit[] {
  return toggleItem(written, [...rule.address.path, "accept"], rule.accept, check);
}

export function setEmbedded(rule: Rule, embedded: boolean): RuleEdit[] {
  const path = [...rule.address.path, "embedded"];
  if (embedded === rule.embedded) return [];
  return [{ op: embedded ? "set" : "reset", path, value: embedded }];
}

export function writeCustomPlace(saved: CustomPlace | undefined, index: number, fields: CustomPlace): RuleEdit[] {
  const entry = { kind: fields.kind.trim(), path: fields.path.trim(), place: fields.place };
  if (entry.kind === "") throw new Refusal("Enter a kind.");
  if (entry.path === "") throw new Refusal("Enter the path of the mapping that holds labels and annotations.");
  if (!saved) return [{ op: "insert", path: ["customPlaces", index], value: entry }];
  return (["kind", "path", "place"] as const)
    .filter((key) => entry[key] !== saved[key])
    .map((key) => ({ op: "set", path: ["customPlaces", index, key], value: entry[key] }));
}

/** Removes an item or a key from a collection of `length`, and the collection with its last one. */
export function removeItem(list: Path, length: number, index: number | string): RuleEdit[] {
  const deleted = [...list, index];
  return [{ op: "remove", path: length > 1 ? deleted : list, deleted }];
}

function toggleItem(written: Value, path: Path, items: readonly string[], item: string): RuleEdit[] {
  const index = items.indexOf(item);
  if (index >= 0) return removeItem(path, items.length, index);
  if (isList(valueAt(written, path))) return [{ op: "insert", path: [...path, items.length], value: item }];
  return [{ op: "set", path, value: [...items, item] }];
}
