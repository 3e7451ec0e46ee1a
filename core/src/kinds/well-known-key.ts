export type Field = "labels" | "annotations";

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
