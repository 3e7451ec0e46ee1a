import { groupBy } from "../../value/maps.ts";
import { formatPath, type Path, startsWith } from "../../value/path.ts";
import type { YamlDocument } from "../../yaml/document.ts";
import { extentEnd, ownCommentsStart } from "../../yaml/edit/members.ts";
import {
  applyEdits,
  columnOf,
  lineEnd,
  lineEnding,
  lineStart,
  marginAt,
  nextLineStart,
  startsLine,
  type TextEdit,
} from "../../yaml/lines.ts";
import { entriesIn, entryAt, type LocatedMember, readIfEqual } from "./entries.ts";

export interface Comment {
  /** From the `#` to the end of the line. */
  readonly text: string;
  readonly start: number;
  /** It follows something on its line. */
  readonly isTrailing: boolean;
  /** The first entry on its line, or else the next entry. */
  readonly owner: LocatedMember | undefined;
}

export function commentsIn(document: YamlDocument): Comment[] {
  const { text, layout } = document;
  const entries = [...entriesIn(document).values()];
  const comments: Comment[] = [];
  let [node, next] = [0, 0];
  for (let start = text.indexOf("#"); start !== -1; start = text.indexOf("#", start + 1)) {
    while (node < layout.size && (layout.end(node) <= start || /mapping|list/.test(layout.kind(node)))) node++;
    const isBlock = /literal|folded/.test(layout.kind(node));
    const isInScalar =
      node < layout.size && start >= (isBlock ? nextLineStart(text, layout.start(node)) : layout.start(node));
    if (isInScalar || /\S/.test(text.charAt(start - 1))) continue;
    const line = lineStart(text, start);
    while ((entries[next]?.start ?? line) < line) next++;
    const end = lineEnd(text, start);
    comments.push({
      text: text.slice(start, end).trimEnd(),
      start,
      isTrailing: !startsLine(text, start),
      owner: entries[next],
    });
    start = end;
  }
  return comments;
}

/**
 * Where the lines start that go with an entry: at the comments directly above it. A rule or a label that is commented out
 * is about no other, and neither is the top of the file.
 */
export function ownLinesStart({ text, layout }: YamlDocument, entry: LocatedMember): number {
  return lineStart(text, entry.start === layout.start(0) ? entry.start : ownCommentsStart(text, entry));
}

/** Whether a comment is about `deleted`, when `removed` goes: the same path, or a parent that would be left empty. */
export function isAbout(document: YamlDocument, comment: Comment, deleted: Path, removed: Path): boolean {
  const { text } = document;
  const entry = entryAt(document, deleted);
  if (!entry) return false;
  const end = entry.isInFlow ? nextLineStart(text, entry.end) : extentEnd(text, entry);
  if (comment.start < ownLinesStart(document, entry) || comment.start >= end) return false;
  const isOnFirstLine = comment.isTrailing && lineStart(text, comment.start) <= entry.start;
  return (
    !isOnFirstLine || (!entry.isInFlow && comment.start > entry.start) || startsWith(comment.owner?.path ?? [], removed)
  );
}

/**
 * Puts back those of the comments that an edit lost, each at its entry, or where that entry was.
 * `follow` gives the new path for an old one, and undefined for what is gone.
 */
export function restoreComments(
  comments: readonly Comment[],
  before: YamlDocument,
  after: YamlDocument,
  follow: (path: Path) => Path | undefined,
): string {
  const present = commentsIn(after);
  const lost = lostAmong(comments, present, follow);
  if (lost.length === 0) return after.text;

  const eol = lineEnding(after.text);
  const text = after.text.endsWith("\n") ? after.text : after.text + eol;
  const takenLines = new Set(present.map(({ start }) => lineStart(text, start)));
  const successor = (entry: LocatedMember | undefined): LocatedMember | undefined =>
    entryAt(after, entry && follow(entry.path));
  const insert = (at: number, added: string): TextEdit => ({ start: at, end: at, text: added });
  const oldEntries = [...entriesIn(before).values()];

  const edits = lost.map((comment): TextEdit => {
    const column = columnOf(before.text, comment.isTrailing ? (comment.owner?.start ?? 0) : comment.start);
    const isOnOwner = comment.isTrailing
      ? (comment.owner?.start ?? Number.POSITIVE_INFINITY) < comment.start
      : column <= columnOf(before.text, comment.owner?.start ?? 0);
    const owner = isOnOwner ? successor(comment.owner) : undefined;
    if (owner) {
      const line = lineStart(text, owner.start);
      if (!comment.isTrailing || takenLines.has(line)) return insert(line, marginAt(text, line) + comment.text + eol);
      takenLines.add(line);
      return insert(lineEnd(text, line), ` ${comment.text}`);
    }
    // The entry that ends last before the comment, or else the one that holds it.
    const earlier = oldEntries.filter((entry) => entry.start < comment.start && successor(entry));
    const parent = earlier.findLast(
      ({ end, path }) => end > comment.start || startsWith(comment.owner?.path ?? [], path),
    );
    const depth = (parent?.path.length ?? 0) + 1;
    const sibling = earlier.findLast(({ path, start }) => path.length === depth && start >= (parent?.start ?? 0));
    const [previous, now] = [sibling ?? parent, successor(sibling ?? parent)];
    if (!previous || !now) return insert(0, comment.text + eol);
    const shifted = column + columnOf(text, now.start) - columnOf(before.text, previous.start);
    // Any further right, a comment after a block of text would become part of it.
    const isBlock = /literal|folded/.test(after.layout.kind(after.layout.next(now.node) - 1));
    const margin = " ".repeat(Math.max(0, isBlock && sibling ? Math.min(shifted, columnOf(text, now.start)) : shifted));
    return insert(nextLineStart(text, sibling ? now.end - 1 : now.start), margin + comment.text + eol);
  });
  const restored = applyEdits(text, edits);
  const result = readIfEqual(restored, after.value);
  if (result && commentsIn(result).length === present.length + lost.length) return restored;
  return lost.map((comment) => comment.text + eol).join("") + after.text;
}

/** Where comments have the same text, the one that is still at its entry is not the one that was lost. */
function lostAmong(
  comments: readonly Comment[],
  present: readonly Comment[],
  follow: (path: Path) => Path | undefined,
): Comment[] {
  const presentByText = groupBy(present, ({ text }) => text);
  return [...groupBy(comments, ({ text }) => text)]
    .flatMap(([text, alike]) => {
      const kept = presentByText.get(text) ?? [];
      const owners = new Set(kept.map(({ owner }) => formatPath(owner?.path ?? [])));
      const isKept = ({ owner }: Comment): number =>
        Number(owners.has(formatPath((owner && follow(owner.path)) ?? [])));
      return alike.length > kept.length ? alike.toSorted((a, b) => isKept(b) - isKept(a)).slice(kept.length) : [];
    })
    .sort((a, b) => a.start - b.start);
}
