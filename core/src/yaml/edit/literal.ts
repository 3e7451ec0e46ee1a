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
  if (!sameEnding || !/^\S/.test(oldText) || !/^\S/.test(newText) || !isPrintable(newText)) return false;

  let position = nextLineStart(text, document.layout.start(node));
  const column = marginAt(text, position).length;
  const runs = diffArrays(oldText.split("\n"), newText.split("\n"), { maxEditLength: MAX_EDIT_LENGTH });
  if (!runs || !column) return false;
  for (const run of runs) {
    const start = position;
    if (!run.added) for (let line = 0; line < run.count; line++) position = nextLineStart(text, position);
    if (run.added) context.edits.push({ start, end: start, text: placeLines(context, run.value, column) });
    else if (run.removed) context.edits.push({ start, end: position, text: "" });
  }
  return true;
}

function withoutFinalBreaks(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}
