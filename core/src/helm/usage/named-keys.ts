import { child, isList, isMapping, type Mapping, valueAt } from "../../value/value.ts";
import type { ValuesKey } from "../values-file.ts";

const METADATA_NAME = /[lL]abels(?![a-z])|[aA]nnotation(s(?![a-z])|$)/;

/** Keys that take part of an object, and the path of the metadata in that part. */
const PARENT_KEYS: readonly (readonly [RegExp, ValuesKey])[] = [
  [/metadata$|[a-z]Meta$/i, []],
  [/^(merge|overrides?|podTemplate|template)$/, ["metadata"]],
];

/** Whether a key's name promises labels or annotations. */
export function isMetadataName(name: string | number | undefined): boolean {
  return typeof name === "string" && METADATA_NAME.test(name) && name !== "matchLabels";
}

/** The maps that a key's name promises, as far as the values leave room for them. */
export function mapsNamedBy(
  key: ValuesKey,
  values: Mapping,
  isDeclared = valueAt(values, key) !== undefined,
): ValuesKey[] {
  const name = key.at(-1);
  if (isMetadataName(name)) {
    const value = valueAt(values, key);
    const components = isMapping(value) ? Object.keys(value).filter((inner) => isMapping(child(value, inner))) : [];
    if (components.length > 0) return components.map((component) => [...key, component]);
    return takesMap(key, values) ? [key] : [];
  }
  const [, inside] = PARENT_KEYS.find(([pattern]) => pattern.test(String(name))) ?? [];
  return inside && isDeclared ? mapsInMetadata([...key, ...inside], values) : [];
}

export function mapsInMetadata(metadata: ValuesKey, values: Mapping): ValuesKey[] {
  return ["labels", "annotations"].map((field) => [...metadata, field]).filter((map) => takesMap(map, values));
}

/** A map would wipe out text, a list or a switch that is there. Charts do write `[]` and `""` for an empty map. */
export function takesMap(key: ValuesKey, values: Mapping): boolean {
  const value = valueAt(values, key);
  const isEmpty = value == null || value === "" || (isList(value) && value.length === 0);
  return (isEmpty || isMapping(value)) && hasRoomFor(key, values);
}

/** Whether the key can be set without replacing one of its parents. */
export function hasRoomFor(key: ValuesKey, values: Mapping): boolean {
  return key.every((step, depth) => {
    const parent = valueAt(values, key.slice(0, depth));
    return typeof step === "number" ? child(parent, step) !== undefined : parent == null || isMapping(parent);
  });
}
