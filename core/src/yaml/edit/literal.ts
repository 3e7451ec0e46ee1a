import { diffArrays } from "diff";
import type { NodeId } from "../layout.ts";
import { marginAt, nextLineStart } from "../lines.ts";
import { isPrintable } from "../quote.ts";
import { type EditContext, placeLines } from "./context.ts";

const MAX_EDIT_LENGTH = 2000;

/** Changes only the lines that differ inside a `|` block. Returns false where the block's header would have to change. */
export function editLiteral(context: EditContext, node: NodeId, before: string, after: string): boolean {
  const { text, document } = context;
  const [oldText, newText] = [withoutFinalBreaks(before), withoutFinalBreaks(after)];
  const sameEnding = before.length - oldText.length === after.length - newText.length;
  const start = document.layout.start(node);
  // Without an indentation indicator, the first line of text sets the block's indentation.
  const statesIndentation = /^\|[-+]?\d/.test(text.slice(start, start + 3));
  if (!sameEnding || !isPrintable(newText) || !(statesIndentation ? /\S/ : /^\n*\S/).test(newText)) return false;
  const [, blank = "", margin] = /^(\n*)( *)\S/.exec(oldText) ?? [];
  if (margin === undefined) return false;

  let position = nextLineStart(text, start);
  const firstText = [...blank].reduce((offset) => nextLineStart(text, offset), position);
  const column = marginAt(text, firstText).length - margin.length;
  const runs = diffArrays(oldText.split("\n"), newText.split("\n"), { maxEditLength: MAX_EDIT_LENGTH });
  if (!runs || !column) return false;
  for (const run of runs) {
    const from = position;
    if (!run.added) for (let line = 0; line < run.count; line++) position = nextLineStart(text, position);
    if (run.added) context.edits.push({ start: from, end: from, text: placeLines(context, run.value, column) });
    else if (run.removed) context.edits.push({ start: from, end: position, text: "" });
  }
  return true;
}

function withoutFinalBreaks(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}
