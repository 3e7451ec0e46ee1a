import { code } from "../../findings/words.ts";
import { Refusal } from "../../limits.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { isList, isMapping, type Value, valueAt } from "../../value/value.ts";
import type { Resource } from "./resource.ts";

const TYPES = {
  "a mapping": isMapping,
  "a list": isList,
  text: (value: Value) => typeof value === "string",
};

/** By the field's path, with dots. */
export type FieldTypes = Readonly<Record<string, keyof typeof TYPES>>;

/** A field of the wrong type would be read as absent, and then be written over. Throws a `Refusal`. */
export function requireTypes({ value }: Resource, parent: Path, types: FieldTypes): void {
  for (const [field, type] of Object.entries(types)) {
    const path = [...parent, ...field.split(".")];
    const found = valueAt(value, path) ?? null;
    if (found !== null && !TYPES[type](found)) throw new Refusal(`Its ${code(formatPath(path))} must be ${type}.`);
  }
}
