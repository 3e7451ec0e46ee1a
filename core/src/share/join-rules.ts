import { Document, isAlias, isMap, isNode, isSeq, parseDocument, YAMLMap } from "yaml";
import { Refusal } from "../limits.ts";
import type { SourceFile } from "../manifest/model.ts";
import { cleanRuleText } from "../rules/file/clean.ts";
import { parseRules } from "../rules/parse.ts";

/** With no schema to give scalars a type, each is written back as it was typed. */
const AS_TYPED = { schema: "failsafe" } as const;

/** Several rule files as one that does the same, for a link or for the page. Throws a `Refusal` on bad rules. */
export function joinRules(files: readonly SourceFile[]): string {
  const { problems } = parseRules([...files]);
  if (problems.length > 0) {
    throw new Refusal(problems.map(({ file, line, message }) => `${file}:${line}: ${message}`).join("\n"));
  }
  if (files.length <= 1) return files[0]?.text ?? "";
  const documents = files.map(({ text }) => parseDocument(cleanRuleText(text).text, AS_TYPED));
  const joined = new Document({ version: "1", layers: documents.flatMap(layersOf) }, AS_TYPED);
  const customPlaces = documents.flatMap((document) => itemsAt(document, "customPlaces"));
  if (customPlaces.length > 0) joined.set("customPlaces", joined.createNode(customPlaces));
  return joined.toString({ lineWidth: 0 });
}

function layersOf(document: Document): unknown[] {
  const layers = itemsAt(document, "layers");
  if (document.has("rules")) {
    const layer = new YAMLMap();
    layer.set("rules", document.get("rules", true));
    layers.push(layer);
  }
  const [first] = layers;
  if (isMap(first)) first.commentBefore = [...commentsOnTop(document), first.commentBefore].filter(Boolean).join("\n");
  return layers;
}

function commentsOnTop({ commentBefore, contents }: Document): (string | null | undefined)[] {
  const keys = isMap(contents) ? contents.items.map((pair) => pair.key) : [];
  return [commentBefore, ...keys.map((key) => (isNode(key) ? key.commentBefore : undefined))];
}

function itemsAt(document: Document, key: string): unknown[] {
  const node = document.get(key, true);
  const list = isAlias(node) ? node.resolve(document) : node;
  if (!isSeq(list)) return [];
  const [first] = list.items;
  // The parser gives a comment above the first item to the list.
  if (isNode(first)) first.commentBefore ??= list.commentBefore;
  return [...list.items];
}
