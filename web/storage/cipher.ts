import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { managedNonce, utf8ToBytes } from "@noble/ciphers/utils.js";
import { writeRecord } from "./format.ts";

/** Not WebCrypto's, which a page on plain HTTP lacks, and which cannot finish while a page is being left. */
export const cipher = managedNonce(xchacha20poly1305);

export function encrypt(key: Uint8Array, content: object): Uint8Array {
  return cipher(key).encrypt(utf8ToBytes(writeRecord(content)));
}
