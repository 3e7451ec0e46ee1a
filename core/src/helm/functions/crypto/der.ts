import { bytesToNumberBE } from "@noble/curves/utils.js";
import { bytesOf } from "../../template/bytes.ts";

// The little of ASN.1's binary form, and of PEM around it, that keys and certificates need. All of it is byte strings.

export const TAG = {
  boolean: 0x01,
  integer: 0x02,
  bits: 0x03,
  octets: 0x04,
  null: 0x05,
  objectId: 0x06,
  utf8: 0x0c,
  printable: 0x13,
  utcTime: 0x17,
  generalizedTime: 0x18,
  sequence: 0x30,
  set: 0x31,
  /** Add the field's number to these two. */
  implicit: 0x80,
  explicit: 0xa0,
} as const;

export const toBigInt = (bytes: string): bigint => bytesToNumberBE(bytesOf(bytes));

export function toBytes(value: bigint, length = 1): string {
  const digits = value.toString(16);
  const padded = digits.padStart(Math.max(length * 2, digits.length + (digits.length % 2)), "0");
  return padded.replace(/../g, (pair) => String.fromCharCode(Number(`0x${pair}`)));
}

export function element(tag: number, ...parts: string[]): string {
  const content = parts.join("");
  const length = toBytes(BigInt(content.length));
  return (
    String.fromCharCode(tag) +
    (content.length < 0x80 ? "" : String.fromCharCode(0x80 + length.length)) +
    length +
    content
  );
}

export const sequence = (...parts: string[]): string => element(TAG.sequence, ...parts);
export const integer = (value: bigint): string => element(TAG.integer, toBytes(value).replace(/^[\x80-\xff]/, "\0$&"));
export const bits = (bytes: string): string => element(TAG.bits, "\0", bytes);
export const octets = (bytes: string): string => element(TAG.octets, bytes);

export function objectId(dotted: string): string {
  const [first = 0, second = 0, ...rest] = dotted.split(".").map(Number);
  const base128 = (value: number, flag: number): string =>
    (value > 127 ? base128(value >> 7, 0x80) : "") + String.fromCharCode((value & 127) | flag);
  return element(TAG.objectId, ...[first * 40 + second, ...rest].map((value) => base128(value, 0)));
}

export interface Element {
  readonly tag: number;
  readonly content: string;
  /** With its tag and length. */
  readonly whole: string;
}

const DAMAGED = "asn1: the data is damaged";

function readElements(bytes: string): Element[] {
  const elements: Element[] = [];
  for (let start = 0; start < bytes.length; ) {
    const short = bytes.charCodeAt(start + 1);
    const from = start + 2 + Math.max(0, short - 0x80);
    const end = from + (short < 0x80 ? short : Number(toBigInt(bytes.slice(start + 2, from))));
    if (!(end <= bytes.length)) throw new Error(DAMAGED);
    elements.push({ tag: bytes.charCodeAt(start), content: bytes.slice(from, end), whole: bytes.slice(start, end) });
    start = end;
  }
  return elements;
}

export function present<T>(part: T | undefined): T {
  if (part === undefined) throw new Error(DAMAGED);
  return part;
}

export const contentOf = (encoded: string | undefined): string => present(readElements(present(encoded))[0]).content;

/** What one sequence, or one tagged field, holds. */
export const childrenOf = (encoded: string | undefined): Element[] => readElements(contentOf(encoded));

export const toPem = (label: string, bytes: string): string =>
  `-----BEGIN ${label}-----\n${btoa(bytes).replace(/.{1,64}/g, "$&\n")}-----END ${label}-----\n`;

export function readPem(text: string): { label: string; bytes: string } | undefined {
  const [, label, body] = /^-----BEGIN ([A-Z\d ]+)-----[ \t\r]*\n([A-Za-z\d+/=\s]*)-----END \1-----/m.exec(text) ?? [];
  return label === undefined || body === undefined ? undefined : { label, bytes: atob(body) };
}
