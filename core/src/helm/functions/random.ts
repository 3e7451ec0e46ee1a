import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { byteStringOf } from "../template/bytes.ts";
import { type CallContext, define, type FunctionTable } from "../template/function.ts";
import { asUnicode } from "./go-text.ts";

/** The most that the platform gives in one call. */
const MAX_REQUEST = 65536;

export function randomByteString(length: number): string {
  let bytes = "";
  while (bytes.length < length) bytes += byteStringOf(randomBytes(Math.min(length - bytes.length, MAX_REQUEST)));
  return bytes;
}

/** The 16 spare bytes make the bias of the remainder too small to matter. */
export const randomBelow = (bound: bigint): bigint =>
  BigInt(`0x${bytesToHex(randomBytes(Math.ceil(bound.toString(16).length / 2) + 16))}`) % bound;

/** Draws bytes and keeps those that are wanted, so each is as likely as any other. */
const randomText = (unwanted: RegExp) =>
  define(["int"], (length, context) => {
    context.spend(Math.max(0, length));
    return context.memoize(`${unwanted} ${length}`, () => {
      let text = "";
      while (text.length < length) text += randomByteString(256).replace(unwanted, "");
      return text.slice(0, Math.max(0, length));
    });
  });

function shuffle(text: string): string {
  const keys = bytesToHex(Uint8Array.from(randomByteString(text.length * 8), (byte) => byte.charCodeAt(0)));
  return Array.from(text, (character, index) => keys.slice(index * 16, index * 16 + 16) + character)
    .sort()
    .map((keyed) => keyed.slice(16))
    .join("");
}

function uuid(): string {
  const digits = bytesToHex(randomBytes(16));
  const variant = "89ab"[Number(`0x${digits[16]}`) % 4];
  return digits.replace(/(.{8})(.{4}).(.{3}).(.{3})/, `$1-$2-4$3-${variant}$4-`);
}

function randomBase64(length: number, context: CallContext): string {
  if (length < 0) throw new Error("runtime error: makeslice: len out of range");
  context.spend(length);
  return context.memoize(`randBytes ${length}`, () => btoa(randomByteString(length)));
}

export const RANDOM_FUNCTIONS: FunctionTable = {
  randAlpha: randomText(/[^A-Za-z]/g),
  randAlphaNum: randomText(/[^A-Za-z\d]/g),
  randNumeric: randomText(/\D/g),
  randAscii: randomText(/[^ -~]/g),
  randBytes: define(["int"], randomBase64),
  randInt: define(["int", "int"], (min, max, context) => {
    if (max <= min) throw new Error("invalid argument to Intn");
    return context.memoize(`randInt ${min} ${max}`, () => BigInt(min) + randomBelow(BigInt(max - min)));
  }),
  shuffle: define(["string"], (text, context) => {
    context.spend(text.length * 10);
    return context.memoize(`shuffle ${text}`, () => asUnicode(text, shuffle));
  }),
  uuidv4: define([], (context) => context.memoize("uuidv4", uuid)),
};
