import type { Value } from "../value/value.ts";
import type { ScalarResolver } from "./composer.ts";
import type { YamlDocument } from "./document.ts";
import { YamlError } from "./error.ts";
import { codePointAt, findSyntaxProblem, isStrictJson, type SyntaxProblem } from "./kubectl-syntax.ts";
import { parseDocument } from "./parse.ts";
import { typePlain, typePlainKey } from "./scalar.ts";
import { scanDocument } from "./scan.ts";

/** By default, scalars are typed as kubectl types them. */
export interface ReadOptions extends Partial<ScalarResolver> {
  /** A text of the same length from which scalars take their content, for a template that is read through a mask. */
  readonly unmasked?: string;
  /** Refuses what YAML allows but kubectl does not, such as a line that holds only a tab. */
  readonly strict?: boolean;
}

/** kubectl follows YAML 1.1, in which these end a line too. */
const UNICODE_LINE_BREAK = /[\x85\u2028\u2029]/g;

/** The value of a text that holds one document, as kubectl reads it. Throws `YamlError`. */
export function readYaml(text: string): Value {
  return readDocument(text).value;
}

/** Reads a text that holds one document, or none. Throws `YamlError`. */
export function readDocument(text: string, options: ReadOptions = {}): YamlDocument {
  const { typeScalar = typePlain, typeKey = typePlainKey, ownKeysWin, unmasked = text } = options;
  const typing = { typeScalar, typeKey, ownKeysWin };
  // The scanner takes nothing that kubectl refuses.
  const scanned = unmasked === text && scanDocument(text, typing);
  if (scanned) return scanned;
  const document = parseDocument(text, typing, unmasked);
  const problem = options.strict && !isStrictJson(text) && (findSyntaxProblem(document) ?? hiddenLineBreak(document));
  if (problem) throw new YamlError(problem.cause, text, problem.offset, { remedy: problem.remedy });
  return document;
}

/** As `readDocument`, but returns the error. */
export function tryReadDocument(text: string, options?: ReadOptions): YamlDocument | YamlError {
  try {
    return readDocument(text, options);
  } catch (error) {
    if (error instanceof YamlError) return error;
    throw error;
  }
}

/** As `readDocument`, but undefined for a text that cannot be read. */
export function readIfValid(text: string, options?: ReadOptions): YamlDocument | undefined {
  const document = tryReadDocument(text, options);
  return document instanceof YamlError ? undefined : document;
}

/** A line break that editors do not show is harmless inside a value, where the document keeps its structure. */
function hiddenLineBreak({ text, layout }: YamlDocument): SyntaxProblem | undefined {
  const offset = text.search(UNICODE_LINE_BREAK);
  if (offset === -1) return undefined;
  const broken = readIfValid(text.replace(UNICODE_LINE_BREAK, "\n"), { strict: true });
  if (broken?.layout.startsLike(layout)) return undefined;
  const remedy = "Remove it, or write it as an escape inside double quotes.";
  return { offset, cause: `kubectl reads the character ${codePointAt(text, offset)} as a line break`, remedy };
}
