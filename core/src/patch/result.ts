import type { Path } from "../value/path.ts";
import type { Value } from "../value/value.ts";

export interface PatchNote {
  readonly check: "value-lost" | "differs-from-kubectl";
  /** In the patched value. */
  readonly path: Path;
  readonly message: string;
  readonly remedy: string;
}

/** A patch applies whole or not at all. Untouched subtrees and list items keep their identity. */
export type PatchResult<T extends Value = Value> =
  | { readonly ok: true; readonly value: T; readonly notes: readonly PatchNote[] }
  | { readonly ok: false; readonly path?: Path; readonly message: string; readonly remedy: string };

/** Thrown from deep inside a patch, and turned into a result by `attempt`. */
export class PatchFailure extends Error {
  constructor(
    message: string,
    readonly remedy: string,
    readonly path?: Path,
  ) {
    super(message);
  }
}

export function attempt<T extends Value>(apply: (notes: PatchNote[]) => T): PatchResult<T> {
  const notes: PatchNote[] = [];
  try {
    return { ok: true, value: apply(notes), notes };
  } catch (error) {
    if (!(error instanceof PatchFailure)) throw error;
    return { ok: false, path: error.path, message: error.message, remedy: error.remedy };
  }
}
