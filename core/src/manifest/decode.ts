import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { LIMITS, megabytes, Refusal } from "../limits.ts";
import { countBreaks } from "../yaml/lines.ts";

/**
 * The one place where bytes become text. It is the WHATWG "decode", which is also how kubectl reads a file: UTF-8, or
 * UTF-16 after a byte order mark. The mark is dropped, and invalid bytes become U+FFFD.
 */
export function decodeBytes(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** The text of a user's file. Throws a `Refusal` if it is too large, or if writing it out again would lose characters. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes.length > LIMITS.inputBytes)
    throw new Refusal(`It is larger than the limit of ${megabytes(LIMITS.inputBytes)}.`);
  const text = decodeBytes(bytes);
  const replaced = text.indexOf("\uFFFD");
  if (replaced === -1 || bytes.some(startsReplacementCharacter)) return text;
  throw new Refusal(`Line ${countBreaks(text, replaced) + 1} is not valid UTF-8. Save the file as UTF-8.`);
}

/** A valid file may hold U+FFFD itself. */
function startsReplacementCharacter(byte: number, index: number, bytes: Uint8Array): boolean {
  return byte === 0xef && bytes[index + 1] === 0xbf && bytes[index + 2] === 0xbd;
}
