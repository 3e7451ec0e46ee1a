import { isList, type List, type Mapping, type Value } from "../value/value.ts";

const SHORT_ESCAPES = '"\\\n\t\r\b\f';
const LINE_SEPARATOR = 0x2028;
const PARAGRAPH_SEPARATOR = 0x2029;

/** What takes more than one byte inside a string of Go's JSON. */
const WIDE_IN_JSON = /[^ -\x7f]|["\\<>&]/g;

/** Looking a small subtree up costs more than measuring it. */
const MIN_CACHED_SIZE = 512;
const knownSizes = new WeakMap<List | Mapping, number>();

/** Each half of a surrogate pair stands for two of its character's four bytes. */
function wideSize(unit: number): number {
  return unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 2 : 3;
}

export function utf8Size(text: string): number {
  let size = 0;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    size += unit < 0x80 ? 1 : wideSize(unit);
  }
  return size;
}

function stringSize(text: string): number {
  let size = text.length + 2;
  for (WIDE_IN_JSON.lastIndex = 0; WIDE_IN_JSON.test(text); ) {
    const unit = text.charCodeAt(WIDE_IN_JSON.lastIndex - 1);
    if (unit < 0x80) size += SHORT_ESCAPES.includes(String.fromCharCode(unit)) ? 1 : 5;
    else size += unit === LINE_SEPARATOR || unit === PARAGRAPH_SEPARATOR ? 5 : wideSize(unit) - 1;
  }
  return size;
}

/** The bytes of a value in the compact JSON that kubectl writes. */
export function jsonSize(value: Value): number {
  if (typeof value === "string") return stringSize(value);
  // An integer beyond 64 bits is a float to Go.
  if (typeof value === "bigint") return String(BigInt.asIntN(64, value) === value ? value : Number(value)).length;
  if (typeof value !== "object" || value === null) return String(value).length;

  const known = knownSizes.get(value);
  if (known !== undefined) return known;
  // Each part is followed by a comma or by the closing bracket.
  let parts = 0;
  if (isList(value)) for (const item of value) parts += jsonSize(item) + 1;
  else for (const key in value) parts += stringSize(key) + 1 + jsonSize(value[key] ?? null) + 1;
  const size = 1 + Math.max(parts, 1);
  if (size >= MIN_CACHED_SIZE) knownSizes.set(value, size);
  return size;
}
