import type { Path } from "../../value/path.ts";
import type { Value } from "../../value/value.ts";

/** Something in an object's fields that the server refuses, at least from some deployers. */
export interface FieldProblem {
  readonly path: Path;
  /** `unknown` is a field that the schema lacks, `server-side` what only server-side apply refuses, and `excluded` a field that another rules out. */
  readonly type: "unknown" | "server-side" | "excluded" | "missing" | "invalid";
  /** Completes a sentence that starts with the field. It never holds a value, which may be secret. */
  readonly summary: string;
  readonly remedy: string;
  /** The server cannot even decode it. */
  readonly isWrongType?: boolean;
  /** The value is a scalar, and would do as text. */
  readonly needsQuotes?: boolean;
}

export function invalid(path: Path, summary: string, remedy = "Correct the value."): FieldProblem {
  return { path, type: "invalid", summary, remedy };
}

export function missing(path: Path, condition = ""): FieldProblem {
  return { path, type: "missing", summary: `is required${condition && ` ${condition}`}`, remedy: "Add it." };
}

export function excluded(path: Path, other: string): FieldProblem {
  return { path, type: "excluded", summary: `may not be set beside ${other}`, remedy: "Keep only one of the two." };
}

/** Decoded into Go, an empty text or list is the same as none. */
export function isSet(value: Value | undefined): value is NonNullable<Value> {
  return value !== undefined && value !== null && value !== "" && !(Array.isArray(value) && value.length === 0);
}
