import type { Value } from "../../value/value.ts";
import { entriesOf, type YamlDocument } from "../document.ts";
import type { NodeId } from "../layout.ts";
import { columnOf, lineStart, nextLineStart, nextToken, splitLines, startsLine } from "../lines.ts";
import type { EditContext } from "./context.ts";

/** An entry of a mapping or an item of a list, as it is written in the text. */
export interface Member {
  /** At the key or the dash. */
  readonly start: number;
  readonly end: number;
  readonly node: NodeId;
  readonly key?: NodeId;
  readonly name?: string | undefined;
  /** After the `:` or `-`. Undefined in a flow list, and for a key that has no colon. */
  readonly indicatorEnd: number | undefined;
}

/** What becomes of a collection, in the order of the new text. */
export type MemberEdit =
  | { readonly type: "keep" | "remove"; readonly member: Member; readonly withComments?: boolean }
  /** `lines` is the text of an item that moves here. */
  | { readonly type: "add"; readonly name?: string; readonly value: Value; readonly lines?: readonly string[] };

export function membersOf(document: YamlDocument, collection: NodeId): Member[] {
  const { layout, text } = document;
  const kind = layout.kind(collection);
  const inFlow = kind === "flow-list" || kind === "flow-mapping";
  let cursor = layout.start(collection) + (inFlow ? 1 : 0);
  const span = (node: NodeId): { start: number; end: number } => {
    const start = nextToken(text, cursor, inFlow ? "," : "");
    cursor = Math.max(layout.end(node), start + 1);
    return { start, end: cursor };
  };

  if (kind === "list" || kind === "flow-list") {
    return layout.children(collection).map((node) => {
      const { start, end } = span(node);
      return { start, end, node, indicatorEnd: inFlow ? undefined : start + 1 };
    });
  }
  const members: Member[] = [];
  for (const { key, value, name } of entriesOf(document, collection)) {
    const { start, end } = span(value);
    const colon = nextToken(text, layout.end(key));
    const hasColon = text[colon] === ":" && colon < end;
    members.push({ start, end, node: value, key, name, indicatorEnd: hasColon ? colon + 1 : undefined });
  }
  return members;
}

/** The start of the line after a block entry or item. Comments that are indented further belong to it. */
export function extentEnd(text: string, member: Pick<Member, "start" | "end">): number {
  const column = columnOf(text, member.start);
  let end = nextLineStart(text, member.end);
  for (let line = end; line < text.length; line = nextLineStart(text, line)) {
    let first = line;
    while (text[first] === " " || text[first] === "\t") first++;
    if (text[first] === "#" && first - line > column) end = nextLineStart(text, first);
    else if (text[first] !== "\n" && text[first] !== "\r") break;
  }
  return end;
}

/** Where the comment lines directly above an offset begin, counting only those in its own column, and below any that `stop` matches. */
export function commentsStart(text: string, offset: number, stop?: RegExp): number {
  const column = columnOf(text, offset);
  let start = offset;
  while (startsLine(text, start) && start > column) {
    const above = lineStart(text, start - column - 1) + column;
    if (above >= start - column || text[above] !== "#" || !startsLine(text, above)) break;
    if (stop?.test(text.slice(above, start))) break;
    start = above;
  }
  return start;
}

const COMMENTED_OUT_ENTRY = /^#+\s*(- |["']?[\w./*-]+["']?:(\s|$))/;
/** Above an item, `# Note: …` is prose. The keys of an item that is commented out stand further right. */
const COMMENTED_OUT_ITEM = /^#+(\s*- |\s{2,}["']?[\w./*-]+["']?:(\s|$))/;

/** The same for the comments that are about a member. YAML that is commented out is about no other. */
export function ownCommentsStart(text: string, member: Member): number {
  return commentsStart(text, member.start, member.key === undefined ? COMMENTED_OUT_ITEM : COMMENTED_OUT_ENTRY);
}

/**
 * A removed item takes its comments along, or they would seem to be about the next. They stay where another item may take
 * its place, and in a template, whose actions are masked as comments.
 */
export function removalStart({ text, mayInsertAt }: EditContext, member: Member, steps: readonly MemberEdit[]): number {
  const isGone = member.key === undefined && !mayInsertAt && steps.every(({ type }) => type !== "add");
  return isGone ? ownCommentsStart(text, member) : member.start;
}

/** The lines of a stretch of text, moved left so that its start is in the first column. */
export function linesFrom(text: string, start: number, end: number): string[] {
  const margin = new RegExp(`^ {0,${columnOf(text, start)}}`);
  return splitLines(text.slice(start, end)).map((line) => line.replace(margin, ""));
}

/** Whether a node's text cannot be copied elsewhere: it could repeat an anchor, or put an alias before its anchor. */
export function hasAnchorsOrAliases({ layout, properties, aliases }: YamlDocument, node: NodeId): boolean {
  if (properties.size === 0) return false;
  for (let inner = node; inner < layout.next(node); inner++) {
    if (aliases.has(inner) || (inner > node && properties.has(inner))) return true;
  }
  return false;
}
