import type { Value } from "../../value/value.ts";
import { outerStart } from "../document.ts";
import { bodyIndent, entryLines, itemLines, render } from "../format.ts";
import type { NodeId } from "../layout.ts";
import { columnOf, lineEnd, lineStart, nextLineStart, startsLine } from "../lines.ts";
import { type EditContext, placeLines } from "./context.ts";
import { requote } from "./flow.ts";
import { commentsStart, extentEnd, type Member, type MemberEdit, membersOf, removalStart } from "./members.ts";

/** Adds and removes the entries or items of a block collection, as whole lines. */
export function spliceBlock(context: EditContext, collection: NodeId, steps: readonly MemberEdit[]): void {
  const { text, edits } = context;
  const start = context.document.layout.start(collection);
  const column = columnOf(text, start);

  const rest = startsLine(text, start) ? steps : spliceAfterDash(context, start, steps);
  let [previous, lastKept]: (Member | undefined)[] = [];
  for (const step of rest) {
    if (step.type === "add") {
      const wanted = previous ? extentEnd(text, previous) : lineStart(text, commentsStart(text, start));
      const at = step.name === undefined ? wanted : allowedOffset(context, wanted, collection);
      edits.push({ start: at, end: at, text: placeLines(context, linesOf(context, step), column) });
      continue;
    }
    if (step.type === "remove") {
      const first =
        context.carryComments || step.withComments
          ? commentsStart(text, step.member.start)
          : removalStart(context, step.member, steps);
      edits.push({ start: lineStart(text, first), end: removalEnd(context, step.member, lastKept), text: "" });
    } else lastKept = step.member;
    previous = step.member;
  }
}

/** Blank lines that end up after a `|+` block would become part of it, so they go too. */
function removalEnd({ text, document: { layout } }: EditContext, member: Member, lastKept: Member | undefined): number {
  let end = extentEnd(text, member);
  const header = lastKept && layout.start(layout.next(lastKept.node) - 1);
  if (header === undefined || !/^[|>]\d?\+/.test(text.slice(header, header + 3))) return end;
  while (end < text.length && text.slice(end, nextLineStart(text, end)).trim() === "") end = nextLineStart(text, end);
  return end;
}

/** A collection that begins on its parent's dash line has no line of its own to give up. Returns the steps that remain. */
function spliceAfterDash(context: EditContext, start: number, steps: readonly MemberEdit[]): readonly MemberEdit[] {
  const { text } = context;
  const firstKept = steps.findIndex((step) => step.type === "keep");
  if (firstKept === 0) return steps;
  const head = firstKept === -1 ? steps : steps.slice(0, firstKept);
  const column = columnOf(text, start);
  const lines = head.flatMap((step) => (step.type === "add" ? linesOf(context, step) : []));
  const added = placeLines(context, lines, column);
  const kept = steps[firstKept];
  if (kept && kept.type !== "add") {
    const end = Math.max(start, commentsStart(text, kept.member.start));
    context.edits.push({ start, end, text: (added + " ".repeat(column)).slice(column) });
    return steps.slice(firstKept);
  }
  const ends = head.map((step) => (step.type === "add" ? start : extentEnd(text, step.member)));
  context.edits.push({ start, end: ends.reduce((a, b) => Math.max(a, b)), text: added.slice(column) });
  return [];
}

function linesOf(context: EditContext, step: Extract<MemberEdit, { type: "add" }>): readonly string[] {
  if (step.lines) return step.lines;
  return step.name === undefined
    ? itemLines(step.value, context.style)
    : entryLines(step.name, step.value, context.style);
}

/** The order of keys means nothing, so a new one may go after any entry, or straight after the parent's key. */
function allowedOffset(context: EditContext, wanted: number, mapping: NodeId): number {
  const { text, mayInsertAt, document } = context;
  if (!mayInsertAt || mayInsertAt(wanted)) return wanted;
  const afterParentKey = mapping === 0 ? wanted : nextLineStart(text, document.layout.end(mapping - 1));
  const candidates = [afterParentKey, ...membersOf(document, mapping).map((member) => extentEnd(text, member))];
  return candidates.findLast(mayInsertAt) ?? wanted;
}

