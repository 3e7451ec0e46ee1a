import { checkTextLength } from "../template/limits.ts";
import { GoObject, type GoValue, isList, SizedInt, sortedKeys } from "../template/value.ts";
import { formatFloat } from "./go-numbers.ts";
import { CONTROLS, fromCodePoint, hex, quote, replaceNonAscii, toValidUtf8 } from "./go-text.ts";
import { joinTexts } from "./print.ts";

/** A value that the format cannot hold, or text that is not in the format. Most of Helm's converters swallow it. */
export class ConversionError extends Error {}

const MAX_DEPTH = 1000;

export function checkForCycle(depth: number): void {
  if (depth > MAX_DEPTH) throw new ConversionError("json: unsupported value: encountered a cycle");
}

export function jsonNumber(value: number): string {
  if (!Number.isFinite(value)) throw new ConversionError(`json: unsupported value: ${formatFloat(value)}`);
  return Object.is(value, -0) ? "-0" : String(value);
}

const SEPARATORS: Readonly<Record<string, string>> = { "\xe2\x80\xa8": "\\u2028", "\xe2\x80\xa9": "\\u2029" };

function jsonString(value: string, escapesHtml: boolean): string {
  const text = replaceNonAscii(JSON.stringify(value), (character) =>
    character.length === 1 ? "\\ufffd" : (SEPARATORS[character] ?? character),
  );
  return escapesHtml ? text.replace(/[<>&]/g, (character) => `\\u${hex(character.charCodeAt(0), 4)}`) : text;
}

/** Go's `json.Marshal`. Throws `ConversionError`. */
export function toJson(root: GoValue, { indent = "", escapesHtml = true } = {}): string {
  function write(value: GoValue, depth: number, isStruct = false): string {
    if (typeof value === "string") return jsonString(value, escapesHtml);
    if (typeof value === "number") return jsonNumber(value);
    if (typeof value !== "object" || value === null) return String(value);
    if (value instanceof SizedInt) return String(value.value);
    checkForCycle(depth);
    if (value instanceof GoObject) return write(value.json(), depth, true);
    if (value.isNil) return "null";
    const margin = indent && `\n${indent.repeat(depth + 1)}`;
    const content = isList(value)
      ? joinTexts(value, `,${margin}`, (item) => write(item, depth + 1))
      : joinTexts(isStruct ? value.keys() : sortedKeys(value), `,${margin}`, (key) => {
          return `${jsonString(key, escapesHtml)}:${indent && " "}${write(value.get(key) ?? null, depth + 1)}`;
        });
    const inner = content && margin + content + margin.slice(0, -indent.length);
    return isList(value) ? `[${inner}]` : `{${inner}}`;
  }
  const text = write(root, 0);
  checkTextLength(text.length);
  return text;
}

/** Go's `json.Unmarshal`, with its messages, which `fromJson` hands to the template. Throws `ConversionError`. */
export function parseJson(text: string): GoValue {
  const reader = new JsonReader(text);
  const value = reader.value(0);
  if (reader.peek() !== undefined) reader.fail("after top-level value");
  return value;
}

const WORDS: Readonly<Record<string, GoValue>> = { true: true, false: false, null: null };

const ESCAPE = /\\u(d[89ab]..)\\u(d[c-f]..)|\\u(....)|\\(.)/gi;

function resolveEscape(_: string, high?: string, low?: string, unit?: string, letter = ""): string {
  if (unit !== undefined) return fromCodePoint(Number(`0x${unit}`));
  if (high === undefined) return CONTROLS[letter] ?? letter;
  return fromCodePoint(String.fromCharCode(Number(`0x${high}`), Number(`0x${low}`)).codePointAt(0) ?? 0);
}

class JsonReader {
  private position = 0;

  constructor(private readonly text: string) {}

  /** The next character that is not a space. */
  peek(): string | undefined {
    this.take(/[ \t\r\n]+/y);
    return this.text[this.position];
  }

  /** Inside a token, Go takes the end of the text for a space. */
  fail(place: string, isInToken = false): never {
    const code = this.position < this.text.length ? this.text.charCodeAt(this.position) : isInToken ? 32 : undefined;
    if (code === undefined) throw new ConversionError("unexpected end of JSON input");
    throw new ConversionError(`invalid character ${quote(fromCodePoint(code), "'")} ${place}`);
  }

  value(depth: number): GoValue {
    const first = this.peek() ?? "";
    if (first === '"') return this.string();
    if (first === "[" || first === "{") {
      if (depth > MAX_DEPTH) this.fail("exceeded max depth");
      this.position++;
      return first === "[" ? this.list(depth + 1) : this.map(depth + 1);
    }
    if (/[-\d]/.test(first)) return this.number();
    const word = Object.keys(WORDS).find((name) => name[0] === first) ?? this.fail("looking for beginning of value");
    for (const letter of word) {
      if (this.text[this.position] !== letter) this.fail(`in literal ${word} (expecting '${letter}')`, true);
      this.position++;
    }
    return WORDS[word] ?? null;
  }

  private take(pattern: RegExp): boolean {
    pattern.lastIndex = this.position;
    if (!pattern.test(this.text)) return false;
    this.position = pattern.lastIndex;
    return true;
  }

  private accept(character: string): boolean {
    if (this.peek() !== character) return false;
    this.position++;
    return true;
  }

  private list(depth: number): GoValue {
    const list: GoValue[] = [];
    if (this.accept("]")) return list;
    do list.push(this.value(depth));
    while (this.accept(","));
    return this.accept("]") ? list : this.fail("after array element");
  }

  private map(depth: number): GoValue {
    const map = new Map<string, GoValue>();
    if (this.accept("}")) return map;
    do {
      const key = this.peek() === '"' ? this.string() : this.fail("looking for beginning of object key string");
      map.set(key, this.accept(":") ? this.value(depth) : this.fail("after object key"));
    } while (this.accept(","));
    return this.accept("}") ? map : this.fail("after object key:value pair");
  }

  private number(): number {
    const start = this.position;
    this.take(/-/y);
    if (!this.take(/0|\d+/y)) this.fail("in numeric literal", true);
    if (this.take(/\./y) && !this.take(/\d+/y)) this.fail("after decimal point in numeric literal", true);
    if (this.take(/e[-+]?/iy) && !this.take(/\d+/y)) this.fail("in exponent of numeric literal", true);
    const written = this.text.slice(start, this.position);
    if (Number.isFinite(Number(written))) return Number(written);
    throw new ConversionError(`json: cannot unmarshal number ${written} into Go value of type float64`);
  }

  private string(): string {
    const start = ++this.position;
    while (this.take(/[ !#-[\]-\xff]+|\\["\\/bfnrt]|\\u[\da-fA-F]{4}/y));
    if (this.take(/\\u[\da-fA-F]*/y)) this.fail("in \\u hexadecimal character escape", true);
    if (this.take(/\\/y)) this.fail("in string escape code", true);
    if (!this.take(/"/y)) this.fail("in string literal");
    return toValidUtf8(this.text.slice(start, this.position - 1)).replace(ESCAPE, resolveEscape);
  }
}
