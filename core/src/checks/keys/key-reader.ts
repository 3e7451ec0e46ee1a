import type { MetadataField } from "../../rules/model.ts";
import type { Path } from "../../value/path.ts";

/** Something in an object that reads a label or an annotation by its name, and not through a selector. */
export interface KeyReader {
  readonly path: Path;
  readonly field: MetadataField;
  /** As `spellForPrometheus` spells it, if `isMetricLabel`. */
  readonly key: string;
  readonly isMetricLabel?: boolean;
  readonly from: ReadFrom;
  /** Opens a sentence, before "of" and the name of the object. */
  readonly subject: string;
  readonly effect: string;
  /** The text may mean something else. */
  readonly isGuess?: boolean;
  /** A changed value breaks the reader as a missing key does. */
  readonly needsSameValue?: boolean;
}

export type ReadFrom =
  /** The reader's own object: the paths in it under which the maps lie. */
  | { readonly bases: readonly Path[] }
  /** What a monitor selects, or the pods behind the Services that it selects. */
  | { readonly monitored: "services" | "pods" }
  /** Any object whose kind or resource is among these, in lower case. Any at all if there are none. */
  | { readonly kinds: readonly string[] };

export interface StringField {
  readonly path: Path;
  readonly text: string;
}

export function spellForPrometheus(key: string): string {
  return key.replace(/\W/g, "_");
}

/** `governed` is set for a policy or a webhook. Elsewhere, nothing says which objects a text is about. */
export function effectOf(governed: readonly string[] | undefined): Pick<KeyReader, "effect" | "isGuess"> {
  return governed
    ? { effect: "The policy would judge differently, or fail." }
    : { effect: "If it is about that object, it would find nothing.", isGuess: true };
}
