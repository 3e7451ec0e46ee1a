import { WELL_KNOWN_TOOLS } from "./well-known-table.ts";

type Field = "labels" | "annotations";

/** Where a tool looks for a key. */
export interface KeyLocation {
  readonly place: "object" | "pods";
  /** Items of a filter's `kinds`. Absent for any kind. */
  readonly kinds?: readonly string[];
}

/** The values that a tool understands, or for a list its items. */
export interface ValueFormat {
  readonly accepts: (text: string) => boolean;
  /** Completes "It takes …". */
  readonly description: string;
  /** What the tool does with any other value, if it does more than ignore it. */
  readonly otherwise?: string;
}

export interface WellKnownKey {
  /** `prefix/*` stands for every key with that prefix. */
  readonly key: string;
  readonly tool: string;
  /** The repository and the files that the row was checked against. */
  readonly source: string;
  readonly summary: string;
  /** What the tool reads it as, the usual one first. */
  readonly fields: readonly Field[];
  /** The usual one first. */
  readonly locations: readonly KeyLocation[];
  /** The values to suggest. */
  readonly values: readonly string[];
  /** Absent for free text. */
  readonly format?: ValueFormat;
  /** Whether the value is a comma-separated list, to be appended to and not overwritten. */
  readonly list: boolean;
  /** The kinds that refuse a copy outside its locations. Any other kind just ignores it. */
  readonly refusedOn?: readonly string[];
  /** For a label: the one value that works as an annotation too. */
  readonly asAnnotation?: string;
}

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
