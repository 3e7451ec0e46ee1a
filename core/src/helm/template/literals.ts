import { MIN_INT64, parseGoFloat, parseInteger } from "../functions/go-numbers.ts";
import { CONTROLS } from "../functions/go-text.ts";
import { decodeUtf8, encodeUtf8 } from "./bytes.ts";

// Go's literals. Each function gives undefined for one that Go refuses.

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
  if (sequence.length === 2) return letter === quote || letter === "\\" ? letter : CONTROLS[letter];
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

export function numberLiteral(literal: string): bigint | number | undefined {
  const integer = parseInteger(literal, "literal");
  if (integer !== undefined) return integer >= MIN_INT64 && integer < 2n ** 64n ? integer : undefined;
  return /[.ep]/i.test(literal) ? parseGoFloat(literal) : undefined;
}
