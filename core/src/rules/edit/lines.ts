/**
 * Edits that cut, paste or indent a rule file's own lines, so that comments, anchors and spelling stay as they are. Each
 * gives undefined where the layout rules it out, and its result counts only if it reads as it should.
 */
import { formatPath, type Path } from "../../value/path.ts";
import { valueAt } from "../../value/value.ts";
import { outerStart, type YamlDocument } from "../../yaml/document.ts";
import { extentEnd, linesFrom } from "../../yaml/edit/members.ts";
import { detectStyle } from "../../yaml/edit/style.ts";
import { formatFlow, formatKey, indentLines } from "../../yaml/format.ts";
import {
  applyEdits,
  columnOf,
  lineEnd,
  lineEnding,
  lineStart,
  nextLineStart,
  splitLines,
  startsLine,
} from "../../yaml/lines.ts";
import type { Rewrite } from "../../yaml/rewrite.ts";
import { ownLinesStart } from "./comments.ts";
import { entriesIn, entryAt, type LocatedMember, readIfEqual } from "./entries.ts";

function blockEntryAt(document: YamlDocument, path: Path): LocatedMember | undefined {
  const entry = entryAt(document, path);
  return entry && !entry.isInFlow && startsLine(document.text, entry.start) ? entry : undefined;
}

function joinLines(document: YamlDocument, lines: readonly string[], column: number): string {
  const eol = lineEnding(document.text);
  return indentLines(lines, column).join(eol) + eol;
}

export function renameKey(document: YamlDocument, from: Path, name: string): string | undefined {
  const entry = entryAt(document, from);
  if (entry?.key === undefined) return undefined;
  const { text, layout } = document;
  const key = formatKey(name, detectStyle(document), entry.isInFlow);
  return applyEdits(text, [{ start: layout.start(entry.key), end: layout.end(entry.key), text: key }]);
}

/** `to` counts after the item was taken out. */
export function moveItem(document: YamlDocument, from: Path, to: Path): string | undefined {
  const { text } = document;
  const [list, index] = [to.slice(0, -1), Number(to.at(-1))];
  const isLater = formatPath(list) === formatPath(from.slice(0, -1)) && index > Number(from.at(-1));
  const item = blockEntryAt(document, from);
  const following = blockEntryAt(document, [...list, index + Number(isLater)]);
  const neighbour = following ?? blockEntryAt(document, [...list, index + Number(isLater) - 1]);
  if (!item || !neighbour) return undefined;
  const [start, end] = [ownLinesStart(document, item), extentEnd(text, item)];
  const at = following ? ownLinesStart(document, following) : extentEnd(text, neighbour);
  const lines = linesFrom(text, start + columnOf(text, item.start), end);
  return applyEdits(text, [
    { start: at, end: at, text: joinLines(document, lines, columnOf(text, neighbour.start)) },
    { start, end, text: "" },
  ]);
}

/** Writes out the aliases that `isWanted` picks, by their own path and their anchor's. */
export function expandAliases(
  document: YamlDocument,
  isWanted: (alias: Path, anchor: Path) => boolean,
): Pick<Rewrite, "text" | "expanded"> {
  const { text, layout, aliases, merges } = document;
  const entries = new Map([...entriesIn(document).values()].map((entry) => [entry.node, entry]));
  const edits = [...aliases].flatMap(([node, anchorNode]) => {
    const [alias, anchor] = [entries.get(node), entries.get(anchorNode)];
    if (!alias || !anchor || !isWanted(alias.path, anchor.path)) return [];
    const value = merges.get(alias.key ?? -1) ?? valueAt(document.value, anchor.path);
    if (value === undefined) return [];
    const path = alias.path.filter((step) => step !== "<<");
    return {
      path,
      start: layout.start(node),
      end: layout.end(node),
      text: formatFlow(value, detectStyle(document), true),
    };
  });
  const result = readIfEqual(applyEdits(text, edits), document.value);
  return result ? { text: result.text, expanded: edits.map(({ path }) => path) } : { text, expanded: [] };
}

/** Turns a plain `rules:` list into the first layer. */
export function indentIntoLayer(document: YamlDocument): string | undefined {
  const { text, layout } = document;
  const rules = blockEntryAt(document, ["rules"]);
  if (rules?.key === undefined) return undefined;
  const next = [...entriesIn(document).values()].find(({ path, start }) => path.length === 1 && start > rules.start);
  const end = next ? ownLinesStart(document, next) : text.trimEnd().length;
  const [first = "", ...rest] = splitLines(text.slice(layout.start(rules.key), end));
  const { indent, indentLists } = detectStyle(document);
  const column = indentLists ? indent : 0;
  const layer = joinLines(document, [`- ${first}`, ...indentLines(rest, 2)], column);
  return `${text.slice(0, rules.start)}layers:${lineEnding(text)}${layer}${next ? text.slice(end) : ""}`;
}

/** The YAML after a key, with its comments, moved to the left edge. Undefined where it is not valid by itself. */
export function sourceAt(document: YamlDocument, path: Path): string | undefined {
  const { text, layout, aliases, properties } = document;
  const entry = entryAt(document, path);
  if (entry?.indicatorEnd === undefined) return undefined;
  const isInside = (node: number): boolean => node >= entry.node && node < layout.next(entry.node);
  if (
    [...aliases.keys()].some(isInside) ||
    [...properties].some(([node, { anchored }]) => anchored && isInside(node))
  ) {
    return undefined;
  }
  const start = outerStart(document, entry.node);
  if (!startsLine(text, start)) return text.slice(start, entry.end).replaceAll("\r\n", "\n");
  const lines = splitLines(text.slice(nextLineStart(text, entry.indicatorEnd), extentEnd(text, entry)));
  const margin = new RegExp(`^ {0,${columnOf(text, start)}}`);
  return lines.map((line) => line.replace(margin, "")).join("\n");
}

/** Puts YAML after a key as it was typed. A comment on the key's own line stays. */
export function replaceSource(document: YamlDocument, path: Path, source: string): string | undefined {
  const { text, layout } = document;
  const entry = entryAt(document, path);
  if (entry?.indicatorEnd === undefined || entry.isInFlow) return undefined;
  const isOneLine = lineStart(text, entry.end) <= entry.start;
  const isBlockText = /literal|folded/.test(layout.kind(entry.node));
  const afterValue = isOneLine && !isBlockText ? entry.end : entry.indicatorEnd;
  const comment = /^(?:\s+[|>&][^\s#]*)*(\s+#.*)/.exec(text.slice(afterValue, lineEnd(text, afterValue)))?.[1] ?? "";
  const lines = splitLines(source);
  const column = columnOf(text, entry.start) + detectStyle(document).indent;
  const value = /^[{[][^#\n]*$/.test(source)
    ? ` ${source}${comment}${lineEnding(text)}`
    : comment + lineEnding(text) + joinLines(document, lines, column);
  // Comments below a value that is on the key's line are not part of its source.
  const isBelowKey = startsLine(text, outerStart(document, entry.node));
  const end = isBelowKey ? extentEnd(text, entry) : nextLineStart(text, entry.end - 1);
  return applyEdits(text, [{ start: entry.indicatorEnd, end, text: value }]);
}
