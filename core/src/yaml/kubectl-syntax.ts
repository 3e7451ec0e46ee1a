import { parseJson } from "../value/json.ts";
import { isMappingNode, type YamlDocument } from "./document.ts";
import { membersOf } from "./edit/members.ts";
import type { NodeId } from "./layout.ts";
import { columnOf, lineStart, nextLineStart, nextToken } from "./lines.ts";

/** Something that YAML 1.2 allows, but that kubectl's older parser refuses or reads in another way. */
export interface SyntaxProblem {
  readonly offset: number;
  readonly cause: string;
  readonly remedy: string;
  /** Set where the parser takes the text, but finds something else in it. */
  readonly isMisread?: boolean;
}

export const TAB_AS_INDENTATION = { cause: "a line is indented with a tab", remedy: "Indent with spaces." };
const NEEDS_QUOTES = "Put the text in quotes.";
export const MAX_KEY_LENGTH = 1024;

const CONTROL_CHARACTER = /[^\t\n\r\x20-\x7E\x85\xA0-\uFFFD]/;
const TEXT_AFTER_MARKER = /(?<=^|\n)---(?![ \t]*(?:#|\r?\n|$))/;
/** A tab in a line's indentation, or after the `-`, `?` or `:` that opens the line. */
const LEADING_TAB = /(?<=^|\n)(?:[ ]|[-?:](?=[ \t]))*\t/g;

/** The first thing in a document that kubectl's YAML parser would not read as ours did. */
export function findSyntaxProblem(document: YamlDocument): SyntaxProblem | undefined {
  return firstOf([inCharacters(document.text), ...inNodes(document)]);
}

/** The first thing that the parser itself refuses. Helm has the same parser, without kubectl's way of splitting a file. */
export function findParserError(document: YamlDocument): SyntaxProblem | undefined {
  return firstOf([controlCharacterIn(document.text), ...inNodes(document)].filter((problem) => !problem?.isMisread));
}

function inNodes(document: YamlDocument): (SyntaxProblem | undefined)[] {
  return [inTabs(document), inScalars(document), inKeys(document), inAnchors(document)];
}

function firstOf(problems: readonly (SyntaxProblem | undefined)[]): SyntaxProblem | undefined {
  return problems.filter((problem) => problem !== undefined).sort((a, b) => a.offset - b.offset)[0];
}

/** Whether kubectl reads a text with its JSON parser, which has none of these limits. */
export function isStrictJson(text: string): boolean {
  return /^\s*[{[]/.test(text) && parseJson(text) !== undefined;
}

/** A character as Unicode names it, such as `U+00A0`. */
export function codePointAt(text: string, offset: number): string {
  return `U+${text.charCodeAt(offset).toString(16).toUpperCase().padStart(4, "0")}`;
}

export function controlCharacterIn(text: string): SyntaxProblem | undefined {
  const offset = text.search(CONTROL_CHARACTER);
  if (offset === -1) return undefined;
  const remedy = "Remove it, or write it as an escape inside double quotes.";
  return { offset, cause: `it holds the control character ${codePointAt(text, offset)}`, remedy };
}

function inCharacters(text: string): SyntaxProblem | undefined {
  const control = controlCharacterIn(text);
  if (control) return control;
  const stray = text.search(/\r(?=[^\r\n])/);
  if (stray !== -1) {
    const cause = "this line holds a carriage return, which ends a line for kubectl but not for most editors";
    return { offset: stray, cause, remedy: "Remove it, or save the file with one kind of line end." };
  }
  const first = nextToken(text, 0);
  if (text[first] === "%")
    return { offset: first, cause: "kubectl takes no `%` directive", remedy: "Remove the line." };
  const marker = text.search(TEXT_AFTER_MARKER);
  if (marker === -1) return undefined;
  return { offset: marker, cause: "kubectl allows only a comment after `---`", remedy: "Start a new line after it." };
}

/** Visits nodes in reading order, and knows the collections around the current one. */
class NodeCursor {
  node: NodeId = 0;
  private readonly parents: NodeId[] = [];

  constructor(private readonly document: YamlDocument) {}

  /** Goes to the last node that starts before the offset. */
  advanceTo(offset: number): void {
    const { layout } = this.document;
    while (this.node + 1 < layout.size && layout.start(this.node + 1) <= offset) {
      this.parents.push(this.node++);
      while (layout.next(this.parents.at(-1) ?? 0) <= this.node) this.parents.pop();
    }
  }

  isInFlow(offset: number): boolean {
    const { layout } = this.document;
    return [...this.parents, this.node].some(
      (node) => layout.kind(node).startsWith("flow") && layout.start(node) < offset && offset < layout.end(node),
    );
  }

  /** The column of the nearest block collection around the node, or -1. */
  get indentation(): number {
    const { layout, text } = this.document;
    const block = this.parents.findLast((node) => !layout.kind(node).startsWith("flow"));
    return block === undefined ? -1 : columnOf(text, layout.start(block));
  }
}

function inTabs(document: YamlDocument): SyntaxProblem | undefined {
  const { text, layout } = document;
  if (!text.includes("\t")) return undefined;
  const cursor = new NodeCursor(document);
  const visible = /[^ \t\r\n]|$/g;
  let [known, reach] = [-1, 0];
  for (const { 0: prefix, index } of text.matchAll(LEADING_TAB)) {
    const offset = index + prefix.length - 1;
    cursor.advanceTo(offset);
    if (cursor.node !== known) {
      // kubectl reads the blank lines after an unquoted scalar as a part of it.
      known = cursor.node;
      visible.lastIndex = layout.end(known);
      reach = visible.exec(text)?.index ?? 0;
    }
    if (allowsTab(document, cursor, offset, reach)) continue;
    if (/[-?:]/.test(prefix))
      return { offset, cause: `a tab follows \`${prefix.trim().at(-1)}\``, remedy: "Write a space in its place." };
    if (!/^\s*(#|$)/.test(text.slice(offset, nextLineStart(text, offset)))) return { offset, ...TAB_AS_INDENTATION };
    return { offset, cause: "kubectl refuses the tab at the start of this line", remedy: "Remove the tab." };
  }
  return undefined;
}

function allowsTab({ text, layout }: YamlDocument, cursor: NodeCursor, offset: number, reach: number): boolean {
  const [kind, start, end] = [layout.kind(cursor.node), layout.start(cursor.node), layout.end(cursor.node)];
  const column = offset - lineStart(text, offset);
  if ((kind === "single" || kind === "double") && start < offset && offset < end) return true;
  if (start >= offset || start === end || offset >= reach) return cursor.isInFlow(offset);
  if (kind === "plain") return column > cursor.indentation;
  if (kind !== "literal" && kind !== "folded") return cursor.isInFlow(offset);

  const stated = /^.[-+]?(\d)/.exec(text.slice(start, start + 3))?.[1];
  if (stated) return column >= Math.max(cursor.indentation, 0) + Number(stated);
  let first = nextLineStart(text, start);
  while (text[first] === " " || text[first] === "\r" || text[first] === "\n") first++;
  return offset > first && column >= columnOf(text, first);
}

function inScalars({ text, layout }: YamlDocument): SyntaxProblem | undefined {
  let flowEnd = 0;
  for (let node = 0; node < layout.size; node++) {
    const [kind, start, end] = [layout.kind(node), layout.start(node), layout.end(node)];
    if (kind.startsWith("flow")) flowEnd = Math.max(flowEnd, end);
    if (kind !== "plain" && kind !== "single" && kind !== "double") continue;
    const written = text.slice(start, end);
    const problem =
      (kind === "double" && inEscapes(written)) ||
      (kind === "plain" && start < flowEnd && inFlowScalar(written, text.slice(end, end + 2)));
    if (problem) return { ...problem, offset: start + problem.offset };
  }
  return undefined;
}

/** Unless it follows a `?`, kubectl looks for a key's colon only on the same line, and not far. */
function inKeys(document: YamlDocument): SyntaxProblem | undefined {
  const { text, layout } = document;
  for (let node = 0; node < layout.size; node++) {
    if (!isMappingNode(document, node)) continue;
    for (const { start, indicatorEnd = start } of membersOf(document, node)) {
      if (text[start] === "?") continue;
      if (indicatorEnd - start > MAX_KEY_LENGTH + 1)
        return { offset: start, cause: `a key is longer than ${MAX_KEY_LENGTH} characters`, remedy: "Shorten it." };
      if (/[\r\n]/.test(text.slice(start, indicatorEnd)))
        return { offset: start, cause: "a key and its colon are not on one line", remedy: "Join the lines." };
    }
  }
  return undefined;
}

function inEscapes(quoted: string): SyntaxProblem | undefined {
  if (!quoted.includes("\\")) return undefined;
  for (const { 0: sequence, 1: unknown, index } of quoted.matchAll(/\\(?:(\/|u[dD][89a-fA-F]\w\w)|.)/g)) {
    const cause = `kubectl does not know the escape \`${sequence}\` in YAML`;
    if (unknown) return { offset: index, cause, remedy: "Write the character itself." };
  }
  return undefined;
}

function inFlowScalar(written: string, following: string): SyntaxProblem | undefined {
  const offset = written.search(/\?|^:/);
  if (offset !== -1)
    return {
      offset,
      cause: `kubectl takes no unquoted \`${written[offset]}\` here, inside brackets`,
      remedy: NEEDS_QUOTES,
      isMisread: written.startsWith("?"),
    };
  if (written === "" || !/^:[,\]}]/.test(following)) return undefined;
  const cause = "kubectl reads this colon as a part of the key";
  return { offset: 0, cause, remedy: "Put a space after the colon.", isMisread: true };
}

function inAnchors({ text, layout, properties }: YamlDocument): SyntaxProblem | undefined {
  for (const [node, { start }] of properties) {
    if (/^(?:!\S*\s+)?&[\w-]*[^\w\s,\]}-]/.test(text.slice(start, layout.start(node)))) {
      const cause = "kubectl allows only letters, digits, `-` and `_` in an anchor's name";
      return { offset: start, cause, remedy: "Rename the anchor and its aliases." };
    }
  }
  return undefined;
}
