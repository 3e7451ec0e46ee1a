import type { Field, WellKnownKey } from "./well-known-key.ts";
import { WELL_KNOWN_TOOLS } from "./well-known-table.ts";

export const WELL_KNOWN_KEYS: readonly WellKnownKey[] = WELL_KNOWN_TOOLS.flatMap(({ tool, source, keys }) =>
  keys.map(([key, form, locations, summary, value]) => ({
    key,
    tool,
    source,
    summary,
    locations,
    values: value?.suggestions ?? [],
    format: value?.format,
    ...form,
  })),
);

const BY_KEY = new Map(WELL_KNOWN_KEYS.map((known) => [known.key, known]));

export function wellKnownKey(key: string): WellKnownKey | undefined {
  return BY_KEY.get(key) ?? BY_KEY.get(`${key.slice(0, key.indexOf("/") + 1)}*`);
}

export function isCommaList(key: string): boolean {
  return BY_KEY.get(key)?.list ?? false;
}

/** Whether the tool reads a key with this value from the labels, or from the annotations. */
export function isReadFrom(known: WellKnownKey, field: Field, value: string): boolean {
  return known.fields.includes(field) || (field === "annotations" && value === known.asAnnotation);
}
