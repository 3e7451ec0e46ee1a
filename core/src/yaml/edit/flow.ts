import type { Value } from "../../value/value.ts";
import { outerStart } from "../document.ts";
import { type FlowBreaks, formatFlow, formatFlowEntry } from "../format.ts";
import type { NodeId, NodeKind } from "../layout.ts";
import { columnOf, lineEnd, marginAt, nextToken, startsLine } from "../lines.ts";
import { doubleQuote, singleQuote } from "../quote.ts";
import type { EditContext } from "./context.ts";
import { commentsStart, type Member, type MemberEdit, removalStart } from "./members.ts";

/** A new text in the quotes that the old one had. */
export function requote(kind: NodeKind, value: Value): string | undefined {
  if (typeof value !== "string") return undefined;
  if (kind === "double") return doubleQuote(value);
  return kind === "single" ? singleQuote(value) : undefined;
}

/** Adds and removes the entries or items of a flow collection. At least one of them must stay. */
export function spliceFlow(context: EditContext, steps: readonly MemberEdit[]): void {
  const { text, edits } = context;
  const members = steps.flatMap((step) => (step.type === "add" ? [] : step.member));
  const lastStart = members.at(-1)?.start ?? 0;
  const breaks = breaksAt(context, lastStart);
  const isTight =
    members.length > 1
      ? text[lastStart - 1] === ","
      : context.style.json && text[members[0]?.indicatorEnd ?? lastStart] !== " ";
  const comma = `,${breaks?.margin ?? (isTight ? "" : " ")}`;

  let previous: Member | undefined;
  let removed: Member[] = [];
  let added: string[] = [];
  for (const step of steps) {
    if (step.type === "add") {
      const { name, value } = step;
      const { style } = context;
      added.push(
        name === undefined ? formatFlow(value, style, true, breaks) : formatFlowEntry(name, value, style, breaks),
      );
    } else if (step.type === "remove") {
      removed.push(step.member);
    } else {
      const [start, end] = [
        removed[0] && removalStart(context, removed[0], steps),
        commentsStart(text, step.member.start),
      ];
      if (removed.length + added.length > 0)
        edits.push({ start: start ?? end, end, text: added.map((part) => part + comma).join("") });
      [previous, removed, added] = [step.member, [], []];
    }
  }
  if (previous && removed.length + added.length > 0) spliceEnd(context, previous, removed, added, comma);
}

/** What may follow the last entry on its line: a comma, then a comment. */
const LINE_COMMENT = /[ \t]*(,?)[ \t]*#[^\r\n]*/y;

function commentAfter(text: string, member: Member): { end: number; hasComma: boolean } | undefined {
  LINE_COMMENT.lastIndex = member.end;
  const match = LINE_COMMENT.exec(text);
  return match ? { end: LINE_COMMENT.lastIndex, hasComma: match[1] === "," } : undefined;
}

/** Changes what follows the last entry that stays. A comment stays with the entry on whose line it is. */
function spliceEnd(
  { text, eol, edits }: EditContext,
  kept: Member,
  removed: readonly Member[],
  added: readonly string[],
  comma: string,
): void {
  const last = removed.at(-1);
  const gap = text[kept.end - 1] === ":" && added.length > 0 ? " " : "";
  const comment = commentAfter(text, kept);
  const afterLast = nextToken(text, (last ?? kept).end);
  const removedEnd = last && startsLine(text, last.start) ? commentAfter(text, last)?.end : undefined;
  if (!comment || (!comment.hasComma && text[nextToken(text, kept.end)] === ",")) {
    const end = removedEnd ?? (last ?? kept).end;
    edits.push({ start: kept.end, end, text: gap + added.map((part) => comma + part).join("") });
    return;
  }
  const newLine = comma.includes("\n") ? comma.slice(1) : eol + " ".repeat(columnOf(text, kept.start));
  const hasTrailingComma = text[afterLast] === ",";
  const lines = added.length > 0 ? newLine + added.join(comma) + (hasTrailingComma ? "," : "") : "";
  if (!comment.hasComma) edits.push({ start: kept.end, end: kept.end, text: `${gap},` });
  const end = last ? Math.max(removedEnd ?? 0, hasTrailingComma ? afterLast + 1 : last.end) : comment.end;
  // The closing bracket may have been on the line that goes, and must not end up in the comment.
  const closing = lines === "" && /^[ \t]*[^\s#]/.test(text.slice(end, lineEnd(text, end))) ? newLine : "";
  edits.push({ start: comment.end, end, text: lines + closing });
}

/** Turns an alias into a mapping that takes it in through `<<`, and has entries of its own. */
export function mergeAliasInFlow(context: EditContext, { node, end }: Member, own: readonly [string, Value][]): void {
  const start = context.document.layout.start(node);
  const entries = own.map(([name, value]) => formatFlowEntry(name, value, context.style));
  context.edits.push({ start, end, text: `{<<: ${[context.text.slice(start, end), ...entries].join(", ")}}` });
}

/** Replaces a node with a value in flow style. `entryStart` is where the node's entry or item starts. */
export function replaceInFlow(context: EditContext, node: NodeId, entryStart: number, value: Value): void {
  const { document, style } = context;
  const [start, end] = [outerStart(document, node), document.layout.end(node)];
  const text =
    requote(document.layout.kind(node), value) ?? formatFlow(value, style, true, breaksAt(context, entryStart));
  context.edits.push({ start, end, text: start === end ? ` ${text}` : text });
}

/** New collections are spread over lines where their neighbours each have a line. */
function breaksAt({ text, eol, document }: EditContext, offset: number): FlowBreaks | undefined {
  if (offset === document.layout.start(0) || !startsLine(text, offset)) return undefined;
  const unit = /\n([ \t]+)\S/.exec(text)?.[1] ?? "  ";
  return { margin: eol + marginAt(text, offset), unit };
}