/** Gives a value to a `? key` that has no line with a colon. */
export function addExplicitValue(context: EditContext, member: Member, value: Value): void {
  const at = extentEnd(context.text, member);
  const lines = entryLines("", value, context.style, "");
  context.edits.push({ start: at, end: at, text: placeLines(context, lines, columnOf(context.text, member.start)) });
}

/** Turns an alias into a mapping that takes it in through `<<`, and has entries of its own. */
export function mergeAliasInBlock(context: EditContext, member: Member, own: readonly [string, Value][]): void {
  const { text, edits, style, document } = context;
  const start = document.layout.start(member.node);
  const lines = own.flatMap(([name, value]) => entryLines(name, value, style));
  const end = nextLineStart(text, member.end);
  if (member.key === undefined || startsLine(text, start)) {
    edits.push({ start, end: start, text: "<<: " });
    edits.push({ start: end, end, text: placeLines(context, lines, columnOf(text, start)) });
    return;
  }
  const merge = `<<: ${text.slice(start, member.end)}`;
  const body = placeLines(context, [merge, ...lines], columnOf(text, member.start) + style.indent);
  edits.push({ start: member.indicatorEnd ?? start, end, text: text.slice(member.end, end) + body });
}

/** Gives an entry or item of a block collection a wholly new value. Its key, and a comment on the key's line, stay. */
export function replaceInBlock(context: EditContext, member: Member, indicatorEnd: number, value: Value): void {
  const { text, edits, style, document } = context;
  const column = columnOf(text, member.start);
  const [kind, valueStart] = [document.layout.kind(member.node), outerStart(document, member.node)];
  const rendering = render(value, style);
  const head = requote(kind, value) ?? rendering.head;
  const body = head === rendering.head ? rendering.body : [];
  const isEntry = member.key !== undefined;
  const wasInline = !["mapping", "list", "literal", "folded"].includes(kind);

  const inner = kind.startsWith("flow") ? ownComments(context, member.node) : "";

  if (wasInline && body.length === 0 && inner === "") {
    const isEmpty = valueStart === document.layout.end(member.node);
    edits.push({ start: isEmpty ? indicatorEnd : valueStart, end: member.end, text: isEmpty ? ` ${head}` : head });
    return;
  }

  const end = wasInline ? nextLineStart(text, member.end) : extentEnd(text, member);
  const restOfLine = text.slice(
    wasInline ? member.end : indicatorEnd,
    lineEnd(text, wasInline ? member.end : indicatorEnd),
  );
  const comment = (inner && ` ${inner}`) + (/^(?:[ \t]*[|>][-+0-9]*)?([ \t]+#.*)$/.exec(restOfLine)?.[1] ?? "");
  if (!isEntry && head === "" && comment === "") {
    edits.push({ start: indicatorEnd, end, text: placeLines(context, body, column + 2).slice(column + 1) });
    return;
  }
  const bodyColumn = column + (isEntry ? bodyIndent(value, head, style) : 2);
  const opening = (head === "" ? "" : ` ${head}`) + comment + context.eol;
  edits.push({ start: indicatorEnd, end, text: opening + placeLines(context, body, bodyColumn) });
}

/** The comments of a collection in brackets that belong to none of its entries: those before the first and below the last. */
function ownComments({ text, document }: EditContext, collection: NodeId): string {
  const [start, end] = [document.layout.start(collection), document.layout.end(collection)];
  const members = membersOf(document, collection);
  const [first, last] = [members[0], members.at(-1)];
  const gaps =
    first && last
      ? `${text.slice(start, first.start)}\n${text.slice(lineEnd(text, last.end), end)}`
      : text.slice(start, end);
  return gaps.match(/#[^\r\n]*/g)?.join(" ") ?? "";
}
