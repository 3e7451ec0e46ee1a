import { secretPaths } from "../manifest/secrets.ts";
import type { Path } from "../value/path.ts";
import { entriesOf, isListNode, isMappingNode, type YamlDocument } from "../yaml/document.ts";
import type { NodeId } from "../yaml/layout.ts";
import { applyEdits, type TextEdit } from "../yaml/lines.ts";

const DOTS = "••••••••";

/** The text with dots for Secret values, line for line, so that line numbers still hold. */
export function maskSecrets(text: string, document: YamlDocument): string {
  if (!text.includes("Secret")) return text;
  const scalars = new Set(secretPaths(document.value).flatMap((path) => scalarsAt(document, 0, path)));
  return applyEdits(
    text,
    [...scalars].map((node) => maskEdit(text, document, node)),
  );
}

/** Every scalar that gives, or might give, a value at the path: through aliases, `<<` and repeated keys too. */
function scalarsAt(document: YamlDocument, from: NodeId, [step, ...rest]: Path): NodeId[] {
  const node = document.aliases.get(from) ?? from;
  if (isListNode(document, node)) {
    const items = document.layout.children(node).filter((_, index) => step === undefined || step === index);
    return items.flatMap((item) => scalarsAt(document, item, rest));
  }
  if (!isMappingNode(document, node)) return [node];
  return entriesOf(document, node).flatMap(({ name, value }) => {
    if (name === undefined) return scalarsAt(document, value, []);
    return step === undefined || step === name ? scalarsAt(document, value, rest) : [];
  });
}

function maskEdit(text: string, { layout }: YamlDocument, node: NodeId): TextEdit {
  const [start, end] = [layout.start(node), layout.end(node)];
  const isBlock = layout.kind(node) === "literal" || layout.kind(node) === "folded";
  const lines = text.slice(start, end).split("\n");
  const masked = lines.map((line, index) => (isBlock && index === 0 ? line : line.replace(/\S[^\r]*/, DOTS)));
  return { start, end, text: masked.join("\n") };
}
