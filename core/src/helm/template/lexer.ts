import { hex } from "../functions/go-text.ts";
import { decodeUtf8 } from "./bytes.ts";
import { TemplateSyntaxError } from "./syntax.ts";

export type TokenKind =
  "}}" | "word" | "field" | "variable" | "dot" | "number" | "string" | "character" | "(" | ")" | "|" | "," | "=" | ":=";

// Words are checked for real letters afterwards, where they have bytes beyond ASCII.
const WORD = /[\w\x80-\xff]*/y;
const NUMBER =
  /[+-]?(?:0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][+-]?[\d_]*)?|0[oO][0-7_]*|0[bB][01_]*|[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?[\d_]*)?)i?/y;
const AFTER_WORD = new Set(".,|:()");
const NOT_IN_WORD = /[^\p{L}\p{Nd}_]/u;

export const isSpace = (code: number): boolean => code === 32 || code === 10 || code === 9 || code === 13;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** Reads the tokens of actions. It holds one token at a time, so that a large chart makes no garbage. */
export class Lexer {
  kind: TokenKind = "}}";
  start = 0;
  end = 0;
  followsSpace = false;

  constructor(private readonly source: string) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** Moves to the token at or after `offset`. A `}}` that trims starts at its `-`. */
  next(offset = this.end): void {
    const { source } = this;
    let start = offset;
    while (isSpace(source.charCodeAt(start))) start++;
    this.followsSpace = start > offset;
    this.start = start;
    this.end = start + 1;
    this.kind = this.read(source.charAt(start));
  }

  private read(first: string): TokenKind {
    const { source, start } = this;
    switch (first) {
      case "(":
      case ")":
      case "|":
      case ",":
      case "=":
        return first;
      case ":":
        if (source[this.end++] !== "=") this.fail("expected :=");
        return ":=";
      case "}":
        if (source[this.end++] !== "}") this.fail('unexpected "}" in an action');
        return "}}";
      case '"':
        return this.quoted(first, "string", "unterminated quoted string");
      case "'":
        return this.quoted(first, "character", "unterminated character constant");
      case "`":
        this.end = source.indexOf("`", start + 1) + 1 || this.fail("unterminated raw quoted string");
        return "string";
      case "$":
        this.word(start + 1);
        return "variable";
      case ".":
        if (isDigit(source.charCodeAt(start + 1))) return this.number();
        this.word(start + 1);
        return this.end === start + 1 ? "dot" : "field";
      case "-":
        if (!this.followsSpace || !source.startsWith("}}", start + 1)) return this.number();
        this.end = start + 3;
        return "}}";
      case "+":
        return this.number();
      case "":
        return this.fail("unclosed action");
    }
    if (isDigit(source.charCodeAt(start))) return this.number();
    this.word(start);
    return "word";
  }

  private word(from: number): void {
    const { source } = this;
    let end = from;
    for (let code = source.charCodeAt(end); ; code = source.charCodeAt(++end)) {
      const lower = code | 32;
      if (!((lower >= 97 && lower <= 122) || code === 95 || isDigit(code))) break;
    }
    if (source.charCodeAt(end) >= 128) {
      end = this.endOf(WORD, end);
      const [bad] = decodeUtf8(source.slice(from, end)).match(NOT_IN_WORD) ?? [];
      if (bad !== undefined) this.failAtCharacter(bad);
    }
    this.end = end;
    const after = source.charAt(end);
    if (isSpace(source.charCodeAt(end)) || after === "" || AFTER_WORD.has(after)) return;
    if (!source.startsWith("}}", end)) this.failAtCharacter(after);
  }

  private number(): TokenKind {
    this.end = this.endOf(NUMBER, this.start);
    const end = this.endOf(WORD, this.end);
    if (end > this.end) this.fail(`bad number syntax: "${decodeUtf8(this.source.slice(this.start, end))}"`);
    return "number";
  }

  private quoted(quote: string, kind: TokenKind, unterminated: string): TokenKind {
    for (let at = this.start + 1; ; at++) {
      let character = this.source[at];
      if (character === quote) {
        this.end = at + 1;
        return kind;
      }
      if (character === "\\") character = this.source[++at];
      if (character === undefined || character === "\n") this.fail(unterminated);
    }
  }

  private endOf(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.source) ? pattern.lastIndex : from;
  }

  private failAtCharacter(character: string): never {
    const code = hex(character.codePointAt(0) ?? 0, 4).toUpperCase();
    return this.fail(`bad character U+${code} '${character}'`);
  }

  fail(message: string): never {
    throw new TemplateSyntaxError(message, this.start);
  }
}
