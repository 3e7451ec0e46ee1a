import type { Value } from "../../value/value.ts";
import { outerStart } from "../document.ts";
import { bodyIndent, entryLines, itemLines, render } from "../format.ts";
import type { NodeId } from "../layout.ts";
import { columnOf, lineEnd, lineStart, nextLineStart, startsLine } from "../lines.ts";
import { type Draft, placeLines } from "./draft.ts";
import { requote } from "./flow.ts";
import { commentsStart, extentEnd, type Slot, type Step, slotsOf } from "./slots.ts";

/** Adds and removes the entries or items of a block collection, as whole lines. */
export function spliceBlock(draft: Draft, collection: NodeId, steps: readonly Step[]): void {
  const { text, edits } = draft;
  const start = draft.document.layout.start(collection);
  const column = columnOf(text, start);

  const rest = startsLine(text, start) ? steps : spliceAfterDash(draft, start, steps);
  let [previous, lastKept]: (Slot | undefined)[] = [];
  for (const step of rest) {
    if (step.type === "add") {
      const wanted = previous ? extentEnd(text, previous) : lineStart(text, commentsStart(text, start));
      const at = step.name === undefined ? wanted : allowedOffset(draft, wanted, collection);
      edits.push({ start: at, end: at, text: placeLines(draft, linesOf(draft, step), column) });
      continue;
    }
    if (step.type === "remove") {
      const first = draft.carryComments || step.withComments ? commentsStart(text, step.slot.start) : step.slot.start;
      edits.push({ start: lineStart(text, first), end: removalEnd(draft, step.slot, lastKept), text: "" });
    } else lastKept = step.slot;
    previous = step.slot;
  }
}

/** Blank lines that come to stand after a `|+` block would become part of it, so they go too. */
function removalEnd({ text, document: { layout } }: Draft, slot: Slot, lastKept: Slot | undefined): number {
  let end = extentEnd(text, slot);
  const header = lastKept && layout.start(layout.next(lastKept.node) - 1);
  if (header === undefined || !/^[|>]\d?\+/.test(text.slice(header, header + 3))) return end;
  while (end < text.length && text.slice(end, nextLineStart(text, end)).trim() === "") end = nextLineStart(text, end);
  return end;
}

/** A collection that begins on its parent's dash line has no line of its own to give up. Returns the steps that remain. */
function spliceAfterDash(draft: Draft, start: number, steps: readonly Step[]): readonly Step[] {
  const { text } = draft;
  const firstKept = steps.findIndex((step) => step.type === "keep");
  if (firstKept === 0) return steps;
  const head = firstKept === -1 ? steps : steps.slice(0, firstKept);
  const column = columnOf(text, start);
  const lines = head.flatMap((step) => (step.type === "add" ? linesOf(draft, step) : []));
  const added = placeLines(draft, lines, column);
  const kept = steps[firstKept];
  if (kept && kept.type !== "add") {
    const end = Math.max(start, commentsStart(text, kept.slot.start));
    draft.edits.push({ start, end, text: (added + " ".repeat(column)).slice(column) });
    return steps.slice(firstKept);
  }
  const ends = head.map((step) => (step.type === "add" ? start : extentEnd(text, step.slot)));
  draft.edits.push({ start, end: ends.reduce((a, b) => Math.max(a, b)), text: added.slice(column) });
  return [];
}

function linesOf(draft: Draft, step: Extract<Step, { type: "add" }>): readonly string[] {
  if (step.lines) return step.lines;
  return step.name === undefined ? itemLines(step.value, draft.style) : entryLines(step.name, step.value, draft.style);
}

/** The order of keys means nothing, so a new one may go after any entry, or straight after the parent's key. */
function allowedOffset(draft: Draft, wanted: number, mapping: NodeId): number {
  const { text, mayInsertAt, document } = draft;
  if (!mayInsertAt || mayInsertAt(wanted)) return wanted;
  const afterParentKey = mapping === 0 ? wanted : nextLineStart(text, document.layout.end(mapping - 1));
  const candidates = [afterParentKey, ...slotsOf(document, mapping).map((slot) => extentEnd(text, slot))];
  return candidates.findLast(mayInsertAt) ?? wanted;
}

/** Gives an entry or item of a block collection a wholly new value. Its key, and a comment on the key's line, stay. */
export function replaceInBlock(draft: Draft, slot: Slot, indicatorEnd: number, value: Value): void {
  const { text, edits, style, document } = draft;
  const column = columnOf(text, slot.start);
  const [kind, valueStart] = [document.layout.kind(slot.node), outerStart(document, slot.node)];
  const rendering = render(value, style);
  const head = requote(kind, value) ?? rendering.head;
  const body = head === rendering.head ? rendering.body : [];
  const isEntry = slot.key !== undefined;
  const wasInline = !["mapping", "list", "literal", "folded"].includes(kind);

  if (wasInline && body.length === 0) {
    const isEmpty = valueStart === document.layout.end(slot.node);
    edits.push({ start: isEmpty ? indicatorEnd : valueStart, end: slot.end, text: isEmpty ? ` ${head}` : head });
    return;
  }

  const end = wasInline ? nextLineStart(text, slot.end) : extentEnd(text, slot);
  const restOfLine = text.slice(
    wasInline ? slot.end : indicatorEnd,
    lineEnd(text, wasInline ? slot.end : indicatorEnd),
  );
  const comment = /^(?:[ \t]*[|>][-+0-9]*)?([ \t]+#.*)$/.exec(restOfLine)?.[1] ?? "";
  if (!isEntry && head === "" && comment === "") {
    edits.push({ start: indicatorEnd, end, text: placeLines(draft, body, column + 2).slice(column + 1) });
    return;
  }
  const bodyColumn = column + (isEntry ? bodyIndent(value, head, style) : 2);
  const opening = (head === "" ? "" : ` ${head}`) + comment + draft.eol;
  edits.push({ start: indicatorEnd, end, text: opening + placeLines(draft, body, bodyColumn) });
}
