import { type Value, valueAt } from "../value/value.ts";
import type { YamlDocument } from "../yaml/document.ts";
import { YamlError } from "../yaml/error.ts";
import { findParserError } from "../yaml/kubectl-syntax.ts";
import { columnOf, nextToken } from "../yaml/lines.ts";
import { parseDocument } from "../yaml/parse.ts";
import { typePlain, typePlainKey } from "../yaml/scalar.ts";
import { scanDocument } from "../yaml/scan.ts";

const DOCUMENT_MARKER = /^(?:---|\.\.\.)(?=[ \t\r\n]|$)/gm;
export const NO_CONTENT = /^(?:[ \t\r]*(?:#.*)?\n|%.*\n)*$/;

const PROBLEMS = {
  "null-key": "a key is null",
  "complex-key": "a key is a list or a mapping",
  "not-finite": "a number is not finite",
};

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

/** As much of a text as Helm reads for one document. Throws `YamlError`. */
export function readFirstDocument(text: string): YamlDocument {
  const first = firstDocument(text);
  const document = first.endsWith("\n") ? readDocument(first) : readWithoutLastBreak(first);
  for (const { type, path, offset } of document.warnings) {
    const isReplaced = type === "not-finite" && !isNotFinite(valueAt(document.value, path));
    if (type !== "duplicate-key" && !isReplaced) throw new YamlError(PROBLEMS[type], text, offset);
  }
  return document;
}
