import { counted, define, type FunctionTable } from "../template/function.ts";
import { checkListLength, checkTextLength } from "../template/limits.ts";
import { type GoValue, typedList, typedMap } from "../template/value.ts";
import { characters, quote, toUnicode, trimSpace } from "./go-text.ts";
import { formatValue, joinTexts, print, toText } from "./print.ts";
import { printf } from "./printf.ts";

export function repeat(text: string, count: number): string {
  if (count < 0) throw new Error("strings: negative Repeat count");
  checkTextLength(text.length * count);
  return text === "" ? "" : text.repeat(count);
}

/** Fails where Go's `text[start:end]` does. */
export function checkBounds(start: number, end: number, length: number): void {
  if (start < 0 || end > length || start > end) {
    throw new Error(`runtime error: slice bounds out of range [${start}:${end}] with length ${length}`);
  }
}

function replace(old: string, replacement: string, text: string): string {
  const parts = old === "" ? ["", ...characters(text), ""] : text.split(old);
  checkTextLength(text.length + (parts.length - 1) * (replacement.length - old.length));
  return parts.join(replacement);
}

function indent(width: number, text: string): string {
  const margin = repeat(" ", width);
  return margin + replace("\n", `\n${margin}`, text);
}

/** With a positive `count`, the last part holds the rest. */
function split(separator: string, text: string, count = -1): string[] {
  const parts = separator === "" ? characters(text) : text.split(separator);
  checkListLength(parts.length);
  if (count < 0 || parts.length <= count) return parts;
  return count === 0 ? [] : [...parts.slice(0, count - 1), parts.slice(count - 1).join(separator)];
}

const numbered = (parts: string[]) =>
  typedMap(
    "map[string]string",
    parts.map((part, index) => [`_${index}`, part]),
  );

const trimAll = define(["string", "string"], (cutset, text) => {
  const cut = new Set(characters(cutset).map(toUnicode));
  const isKept = (character: string) => !cut.has(toUnicode(character));
  const all = characters(text);
  return all.slice(Math.max(0, all.findIndex(isKept)), all.findLastIndex(isKept) + 1).join("");
});

function substring(start: number, end: number, text: string): string {
  const to = start >= 0 && (end < 0 || end > text.length) ? text.length : end;
  checkBounds(Math.max(start, 0), to, text.length);
  return text.slice(Math.max(start, 0), to);
}

/** Keeps `width` bytes, dots included, around `offset`. */
function abbreviate(text: string, offset: number, width: number): string {
  if (width < 4 || text.length <= width) return text;
  const start = Math.min(offset, text.length - (width - 3));
  if (start <= 4) return `${text.slice(0, width - 3)}...`;
  return `...${start + width - 3 < text.length ? abbreviate(text.slice(start), 0, width - 3) : text.slice(start)}`;
}

const joinPresent = (format: (value: GoValue) => string) =>
  define(["...any"], (values) =>
    joinTexts(
      values.filter((value) => value !== null),
      " ",
      format,
    ),
  );

export const STRING_FUNCTIONS: FunctionTable = {
  print: define(["...any"], print),
  println: define(["...any"], (values) => `${joinTexts(values, " ", formatValue)}\n`),
  printf: define(["string", "...any"], printf),
  toString: define(["any"], toText),
  hello: define([], () => "Hello!"),
  quote: joinPresent((value) => quote(toText(value))),
  squote: joinPresent((value) => `'${formatValue(value)}'`),
  cat: joinPresent(formatValue),
  indent: define(["int", "string"], indent),
  nindent: define(["int", "string"], (width, text) => `\n${indent(width, text)}`),
  replace: define(["string", "string", "string"], replace),
  repeat: define(["int", "string"], (count, text) => repeat(text, count)),
  plural: define(["string", "string", "int"], (one, many, count) => (count === 1 ? one : many)),
  contains: define(["string", "string"], (part, text) => text.includes(part)),
  hasPrefix: define(["string", "string"], (prefix, text) => text.startsWith(prefix)),
  hasSuffix: define(["string", "string"], (suffix, text) => text.endsWith(suffix)),
  trim: define(["string"], trimSpace),
  trimAll,
  trimall: trimAll,
  trimPrefix: define(["string", "string"], (prefix, text) => text.slice(text.startsWith(prefix) ? prefix.length : 0)),
  trimSuffix: define(["string", "string"], (suffix, text) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
  trunc: define(["int", "string"], (length, text) => (length < 0 ? text.slice(length) : text.slice(0, length))),
  substr: define(["int", "int", "string"], substring),
  abbrev: define(["int", "string"], (width, text) => abbreviate(text, 0, width)),
  abbrevboth: define(["int", "int", "string"], (offset, width, text) =>
    offset > 0 && width < 7 ? text : abbreviate(text, offset, width),
  ),
  split: define(["string", "string"], (separator, text, context) => counted(numbered(split(separator, text)), context)),
  splitn: define(["string", "int", "string"], (separator, count, text, context) =>
    counted(numbered(split(separator, text, count)), context),
  ),
  splitList: define(["string", "string"], (separator, text) => typedList("[]string", split(separator, text))),
};
