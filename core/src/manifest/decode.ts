import { LIMITS, megabytes, Refusal } from "../limits.ts";

/** Present in every browser and in Node, but in neither's part of the language's own types. */
declare const TextDecoder: new (encoding: string, options: { fatal: boolean }) => { decode(bytes: Uint8Array): string };

const ENCODINGS_BY_MARK = [
  { mark: [0xff, 0xfe], encoding: "utf-16le" },
  { mark: [0xfe, 0xff], encoding: "utf-16be" },
];

/** Turns a file's bytes into text as kubectl does: UTF-8, or UTF-16 after a byte order mark. Throws `Refusal`. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes.length > LIMITS.inputBytes)
    throw new Refusal(`It is larger than the limit of ${megabytes(LIMITS.inputBytes)}.`);
  const marked = ENCODINGS_BY_MARK.find(({ mark }) => mark.every((byte, index) => bytes[index] === byte));
  const encoding = marked?.encoding ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const lenient = new TextDecoder(encoding, { fatal: false }).decode(bytes);
    const line = lenient.slice(0, lenient.indexOf("\uFFFD")).split("\n").length;
    throw new Refusal(`Line ${line} is not valid ${encoding.toUpperCase()}. Save the file as UTF-8.`);
  }
}
