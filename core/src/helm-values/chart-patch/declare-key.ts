import { partsAt, type SchemaPart } from "../../helm/chart/schema-parts.ts";
import { mainDocument } from "../../helm/values-file.ts";
import { commonest } from "../../value/maps.ts";
import type { Path } from "../../value/path.ts";
import { isMapping, type Mapping, valueAt } from "../../value/value.ts";
import { entriesOf, locate, type YamlDocument } from "../../yaml/document.ts";
import { YamlError } from "../../yaml/error.ts";
import { applyEdits, lineEnd, lineEnding, lineStart, marginAt, startsLine } from "../../yaml/lines.ts";
import { tryReadDocument } from "../../yaml/read.ts";

/** A new key goes after the first of these that the chart has, and otherwise last. */
const NEIGHBOURS = [
  /^common(Labels|Annotations)$/,
  /^(labels|annotations)$/,
  /^pod(Labels|Annotations)$/,
  /^(fullname|namespace)Override$/,
];

/** As the chart documents its other keys: for helm-docs, for Bitnami's generator, or in plain words. */
function commentLines(text: string, key: readonly string[], description: string): string[] {
  const style = commonest(text.match(/^ *(?:# -- |## @param )/gm)?.map((start) => start.trim()) ?? []);
  if (style === "## @param") return [`## @param ${key.join(".")} ${description}`, "##"];
  if (style === undefined && /^ *# [\w.]+ -- /m.test(text)) return [`# ${key.join(".")} -- ${description}`];
  const plain = commonest(text.match(/^ *##? (?=[A-Z]\w+ \w)/gm)?.map((start) => start.trim()) ?? []);
  return [`${style ?? plain ?? "#"} ${description}`];
}

/** The end of an entry, with the comments that are examples for it: those below it that no other key follows directly. */
function endOfEntry(text: string, valueEnd: number, indent: number): number {
  const end = lineEnd(text, valueEnd);
  const [comments = ""] = /^(?:\r?\n[ \t]*#.*)*/.exec(text.slice(end)) ?? [];
  const nextIndent = /^\r?\n( *)\S/.exec(text.slice(end + comments.length))?.[1]?.length;
  if (nextIndent === undefined) return end + comments.length;
  const exampleIndent = nextIndent < indent ? indent : indent + 1;
  return end + (new RegExp(`^(?:\\r?\\n {${exampleIndent},}#.*)*`).exec(comments)?.[0].length ?? 0);
}

/** values.yaml with an empty, documented default for a key. Undefined if the key's parent is not a block mapping. */
export function declareInValues(text: string, key: readonly string[], description: string): string | undefined {
  const { before, document, after, isSole } = mainDocument(text, "values.yaml");
  const declared = isSole ? declareInDocument(document, key, commentLines(text, key, description)) : undefined;
  return declared && before + declared + after;
}

function declareInDocument(
  document: YamlDocument,
  key: readonly string[],
  comments: readonly string[],
): string | undefined {
  const { text, layout } = document;
  const eol = lineEnding(text);
  const { node, depth } = document.value === null ? { node: -1, depth: 0 } : locate(document, key.slice(0, -1));
  const entries = node !== -1 && layout.kind(node) === "mapping" ? entriesOf(document, node) : [];
  const missing = key.slice(depth);
  const linesAt = (margin: string) => {
    const inner = margin + "  ".repeat(missing.length - 1);
    const parents = missing.slice(0, -1).map((name, level) => `${margin}${"  ".repeat(level)}${name}:`);
    return [...parents, ...[...comments, `${key.at(-1)}: {}`].map((line) => inner + line)].join(eol);
  };
  if (entries.length === 0) {
    const rest = text.replace(/^\{\s*\}\s*$/m, "").trimEnd();
    return depth === 0 && Object.keys(document.value ?? {}).length === 0
      ? (rest && rest + eol + eol) + linesAt("") + eol
      : undefined;
  }

  const near =
    missing.length > 1
      ? []
      : NEIGHBOURS.flatMap((pattern) => entries.findLast(({ name }) => pattern.test(name ?? "")) ?? []);
  const neighbour = near[0] ?? entries.at(-1);
  if (!neighbour) return undefined;
  const margin = marginAt(text, layout.start(neighbour.key));
  const at = endOfEntry(text, Math.max(layout.end(neighbour.value), layout.end(neighbour.key)), margin.length);
  const isSpaced = missing.length > 1 || (margin === "" && /^\s*\n\s*\n|^\s*$/.test(text.slice(at, at + 20)));
  return applyEdits(text, [{ start: at, end: at, text: (isSpaced ? eol : "") + eol + linesAt(margin) }]);
}

/** values.schema.json with an entry for a key. It stays as it is where it describes nothing near the key. */
export function declareInSchema(text: string, key: readonly string[], description: string): string {
  const document = tryReadDocument(text);
  if (document instanceof YamlError) return text;
  const listsKeys = ({ schema }: SchemaPart) => isMapping(schema.properties) || isClosed(schema);
  const levels = key.map((_, depth) => partsAt(document.value, key.slice(0, depth)).filter(listsKeys));
  const depth = levels.findLastIndex((parts) => parts.length > 0);
  const [name = "", ...below] = key.slice(depth);
  const parts = levels[depth] ?? [];
  const part = parts.find(({ schema }) => isClosed(schema)) ?? parts[0];
  if (!part || valueAt(part.schema, ["properties", name]) !== undefined) return text;

  const leaf = {
    ...(text.includes('"default"') && { default: {} }),
    ...(text.includes('"description"') && { description }),
    type: "object",
  };
  const entry = below.reduceRight<object>((inner, step) => ({ properties: { [step]: inner }, type: "object" }), leaf);
  return part.schema.properties === undefined
    ? addJsonEntry(text, document, part.path, "properties", { [name]: entry })
    : addJsonEntry(text, document, [...part.path, "properties"], name, entry);
}

const isClosed = (schema: Mapping): boolean =>
  schema.additionalProperties === false || schema.unevaluatedProperties === false;

/** Before the first entry that sorts after it, with the indentation that the text has. */
function addJsonEntry(text: string, document: YamlDocument, path: Path, name: string, value: object): string {
  const { layout } = document;
  const { node } = locate(document, path);
  const entries = entriesOf(document, node);
  const [first, last] = [entries[0], entries.at(-1)];
  const start = first && layout.start(first.key);
  const margin =
    start !== undefined && startsLine(text, start) ? lineEnding(text) + text.slice(lineStart(text, start), start) : "";
  const json = JSON.stringify(value, undefined, margin && /\n([ \t]+)/.exec(text)?.[1]);
  const written = `${JSON.stringify(name)}: ${json.replaceAll("\n", margin)}`;
  const insert = (at: number, added: string) => text.slice(0, at) + added + text.slice(at);
  const next = entries.find((each) => (each.name ?? "") > name);
  if (next) return insert(layout.start(next.key), `${written},${margin}`);
  return last ? insert(layout.end(last.value), `,${margin}${written}`) : insert(layout.start(node) + 1, written);
}
