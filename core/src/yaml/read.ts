import type { Value } from "../value/value.ts";
import type { Typing } from "./composer.ts";
import type { YamlDocument } from "./document.ts";
import { parseDocument } from "./parse.ts";
import { typePlain, typePlainKey } from "./scalar.ts";
import { scanDocument } from "./scan.ts";

/** By default, scalars are typed as kubectl types them. */
export interface ReadOptions extends Partial<Typing> {
  /** A text of the same length from which scalars take their content, for a template that is read through a mask. */
  readonly unmasked?: string;
}

/** The value of a text that holds one document, as kubectl reads it. Throws `YamlError`. */
export function readYaml(text: string): Value {
  return readDocument(text).value;
}

/** Reads a text that holds one document, or none. Throws `YamlError`. */
export function readDocument(text: string, options: ReadOptions = {}): YamlDocument {
  const { typeScalar = typePlain, typeKey = typePlainKey, unmasked = text } = options;
  const typing = { typeScalar, typeKey };
  return (unmasked === text ? scanDocument(text, typing) : undefined) ?? parseDocument(text, typing, unmasked);
}
