import { codePointOf, hex, isPrintable, replaceNonAscii } from "../functions/go-text.ts";
import { print } from "../functions/print.ts";
import { COMPARISONS } from "./comparisons.ts";
import { define, type FunctionTable } from "./function.ts";
import {
  ByteSlice,
  type GoValue,
  integerOf,
  isList,
  isMap,
  isTrue,
  type TemplateFunction,
  typeOf,
  uint8,
  zeroItemOf,
} from "./value.ts";

export function itemOf(collection: GoValue, key: GoValue): GoValue {
  if (isMap(collection)) {
    if (typeof key === "string") return collection.get(key) ?? zeroItemOf(collection);
    throw new Error(
      key === null ? "value is nil; should be of type string" : `value has type ${typeOf(key)}; should be string`,
    );
  }
  const items = collection instanceof ByteSlice ? collection.bytes : collection;
  if (items === null) throw new Error("index of nil pointer");
  if (typeof items !== "string" && !isList(items)) throw new Error(`can't index item of type ${typeOf(items)}`);
  const index = integerOf(key);
  if (index === undefined)
    throw new Error(`cannot index slice/array with ${key === null ? "nil" : `type ${typeOf(key)}`}`);
  if (index < 0 || index >= items.length) throw new Error(`index out of range: ${index}`);
  if (typeof items === "string") return uint8(items.charAt(Number(index)));
  return items[Number(index)] ?? null;
}

function lengthOf(value: GoValue): number {
  if (typeof value === "string" || isList(value)) return value.length;
  if (isMap(value)) return value.size;
  if (value instanceof ByteSlice) return value.bytes.length;
  throw new Error(value === null ? "len of nil pointer" : `len of type ${typeOf(value)}`);
}

const HTML_ESCAPES: Readonly<Record<string, string>> = {
  '"': "&#34;",
  "'": "&#39;",
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  "\0": "\xef\xbf\xbd",
};

const unicodeEscape = (character: string): string => `\\u${hex(codePointOf(character), 4).toUpperCase()}`;

function escapeForJs(text: string): string {
  const ascii = text.replace(/[\\'"]/g, "\\$&").replace(/[<>&=]|[^ -\xff]/g, unicodeEscape);
  return replaceNonAscii(ascii, (character) => (isPrintable(character) ? character : unicodeEscape(character)));
}

const escapeForQuery = (text: string): string =>
  text.replace(/[^\w.~-]/g, (byte) => (byte === " " ? "+" : `%${hex(byte.charCodeAt(0), 2).toUpperCase()}`));

function escaper(escapeText: (text: string) => string): TemplateFunction {
  return define(["...any"], (values) => escapeText(print(values.map((value) => value ?? "<no value>"))));
}

/** The functions of the language itself. `and` and `or` are the compiler's, and `slice` and the print functions are in functions/. */
export const BUILT_INS: FunctionTable = {
  ...COMPARISONS,
  not: define(["any"], (value) => !isTrue(value)),
  len: define(["any"], (value) => BigInt(lengthOf(value))),
  index: define(["any", "...any"], (collection, keys) => {
    if (collection === null) throw new Error("index of untyped nil");
    return keys.reduce(itemOf, collection);
  }),
  // No value in a chart is a function.
  call: define(["any", "...any"], (value) => {
    throw new Error(value === null ? "call of nil" : `non-function of type ${typeOf(value)}`);
  }),
  html: escaper((text) => text.replace(/["'&<>\0]/g, (character) => HTML_ESCAPES[character] ?? character)),
  js: escaper(escapeForJs),
  urlquery: escaper(escapeForQuery),
};
