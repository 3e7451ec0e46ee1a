import type { YamlDocument } from "../document.ts";
import type { YamlStyle } from "../format.ts";
import type { TextEdit } from "../lines.ts";

export interface EditOptions {
  /** Items take the comments above them along when they move or go, and moved values keep their text. */
  readonly carryComments?: boolean;
  /** An alias whose mapping gains or changes keys becomes a `<<` with those keys after it, instead of a copy. */
  readonly mergeAliases?: boolean;
  /** The document was read with the option of this name. */
  readonly ownKeysWin?: boolean;
  /** Rules out places for a new entry, such as the inside of a template's `if`. */
  readonly mayInsertAt?: (offset: number) => boolean;
}

/** The edits to one document, while they are being collected. */
export interface EditContext extends EditOptions {
  readonly document: YamlDocument;
  /** The document's text, always with a final line break. */
  readonly text: string;
  readonly eol: string;
  readonly style: YamlStyle;
  readonly edits: TextEdit[];
}

/** Lines as whole lines of the document, moved right to a column. */
export function placeLines(context: EditContext, lines: readonly string[], column: number): string {
  const margin = " ".repeat(column);
  return lines.map((line) => (line === "" ? "" : margin + line) + context.eol).join("");
}
