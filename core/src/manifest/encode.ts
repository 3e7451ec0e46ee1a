import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { utf8fromStringLoose } from "@exodus/bytes/utf8.js";
import { utf16fromStringLoose } from "@exodus/bytes/utf16.js";

// Decoding drops a file's byte order mark. These put it back, for a file that is edited in place.

export function isUtf16(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes)?.startsWith("utf-16") ?? false;
}

/** The text with a byte order mark, if the original file has one. */
export function withMarkOf(original: Uint8Array, text: string): string {
  return getBOMEncoding(original) ? `\uFEFF${text}` : text;
}

/** The text as bytes, in the encoding of the original file. */
export function encodeLike(original: Uint8Array, text: string): Uint8Array {
  const marked = withMarkOf(original, text);
  if (!isUtf16(original)) return utf8fromStringLoose(marked);
  const isLittleEndian = getBOMEncoding(original) === "utf-16le";
  return isLittleEndian ? utf16fromStringLoose(marked, "uint8-le") : utf16fromStringLoose(marked, "uint8-be");
}
