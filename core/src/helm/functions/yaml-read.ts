import { type Value, valueAt } from "../../value/value.ts";
import type { YamlDocument } from "../../yaml/document.ts";
import { YamlError } from "../../yaml/error.ts";
import { findParserError } from "../../yaml/kubectl-syntax.ts";
import { columnOf, nextToken } from "../../yaml/lines.ts";
import { parseDocument } from "../../yaml/parse.ts";
import { typePlain, typePlainKey } from "../../yaml/scalar.ts";
import { scanDocument } from "../../yaml/scan.ts";
import { decodeUtf8, encodeUtf8 } from "../template/bytes.ts";
import { type GoMap, type GoValue, isMap } from "../template/value.ts";

const DOCUMENT_MARKER = /^(?:---|\.\.\.)(?=[ \t\r\n]|$)/gm;
const NO_CONTENT = /^(?:[ \t\r]*(?:#.*)?\n|%.*\n)*$/;

const PROBLEMS = {
  "null-key": "a key is null",
  "complex-key": "a key is a list or a mapping",
  "not-finite": "a number is not finite",
};

/** Helm reads YAML by way of JSON, so every number is a float. */
function toGoValue(value: Value): GoValue {
  if (typeof value === "string") return encodeUtf8(value);
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(toGoValue);
  const map: GoMap = new Map();
  for (const [key, item] of Object.entries(value)) map.set(encodeUtf8(key), toGoValue(item));
  return map;
}

function firstDocument(text: string): string {
  for (const { index } of text.matchAll(DOCUMENT_MARKER)) {
    if (!NO_CONTENT.test(text.slice(0, index))) return text.slice(0, index);
  }
  return text;
}

const TYPING = { typeScalar: typePlain, typeKey: typePlainKey };

function readDocument(text: string): YamlDocument {
  // The scanner takes nothing that Helm refuses.
  const scanned = scanDocument(text, TYPING);
  if (scanned) return scanned;
  const document = parseRoot(text);
  const problem = findParserError(document);
  if (problem) throw new YamlError(problem.cause.replace("kubectl", "Helm"), text, problem.offset);
  return document;
}

/** Helm stops reading where the top mapping or list ends: after its bracket, or at a line that is indented less. */
function parseRoot(text: string): YamlDocument {
  try {
    return parseDocument(text, TYPING);
  } catch (error) {
    if (!(error instanceof YamlError) || !error.message.startsWith("end of the stream")) throw error;
    const before = text
      .split("\n", error.line - 1)
      .map((line) => `${line}\n`)
      .join("");
    const document = parseDocument(before, TYPING);
    const [root, rest] = [nextToken(text, 0), nextToken(text, before.length)];
    const hasEnded = /[[{]/.test(text.charAt(root)) || columnOf(text, rest) < columnOf(text, root);
    if (hasEnded && typeof document.value === "object" && document.value !== null) return document;
    throw error;
  }
}

/** A block scalar that ends the text has no last line break, which is how `toYaml` leaves it. */
function readWithoutLastBreak(text: string): YamlDocument {
  const document = readDocument(`${text}\n`);
  const { layout } = document;
  const last = layout.size - 1;
  if (!["literal", "folded"].includes(layout.kind(last)) || layout.end(last) < text.length) return document;
  const start = layout.start(last);
  return readDocument(`${text.slice(0, start)}${text.slice(start).replace(/^(.)[-+]?(\d?)[-+]?/, "$1$2-")}\n`);
}

const isNotFinite = (value: Value | undefined): boolean => typeof value === "number" && !Number.isFinite(value);

/** The first document of a text, in the engine's own values. Throws `YamlError`. */
export function readFirstDocument(text: string): Value {
  const first = firstDocument(text);
  const { value, warnings } = first.endsWith("\n") ? readDocument(first) : readWithoutLastBreak(first);
  for (const { type, path, offset } of warnings) {
    const isReplaced = type === "not-finite" && !isNotFinite(valueAt(value, path));
    if (type !== "duplicate-key" && !isReplaced) throw new YamlError(PROBLEMS[type], text, offset);
  }
  return value;
}

const read = (text: string): GoValue => toGoValue(readFirstDocument(text));

const decode = (bytes: string): string => decodeUtf8(bytes).replace(/^\ufeff/, "");

/** The first document of a byte string. Throws `YamlError`. */
export const readYaml = (bytes: string): GoValue => read(decode(bytes));

/** A values file: each of its documents is laid over those before it. Throws `YamlError`. */
export function readValues(bytes: string): GoMap {
  const text = decode(bytes).replaceAll("\r\n", "\n");
  let values: GoMap = new Map();
  let linesBefore = 0;
  for (const part of (text.endsWith("\n") ? text : `${text}\n`).split(/^---[ \t]*(?:#.*)?$/m)) {
    // The empty lines keep the line numbers of errors right.
    const document = "\n".repeat(linesBefore) + part;
    const value = read(document);
    if (isMap(value)) values = overlay(values, value);
    else if (value !== null) throw new YamlError("values must be a mapping", document, document.search(/^\s*[^#\s]/m));
    linesBefore += part.split("\n").length - 1;
  }
  return values;
}

/** Changes `base`. */
export function overlay(base: GoMap, top: GoMap): GoMap {
  for (const [key, value] of top) {
    const below = base.get(key);
    base.set(key, isMap(below) && isMap(value) ? overlay(below, value) : value);
  }
  return base;
}
