import type { Path } from "../../value/path.ts";

/** Something in an object's labels, annotations or selectors that kubectl or the server refuses. */
export interface MetadataError {
  readonly path: Path;
  /** Completes "… would be refused:". */
  readonly summary: string;
  /** A sentence that states the rule. */
  readonly reason: string;
  readonly remedy: string;
  /** The value is a number or a boolean, and would do as text. */
  readonly needsQuotes?: boolean;
}

export function withPathPrefix(prefix: Path, errors: Iterable<MetadataError>): MetadataError[] {
  return Array.from(errors, (error) => ({ ...error, path: [...prefix, ...error.path] }));
}
