import type { Path } from "../value/path.ts";
import { equal, type Value } from "../value/value.ts";
import type { YamlDocument } from "./document.ts";
import type { EditOptions } from "./edit/context.ts";
import { planEdits } from "./edit/plan.ts";
import { detectStyle } from "./edit/style.ts";
import { formatYaml } from "./format.ts";
import { applyEdits, lineEnding, type TextEdit } from "./lines.ts";
import { type ReadOptions, readIfValid } from "./read.ts";

export interface Rewrite {
  readonly text: string;
  /** Where an alias or a `<<` had to be written out. */
  readonly expanded: readonly Path[];
  /** Set when no small edit gave the right value, so that the document was reprinted and lost its comments. */
  readonly reprinted: boolean;
}

/** Changes a document so that it reads as `after`, and leaves every other line as it is. */
export function rewriteDocument(
  document: YamlDocument,
  after: Value,
  options: EditOptions & ReadOptions = {},
): Rewrite {
  if (after === document.value) return { text: document.text, expanded: [], reprinted: false };
  const { edits, expanded } = planEdits(document, after, options);
  const text = applyToText(document.text, edits);
  const isRight = edits.every(isHarmless) || equal(readIfValid(text, options)?.value, after);
  if (isRight) return { text, expanded, reprinted: false };

  const opening = /^---/m.test(document.text) ? "---\n" : "";
  const reprint = (opening + formatYaml(after, detectStyle(document))).replaceAll("\n", lineEnding(document.text));
  return { text: reprint, expanded, reprinted: true };
}

/** Applies a plan's edits. A text that had no final line break gets none. */
export function applyToText(text: string, edits: readonly TextEdit[]): string {
  if (text === "" || text.endsWith("\n")) return applyEdits(text, edits);
  const eol = lineEnding(text);
  const result = applyEdits(text + eol, edits);
  return result.endsWith(eol + eol) ? result : result.slice(0, -eol.length);
}

/**
 * Reading the result again doubles the cost, so the everyday edit is trusted: new lines with no block scalar among them.
 * Anything else can change what its neighbours mean, as when a `|+` block ends up before a blank line.
 */
function isHarmless(edit: TextEdit): boolean {
  return edit.start === edit.end && edit.text.endsWith("\n") && !/\s[|>][-+0-9]*\s/.test(edit.text);
}
