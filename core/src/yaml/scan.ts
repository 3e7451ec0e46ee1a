import { CHOMPING_MODE, EVENT_ID, getScalarValue, type ScalarEvent } from "js-yaml";
import { Composer, type ScalarResolver } from "./composer.ts";
import type { YamlDocument } from "./document.ts";
import { YamlError } from "./error.ts";
import { MAX_KEY_LENGTH } from "./kubectl-syntax.ts";
import { NODE_KINDS, type NodeKind } from "./layout.ts";

/** CR, control characters, Unicode's line breaks, byte order marks and surrogates. */
const UNUSUAL = /[^\t\n\x20-\x7E\xA0-\u2027\u202A-\uD7FF\uE000-\uFEFE\uFF00-\uFFFD]/;

const OPENING = /--- *(?: #.*)?\n/y;
const KEY = /(?:[\w./$][^\s:#]*|"[^"\\\n]*")(?=:[ \n])/y;
const QUOTED = /"(?:[^"\\]|\\["\\nrt \n]|\\u[0-9a-cA-C][0-9a-fA-F]{3})*"|'(?:[^']|'')*'/y;
const FLOW_ITEM = /(?:\w[\w./-]*|"[^"\\\n]*"|'[^'\n]*')(?= *[,\]])/y;
const BLOCK_HEADER = /[|>]-?\n/y;
const LINE_REST = / *(?: #.*)?\n/y;
const NOT_PLAIN = /^(?:[-?:](?:\s|$)|[,[\]{}#&*!|>'"%@`])|:(?:\s|$)|\s#|\t/;
const MAX_DEPTH = 100;

const [SPACE, BREAK, HASH, DASH] = [32, 10, 35, 45];
const GIVE_UP = Symbol("give up");

/**
 * Reads the everyday block YAML that Helm and kubectl print, a line at a time, about four times as fast as the library's
 * parser. It returns undefined at the first thing that is not everyday or that kubectl refuses, and the parser takes over.
 * A test holds that both give the same document.
 */
export function scanDocument(text: string, typing: ScalarResolver): YamlDocument | undefined {
  if (!text.endsWith("\n") || UNUSUAL.test(text)) return undefined;
  try {
    return new Scanner(text, new Composer(text, typing, text.length >> 4)).document();
  } catch (error) {
    if (error === GIVE_UP || error instanceof YamlError) return undefined;
    throw error;
  }
}

class Scanner {
  /** The next token, and its column: -1 at the end of the text. */
  private position = 0;
  private column = 0;
  /** Where the last node ended. */
  private end = 0;

  constructor(
    private readonly text: string,
    private readonly composer: Composer,
  ) {}

  document(): YamlDocument {
    this.advance(Math.max(0, this.match(OPENING, 0)));
    this.collection(0);
    if (this.column !== -1) throw GIVE_UP;
    return this.composer.finish();
  }

  /** Where a pattern that matches at an offset ends, or -1. */
  private match(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : -1;
  }

  private skipSpaces(offset: number): number {
    let position = offset;
    while (this.text.charCodeAt(position) === SPACE) position++;
    return position;
  }

  /** Goes to the first token at or after the start of a line. */
  private advance(from: number): void {
    const { text } = this;
    for (let line = from; line < text.length; ) {
      this.position = this.skipSpaces(line);
      this.column = this.position - line;
      const first = text.charCodeAt(this.position);
      if (first !== BREAK && first !== HASH) return;
      line = text.indexOf("\n", this.position) + 1;
    }
    this.position = text.length;
    this.column = -1;
  }

  /** Nothing but a comment may follow on the line. */
  private finishLine(offset: number): void {
    const next = this.text.charCodeAt(offset) === BREAK ? offset + 1 : this.match(LINE_REST, offset);
    if (next === -1) throw GIVE_UP;
    this.end = offset;
    this.advance(next);
  }

  private atDash(): boolean {
    const next = this.text.charCodeAt(this.position + 1);
    return this.text.charCodeAt(this.position) === DASH && (next === SPACE || next === BREAK);
  }

  private collection(depth: number): void {
    const { column, composer } = this;
    const isList = this.atDash();
    if (depth > MAX_DEPTH) throw GIVE_UP;
    composer.open(isList ? "list" : "mapping", this.position);
    do {
      if (isList) this.item(column, depth);
      else this.entry(column, depth);
    } while (this.column === column && (!isList || this.atDash()));
    if (this.column > column) throw GIVE_UP;
    composer.close(this.end);
  }

  private item(column: number, depth: number): void {
    const dash = this.position;
    const start = this.skipSpaces(dash + 1);
    if (this.match(KEY, start) === -1) this.value(dash + 1, column, false, depth);
    else {
      this.position = start;
      this.column = column + start - dash;
      this.collection(depth + 1);
    }
  }

  private entry(column: number, depth: number): void {
    const { text, position: start } = this;
    const end = this.match(KEY, start);
    if (end === -1 || end - start > MAX_KEY_LENGTH) throw GIVE_UP;
    if (text[start] === '"') this.composer.scalar("double", start, end, text.slice(start + 1, end - 1), false);
    else this.composer.scalar("plain", start, end, text.slice(start, end), true);
    this.value(end + 1, column, true, depth);
  }

  /** What follows a `:` or a `-` in the given column. */
  private value(indicatorEnd: number, column: number, isEntry: boolean, depth: number): void {
    const start = this.skipSpaces(indicatorEnd);
    const first = this.text.charCodeAt(start);
    if (first !== BREAK && first !== HASH) {
      this.leaf(start, column);
      return;
    }
    this.finishLine(indicatorEnd);
    if (this.column < column || (this.column === column && !(isEntry && this.atDash()))) {
      this.composer.scalar("plain", indicatorEnd, indicatorEnd, "", true);
    } else if (this.atDash() || this.match(KEY, this.position) !== -1) this.collection(depth + 1);
    else this.leaf(this.position, column);
  }

  private leaf(start: number, column: number): void {
    const first = this.text[start];
    if (first === '"' || first === "'") this.quoted(start, column, first === '"' ? "double" : "single");
    else if (first === "|" || first === ">") this.block(start, column, first === "|" ? "literal" : "folded");
    else if (first === "[") this.flow(start, "flow-list");
    else if (first === "{" && this.text[start + 1] === "}") this.flow(start, "flow-mapping");
    else this.plain(start, column);
  }

  /** An empty mapping, or a list of simple scalars on one line. */
  private flow(start: number, kind: NodeKind): void {
    const { text, composer } = this;
    composer.open(kind, start);
    let position = this.skipSpaces(start + 1);
    while (text[position] !== (kind === "flow-list" ? "]" : "}")) {
      const end = this.match(FLOW_ITEM, position);
      if (end === -1) throw GIVE_UP;
      const style = text[position] === '"' ? "double" : text[position] === "'" ? "single" : "plain";
      const quote = style === "plain" ? 0 : 1;
      composer.scalar(style, position, end, text.slice(position + quote, end - quote), style === "plain");
      position = this.skipSpaces(end);
      if (text[position] === ",") position = this.skipSpaces(position + 1);
    }
    composer.close(position + 1);
    this.finishLine(position + 1);
  }

  private plain(start: number, column: number): void {
    const { text } = this;
    const line = text.slice(start, text.indexOf("\n", start));
    const comment = line.indexOf(" #");
    let end = start + (comment === -1 ? line.length : comment);
    while (text.charCodeAt(end - 1) === SPACE) end--;
    this.advance(start + line.length + 1);
    const isOneLine = this.column <= column;
    while (this.column > column) {
      end = text.indexOf("\n", this.position);
      this.advance(end + 1);
    }
    const written = end === start + line.length ? line : text.slice(start, end);
    if (NOT_PLAIN.test(written) || written.endsWith(" ")) throw GIVE_UP;
    this.end = end;
    this.composer.scalar("plain", start, end, isOneLine ? written : this.decode("plain", start, end), true);
  }

  private quoted(start: number, column: number, kind: NodeKind): void {
    const end = this.match(QUOTED, start);
    const inner = this.text.slice(start + 1, end - 1);
    if (end === -1) throw GIVE_UP;
    const isVerbatim = !/[\\'\n]/.test(inner);
    if (!isVerbatim && new RegExp(`\\n(?! {${column + 1}}|\\n)`).test(inner)) throw GIVE_UP;
    this.composer.scalar(kind, start, end, isVerbatim ? inner : this.decode(kind, start + 1, end - 1), false);
    this.finishLine(end);
  }

  private block(start: number, column: number, kind: NodeKind): void {
    const { text } = this;
    const from = this.match(BLOCK_HEADER, start);
    const indent = this.skipSpaces(from) - from;
    if (from === -1 || indent <= column || text.charCodeAt(from + indent) <= BREAK) throw GIVE_UP;

    let [line, end, isRagged] = [from, from, false];
    for (; line < text.length; line = text.indexOf("\n", line) + 1) {
      const first = this.skipSpaces(line);
      const isBlank = text.charCodeAt(first) === BREAK;
      if (isBlank && first - line <= indent) isRagged ||= first > line;
      else if (first - line < indent) break;
      else end = text.indexOf("\n", first);
    }
    const strips = text[start + 1] === "-";
    const content =
      kind === "literal" && !isRagged
        ? text.slice(from + indent, strips ? end : end + 1).replaceAll(`\n${text.slice(from, from + indent)}`, "\n")
        : this.decode(kind, from, end + 1, indent, strips);
    this.composer.scalar(kind, start, end, content, false);
    this.end = end;
    this.advance(line);
  }

  /** Escapes and line folding are left to the library. */
  private decode(kind: NodeKind, valueStart: number, valueEnd: number, indent = -1, strips = false): string {
    const style = (NODE_KINDS.indexOf(kind) + 1) as ScalarEvent["style"];
    const chomping = strips ? CHOMPING_MODE.STRIP : CHOMPING_MODE.CLIP;
    const unmarked = { anchorStart: -1, anchorEnd: -1, tagStart: -1, tagEnd: -1 };
    return getScalarValue(this.text, {
      type: EVENT_ID.SCALAR,
      valueStart,
      valueEnd,
      style,
      chomping,
      indent,
      fast: false,
      ...unmarked,
    });
  }
}
