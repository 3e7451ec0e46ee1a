import { LAST_APPLIED } from "../kinds/keys.ts";
import type { Path } from "../value/path.ts";
import { entriesOf, isListNode, isMappingNode, outerStart, type YamlDocument } from "../yaml/document.ts";
import type { NodeId } from "../yaml/layout.ts";
import { applyEdits, lineEnd, type TextEdit } from "../yaml/lines.ts";
import { DOTS } from "./masker.ts";
import { isDataField, mentionsSecret, secretPaths } from "./paths.ts";

const DATA_HEADING = /^[#\t -]*(?:string)?data:/im;
const OWN_KIND = /^[#\t ]*kind:\s*secret/im;
const COMMENT = /^([\t ]*#[#\t ]*)(?![#\s]|Source:)([\w.-]+:[\t ]+)?\S.*/gm;

/** The text with dots for the values of its Secrets, line for line, so that line numbers still hold. */
export function maskDocument(text: string, document: YamlDocument): string {
  if (!mentionsSecret(text)) return text;
  const nodes = new Set(secretPathsInDocument(document).flatMap((path) => nodesAt(document, 0, path)));
  const edits = [...nodes].flatMap((node) => maskEdit(text, document, node)).sort((a, b) => a.start - b.start);
  let end = 0;
  const outermost = edits.filter((edit) => {
    const isInside = edit.start < end;
    end = Math.max(end, edit.end);
    return !isInside;
  });
  const masked = applyEdits(text, outermost);
  return nodes.size > 0 || OWN_KIND.test(text) ? maskComments(masked) : masked;
}

/** An entry may be commented out anywhere. Among the data, any comment may be a value. */
function maskComments(text: string): string {
  const heading = text.search(DATA_HEADING);
  return text.replace(COMMENT, (comment, start: string, key: string | undefined, offset: number) => {
    if (heading === -1 || (!key && offset <= heading)) return comment;
    return `${start}${key ?? ""}${DOTS}`;
  });
}

/** A repeated key may hide a Secret's data or its kind, as where a `---` is missing. */
export function secretPathsInDocument(document: YamlDocument): Path[] {
  const hidden = document.warnings.flatMap((warning) => {
    if (warning.type !== "duplicate-key" || !/^(?:kind|metadata|(?:string)?data)$/i.test(`${warning.path.at(-1)}`))
      return [];
    const names = entriesOf(document, warning.node).flatMap(({ name }) => (name && isDataField(name) ? [[name]] : []));
    return [...names, ["metadata", "annotations", LAST_APPLIED]].map((path) => [...warning.path.slice(0, -1), ...path]);
  });
  return [...secretPaths(document.value), ...hidden];
}

/** Every node that gives, or might give, a value at the path: through aliases, `<<` and repeated keys too. */
function nodesAt(document: YamlDocument, from: NodeId, [step, ...rest]: Path): NodeId[] {
  const node = document.aliases.get(from) ?? from;
  const own = step === undefined ? [node] : [];
  if (isListNode(document, node)) {
    const items = document.layout.children(node).filter((_, index) => step === undefined || step === index);
    return [...own, ...items.flatMap((item) => nodesAt(document, item, rest))];
  }
  if (!isMappingNode(document, node)) return [node];
  const inner = entriesOf(document, node).flatMap(({ name, value }) => {
    if (name === undefined) return nodesAt(document, value, step === undefined ? [] : [step, ...rest]);
    return step === undefined || step === name ? nodesAt(document, value, rest) : [];
  });
  return [...own, ...inner];
}

/** YAML takes an unquoted `!x y`, `&x`, `{x}` or `x #y` apart, so a tag, an anchor, keys and a comment are masked too. */
function maskEdit(text: string, document: YamlDocument, node: NodeId): TextEdit | [] {
  const { layout } = document;
  const [start, own] = [outerStart(document, node), layout.end(node)];
  const end = /^[\t ]+#/.test(text.slice(own, own + 80)) ? lineEnd(text, own) : own;
  const written = text.slice(start, end);
  if (/^(?:""|''|null|~|\{\}|\[\]|)$/.test(written)) return [];
  const lines = written.split("\n").map((line, index) => {
    return index === 0 && /^[|>][-+\d]*\s*$/.test(line) ? line : line.replace(/\S[^\r]*/, DOTS);
  });
  return { start, end, text: lines.join("\n") };
}
