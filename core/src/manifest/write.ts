import { groupBy } from "../value/maps.ts";
import { setAt } from "../value/update.ts";
import { child, equal, isList, type Mapping, type Value } from "../value/value.ts";
import { locate, type YamlDocument } from "../yaml/document.ts";
import { isJson } from "../yaml/edit/style.ts";
import { formatYaml } from "../yaml/format.ts";
import { isStrictJson } from "../yaml/kubectl-syntax.ts";
import { columnOf, lineEnding, marginAt, nextLineStart } from "../yaml/lines.ts";
import { doubleQuote } from "../yaml/quote.ts";
import { readDocument, readIfValid } from "../yaml/read.ts";
import { type Rewrite, rewriteDocument } from "../yaml/rewrite.ts";
import type { Input, Manifest, Section } from "./model.ts";
import { lineAt } from "./position.ts";
import { readTemplate } from "./template.ts";
import { writeEmbedded } from "./write-embedded.ts";

export interface EditedObject {
  readonly manifest: Manifest;
  readonly value: Mapping;
}

/** The new value of each document that holds one of the edited objects. */
export function editedDocuments(objects: readonly EditedObject[]): Map<Section, Value> {
  const edited = objects.filter(({ manifest, value }) => value !== manifest.value);
  const bySection = groupBy(edited, ({ manifest }) => manifest.section);
  return new Map(
    [...bySection].map(([section, inside]) => [section, withObjects(section.document?.value ?? null, inside, 0)]),
  );
}

/** Copies each list once, however many of its items changed. */
function withObjects(value: Value, objects: readonly EditedObject[], depth: number): Value {
  const [first] = objects;
  if (!first || first.manifest.root.length === depth) return first?.value ?? value;
  const byStep = groupBy(objects, ({ manifest }) => manifest.root[depth]);
  if (isList(value)) return value.map((item, index) => withObjects(item, byStep.get(index) ?? [], depth + 1));
  return setAt(value, ["items"], withObjects(child(value, "items") ?? null, objects, depth + 1));
}

export function rewriteSection(section: Section, value: Value | undefined): Rewrite {
  if (value === undefined || !section.document) return { text: section.text, expanded: [], reprinted: false };
  return rewriteDocument(section.document, value);
}

/** All files as one stream. JSON files stay a JSON stream; anything else gets `---` where two documents would run together. */
export function writeManifests(input: Input, objects: readonly EditedObject[]): string {
  const values = editedDocuments(objects);
  const sections = input.files.flatMap((file) => file.sections);
  const holdsJson = ({ document }: Section): boolean => document !== undefined && isJson(document);
  const separates = input.files.length > 1 && !sections.every((each) => holdsJson(each) && isStrictJson(each.text));

  const parts: string[] = [];
  for (const file of input.files) {
    for (const [index, section] of file.sections.entries()) {
      const { text } = rewriteSection(section, values.get(section));
      const previous = parts.at(-1);
      const needsMarker =
        separates && !text.startsWith("---") && (holdsJson(section) || (index === 0 && previous !== undefined));
      if ((index === 0 || needsMarker) && previous?.endsWith("\n") === false) parts.push(lineEnding(previous));
      if (needsMarker) parts.push(`---${lineEnding(text)}`);
      parts.push(input.files.length > 1 && holdsJson(section) ? forStream(section, text, separates) : text);
    }
  }
  return parts.join("");
}

const JSON_ONLY = /\\\/|\\ud[89a-f]|[\x7f-\x9f\u2028\u2029\ufffe\uffff]/i;

/** kubectl takes no bare array in a stream, and its YAML reader lacks some of JSON's escapes and characters. */
function forStream({ document }: Section, json: string, amongYaml: boolean): string {
  const isArray = isList(document?.value) && json.trimStart().startsWith("[");
  const text = isArray ? `{"apiVersion": "v1", "kind": "List", "items": ${json.trim()}}\n` : json;
  if (!amongYaml || !isStrictJson(text)) return text;
  const forYaml = (quoted: string): string => (JSON_ONLY.test(quoted) ? doubleQuote(JSON.parse(quoted)) : quoted);
  return text
    .trimStart()
    .replace(/"[^"\\]*(?:\\.[^"\\]*)*"/g, forYaml)
    .replace(/\s+$/, lineEnding(text));
}

/** One object's own text, as a document of its own. */
export interface Excerpt {
  readonly text: string;
  readonly document: YamlDocument;
  /** Where it starts in the file. */
  readonly line: number;
}

/** An item of a list is cut out and moved to the left, or reprinted if it uses anchors outside itself. */
export function excerptOf({ section, root, value }: Manifest): Excerpt {
  const { document } = section;
  if (document && root.length === 0) return { text: section.text, document, line: section.line };

  const node = document ? locate(document, root).node : 0;
  const [start, end] = document ? [document.layout.start(node), document.layout.end(node)] : [0, 0];
  const inFlow = section.text[start] === "{";
  const written = section.text.slice(start, inFlow ? end : nextLineStart(section.text, end));
  const margin = inFlow ? marginAt(written, written.length).length : columnOf(section.text, start);
  const cut = written.replace(new RegExp(`\\n[ \\t]{0,${margin}}`, "g"), "\n");
  const line = lineAt(section, start);
  const reread = section.text === document?.text ? readIfValid(cut) : readTemplate(cut);
  if (reread && equal(reread.value, value)) return { text: cut, document: reread, line };
  const text = formatYaml(value);
  return { text, document: readDocument(text), line };
}

/** The text of one object with a new value. */
export function objectText(manifest: Manifest, value: Mapping, excerpt = excerptOf(manifest)): string {
  if (value === manifest.value) return excerpt.text;
  if (!manifest.host) return rewriteDocument(excerpt.document, value).text;
  const written = writeEmbedded(excerpt.text, excerpt.document, value);
  return written.failure === undefined ? written.text : formatYaml(value);
}
