import { decodeUtf8, encodeUtf8, isAscii } from "../template/bytes.ts";
import { LIMITS, LimitError } from "../template/limits.ts";

// What Go's `unicode`, `utf8` and `strconv` packages know about text, for byte strings.

/** One well-formed UTF-8 sequence of several bytes. */
const MULTIBYTE =
  "[\\xc2-\\xdf][\\x80-\\xbf]|(?:\\xe0[\\xa0-\\xbf]|\\xed[\\x80-\\x9f]|[\\xe1-\\xec\\xee\\xef][\\x80-\\xbf]|" +
  "(?:\\xf0[\\x90-\\xbf]|\\xf4[\\x80-\\x8f]|[\\xf1-\\xf3][\\x80-\\xbf])[\\x80-\\xbf])[\\x80-\\xbf]";
const CHARACTER = new RegExp(`${MULTIBYTE}|[^]`, "g");
const NON_ASCII_CHARACTER = new RegExp(`${MULTIBYTE}|[\\x80-\\xff]`, "g");

/** The bytes of each character. A byte that is not UTF-8 counts as one character. */
export function characters(text: string): string[] {
  if (text.length > LIMITS.characterBytes)
    throw new LimitError(`the text is over this function's limit of ${LIMITS.characterBytes / 2 ** 20} MiB`);
  return isAscii(text) ? text.split("") : (text.match(CHARACTER) ?? []);
}

export const isInvalidByte = (character: string): boolean => character.length === 1 && character >= "\x80";

export const replaceNonAscii = (text: string, replace: (character: string) => string): string =>
  text.replace(NON_ASCII_CHARACTER, replace);

/** As Go ranges over a string: each single byte that is not UTF-8 becomes U+FFFD. */
export const toValidUtf8 = (text: string): string =>
  replaceNonAscii(text, (character) => (character.length === 1 ? "\xef\xbf\xbd" : character));

export const toUnicode = (text: string): string => (isAscii(text) ? text : decodeUtf8(toValidUtf8(text)));

/** Applies a change of text to a byte string. */
export const asUnicode = (text: string, change: (unicode: string) => string): string =>
  encodeUtf8(change(toUnicode(text)));

/** The bytes of a code point, or of U+FFFD if it is none. */
export function fromCodePoint(code: number | bigint): string {
  const isValid = code >= 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return encodeUtf8(isValid ? String.fromCodePoint(Number(code)) : "\ufffd");
}

export const codePointOf = (character: string): number => toUnicode(character).codePointAt(0) ?? 0;

export const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, "0");

const SPACE =
  "[\\t-\\r ]|\\xc2[\\x85\\xa0]|\\xe1\\x9a\\x80|\\xe2\\x80[\\x80-\\x8a\\xa8\\xa9\\xaf]|\\xe2\\x81\\x9f|\\xe3\\x80\\x80";
const SPACE_AHEAD = new RegExp(SPACE, "y");
const SPACE_BEHIND = new RegExp(`(?<=(${SPACE}))`, "y");

/** The first offset from `from` on that is not white space. */
export function skipSpace(text: string, from: number): number {
  let offset = from;
  for (SPACE_AHEAD.lastIndex = from; SPACE_AHEAD.test(text); ) offset = SPACE_AHEAD.lastIndex;
  return offset;
}

export function trimSpace(text: string): string {
  const start = skipSpace(text, 0);
  let end = text.length;
  while (end > start) {
    SPACE_BEHIND.lastIndex = end;
    const space = SPACE_BEHIND.exec(text)?.[1];
    if (space === undefined) break;
    end -= space.length;
  }
  return text.slice(start, end);
}

export const isPrintable = (character: string): boolean => /[\p{L}\p{M}\p{N}\p{P}\p{S} ]/u.test(toUnicode(character));

/** The control characters that Go writes as a backslash and a letter, by that letter. */
export const CONTROLS: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

const ESCAPES = Object.fromEntries(Object.entries(CONTROLS).map(([letter, control]) => [control, `\\${letter}`]));
const NEEDS_ESCAPE = new RegExp(`${MULTIBYTE}|[^ -~]|["'\\\\]`, "g");

/** A Go string literal, or with `'` a character literal. */
export function quote(text: string, mark: '"' | "'" = '"', asciiOnly = false): string {
  const escaped = text.replace(NEEDS_ESCAPE, (character) => {
    if (character === mark || character === "\\") return `\\${character}`;
    if (character === '"' || character === "'") return character;
    if (character.length === 1) return ESCAPES[character] ?? `\\x${hex(character.charCodeAt(0), 2)}`;
    if (!asciiOnly && isPrintable(character)) return character;
    const code = codePointOf(character);
    return code > 0xffff ? `\\U${hex(code, 8)}` : `\\u${hex(code, 4)}`;
  });
  return mark + escaped + mark;
}
