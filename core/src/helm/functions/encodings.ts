import { fromBase32, toBase32 } from "@exodus/bytes/base32.js";
import { sha1 } from "@noble/hashes/legacy.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { byteStringOf, bytesOf } from "../template/bytes.ts";
import { define, type FunctionTable } from "../template/function.ts";
import { checkTextLength } from "../template/limits.ts";
import { recovering } from "./formats.ts";
import { ConversionError } from "./json.ts";

const illegalData = (name: string, offset: number) =>
  new ConversionError(`illegal ${name} data at input byte ${offset}`);

/** Go wants the padding, and skips line breaks but no other space. Throws `ConversionError`. */
export function decodeBase64(text: string): string {
  const [valid = ""] = /^[A-Za-z\d+/\r\n]*/.exec(text) ?? [];
  const digits = valid.replace(/[\r\n]/g, "");
  const rest = text.slice(valid.length);
  const loose = digits.length % 4;
  if (rest === "" && loose > 0) throw illegalData("base64", text.length - loose);
  if (rest !== "") {
    if (rest[0] !== "=" || loose < 2) throw illegalData("base64", valid.length);
    const [first = "", second = ""] = /^(=[\r\n]*)(=[\r\n]*)?/.exec(rest)?.slice(1) ?? [];
    const end = valid.length + first.length + (loose === 2 ? second.length : 0);
    if (loose === 2 && second === "") throw illegalData("base64", end === text.length ? end : end - 1);
    if (end < text.length) throw illegalData("base64", end);
  }
  return atob(digits);
}

function encodeBase32(text: string): string {
  checkTextLength(text.length * 8);
  return toBase32(bytesOf(text), { padding: true });
}

function decodeBase32(written: string): string {
  const text = written.replace(/[\r\n]/g, "");
  const end = text.search(/[^A-Z2-7]|$/);
  const loose = end % 8;
  const after = text.length - end - 1;
  if (end === text.length && loose > 0) throw illegalData("base32", end - loose);
  if (end < text.length) {
    if (text[end] !== "=" || loose < 2 || after >= 8) throw illegalData("base32", end);
    if (after + loose < 7) throw illegalData("base32", text.length);
    const stray = text.slice(end + 1, end + 8 - loose).search(/[^=]/);
    if (stray !== -1 || loose === 3 || loose === 6) throw illegalData("base32", end + Math.max(stray, 0));
  }
  // Go drops the bits that are left over, where the library would refuse them. So they are filled up to whole bytes.
  const bytes = fromBase32(text.slice(0, end).padEnd(Math.ceil(end / 8) * 8, "A"));
  return byteStringOf(bytes).slice(0, Math.floor((end * 5) / 8));
}

/** Sprig gives the message in place of the result. */
const decoder = (decode: (text: string) => string) => define(["string"], recovering(decode, String));

function adler32(text: string): string {
  let [low, high] = [1, 0];
  for (const byte of bytesOf(text)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return String(high * 65536 + low);
}

const HASHED_BYTES_PER_STEP = 16;

const checksum = (hash: (bytes: Uint8Array) => Uint8Array) =>
  define(["string"], (text, context) => {
    context.spend(Math.floor(text.length / HASHED_BYTES_PER_STEP));
    return bytesToHex(hash(bytesOf(text)));
  });

export const ENCODING_FUNCTIONS: FunctionTable = {
  b64enc: define(["string"], (text) => {
    checkTextLength((text.length * 4) / 3);
    return btoa(text);
  }),
  b64dec: decoder(decodeBase64),
  b32enc: define(["string"], encodeBase32),
  b32dec: decoder(decodeBase32),
  sha1sum: checksum(sha1),
  sha256sum: checksum(sha256),
  sha512sum: checksum(sha512),
  adler32sum: define(["string"], adler32),
};
