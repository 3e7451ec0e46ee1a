import { latin1fromString, latin1toString } from "@exodus/bytes/single-byte.js";
import { utf8fromStringLoose, utf8toStringLoose } from "@exodus/bytes/utf8.js";

// Go's strings are bytes: `len`, `trunc` and `b64dec` count, cut and make bytes that need not be text. So inside the
// renderer every string is a byte string, which has one character from 0 to 255 for each byte. ASCII is the same in both.

const NOT_ASCII = /[\u0080-\uffff]/;

export const isAscii = (text: string): boolean => !NOT_ASCII.test(text);

export const byteStringOf = (bytes: Uint8Array): string => latin1toString(bytes);
export const bytesOf = (byteString: string): Uint8Array => latin1fromString(byteString);

/** Text as the byte string of its UTF-8. */
export const encodeUtf8 = (text: string): string => (isAscii(text) ? text : byteStringOf(utf8fromStringLoose(text)));

/** A byte string as text. Bytes that are not UTF-8 become U+FFFD. */
export function decodeUtf8(byteString: string): string {
  return isAscii(byteString) ? byteString : utf8toStringLoose(bytesOf(byteString));
}
