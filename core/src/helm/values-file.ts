import { ODD_SPACE } from "../manifest/spaces.ts";
import type { Path } from "../value/path.ts";
import { putKey } from "../value/update.ts";
import { child, isMapping, type Mapping, type Value } from "../value/value.ts";
import type { YamlDocument } from "../yaml/document.ts";
import { YamlError } from "../yaml/error.ts";
import { codePointAt } from "../yaml/kubectl-syntax.ts";
import { countBreaks } from "../yaml/lines.ts";
import { readDocument } from "../yaml/read.ts";
import { ChartError } from "./chart/error.ts";
import { NO_CONTENT, readFirstDocument } from "./first-document.ts";

/** The path of a key in a values file, such as `["global", "podLabels"]` or `["services", 0, "labels"]`. */
export type ValuesKey = Path;

export { valuesPathName as keyName } from "./chart/error.ts";

export function isOutsideLists(key: ValuesKey): key is readonly string[] {
  return key.every((step) => typeof step === "string");
}

/** One document of a values file. */
export interface ValuesDocument {
  /** Its text is the part that Helm reads, and ends with a line break even where the file does not. */
  readonly document: YamlDocument;
  /** Where it starts in the file. */
  readonly start: number;
  /** What comes after that part and before the next `---`. */
  readonly unread: string;
}

/** Helm 4 cuts a values file at these lines, without reading the YAML. */
const SEPARATOR = /(^---[ \t]*(?:#.*)?\r?\n)/m;

/** Reads a values file, which may be empty. Several documents merge, as in Helm 4. Throws a `ChartError` with `name`. */
export function readValues(text: string, name: string): Mapping {
  return valuesDocuments(text, name)
    .map(({ document }) => document.value)
    .filter(isMapping)
    .reduce(mergeValues, {});
}

/** There is at least one. Throws a `ChartError` with `name`. */
export function valuesDocuments(text: string, name: string): ValuesDocument[] {
  let end = text.startsWith("\ufeff") ? 1 : 0;
  const parts = (text.endsWith("\n") ? text : `${text}\n`).slice(end).split(SEPARATOR);
  return parts.flatMap((part, position) => {
    const start = end;
    end += part.length;
    const isPreamble = position === 0 && parts.length > 1 && NO_CONTENT.test(part);
    if (position % 2 === 1 || isPreamble) return [];
    try {
      const document = readFirstDocument(part);
      if (document.value === null || isMapping(document.value))
        return { document, start, unread: part.slice(document.text.length) };
      throw new YamlError("values must be a mapping", part, document.layout.start(0));
    } catch (error) {
      if (!(error instanceof YamlError)) throw error;
      const place = { file: name, line: countBreaks(text, start) + error.line };
      throw new ChartError(error.overLimit ? "limit" : "invalid-values", causeOf(error, part), place);
    }
  });
}

/** A values file as the first document that holds values, and the text around that. */
export function mainDocument(
  text: string,
  name: string,
): { before: string; document: YamlDocument; after: string; isSole: boolean } {
  const documents = valuesDocuments(text, name);
  const [main = documents[0] as ValuesDocument, another] = documents.filter(({ document }) => document.value !== null);
  const [start, end] = [main.start, main.start + main.document.text.length];
  // An edit must see that the file has no last line break.
  const document = end > text.length ? readDocument(text.slice(start)) : main.document;
  return { before: `${text}\n`.slice(0, start), document, after: text.slice(end), isSole: !another };
}

/** The parser's words say little about what comes along when values are copied from a web page. */
function causeOf({ message, line }: YamlError, text: string): string {
  const nearby = text
    .split("\n", line + 1)
    .slice(Math.max(0, line - 2))
    .join("\n");
  if (/^```/m.test(nearby)) return "a Markdown code fence is not YAML. Remove the lines with ```.";
  const odd = nearby.search(ODD_SPACE);
  if (odd === -1) return message;
  return `${message}. The text here holds ${codePointAt(nearby, odd)}, which YAML reads as a letter, not as a space.`;
}

/** As Helm layers values files: mappings merge, and anything else replaces. */
export function mergeValues(lower: Mapping, upper: Mapping): Mapping {
  const merged: Record<string, Value> = { ...lower };
  for (const [key, value] of Object.entries(upper)) {
    const below = child(lower, key);
    putKey(merged, key, isMapping(below) && isMapping(value) ? mergeValues(below, value) : value);
  }
  return merged;
}
