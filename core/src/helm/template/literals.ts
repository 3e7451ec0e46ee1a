import { decodeUtf8, encodeUtf8 } from "./bytes.ts";

// Go's literals. Each function gives undefined for one that Go refuses.

const SIMPLE_ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\\": "\\",
};
const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2}|.)/gs;

export function stringLiteral(literal: string): string | undefined {
  const body = literal.slice(1, -1);
  if (literal[0] === "`") return body.replaceAll("\r", "");
  if (!body.includes("\\")) return body;
  let isValid = true;
  const text = body.replace(ESCAPE, (sequence) => {
    const bytes = unescaped(sequence, literal.charAt(0));
    isValid &&= bytes !== undefined;
    return bytes ?? "";
  });
  return isValid ? text : undefined;
}

function unescaped(sequence: string, quote: string): string | undefined {
  const letter = sequence.charAt(1);
  if (sequence.length === 2) return letter === quote ? quote : SIMPLE_ESCAPES[letter];
  if (/\d/.test(letter)) return String.fromCharCode(Number.parseInt(sequence.slice(1), 8));
  const code = Number.parseInt(sequence.slice(2), 16);
  if (letter === "x") return String.fromCharCode(code);
  return code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? undefined : encodeUtf8(String.fromCodePoint(code));
}

export function characterLiteral(literal: string): bigint | undefined {
  const bytes = stringLiteral(literal) ?? "";
  const [character, ...rest] = bytes.length === 1 ? bytes : decodeUtf8(bytes);
  return character === undefined || rest.length > 0 ? undefined : BigInt(character.codePointAt(0) ?? 0);
}

const INTEGER = /^(?:0x[\da-f]+|0o[0-7]+|0b[01]+|0|[1-9]\d*)$/;
const DECIMAL_FLOAT = /^(?=.*[.e])(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/;
const HEX_FLOAT = /^0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)p([+-]?\d+)$/;

export function numberLiteral(literal: string): bigint | number | undefined {
  const written = literal.toLowerCase().replace(/^[+-]/, "");
  // An underscore is allowed between two digits, or after the prefix.
  const separator = written.startsWith("0x") ? /(?<=[\da-fx])_(?=[\da-f])/g : /(?<=[\dob])_(?=\d)/g;
  const magnitude = unsignedNumber(written.replace(separator, "").replace(/^0([0-7]+)$/, "0o$1"));
  if (magnitude === undefined) return undefined;
  const value = literal[0] === "-" ? -magnitude : magnitude;
  const fits = typeof value === "bigint" ? value >= -(2n ** 63n) && value < 2n ** 64n : Number.isFinite(value);
  return fits ? value : undefined;
}

function unsignedNumber(digits: string): bigint | number | undefined {
  if (INTEGER.test(digits)) return BigInt(digits);
  if (DECIMAL_FLOAT.test(digits)) return Number(digits);
  const [, whole, fraction = "", exponent] = digits.match(HEX_FLOAT) ?? [];
  return whole === undefined
    ? undefined
    : Number(`0x${whole}${fraction}`) * 2 ** (Number(exponent) - 4 * fraction.length);
}
