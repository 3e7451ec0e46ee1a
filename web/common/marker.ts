import type { Severity } from "#core/findings/index.ts";

/** Something to underline in an editor. With no columns it covers its line's text. */
export interface Marker {
  readonly severity: Severity;
  readonly message: string;
  readonly line: number;
  readonly column?: number;
  readonly endLine?: number;
  readonly endColumn?: number;
}

export interface FileLine {
  readonly file: string;
  /** From 1. */
  readonly line: number;
}
