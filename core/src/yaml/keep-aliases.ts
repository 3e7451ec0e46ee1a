import { code, enumerate } from "../findings/words.ts";
import { formatPath, type Path } from "../value/path.ts";
import { equal, type Value } from "../value/value.ts";
import { isMappingNode, locate, outerStart, type YamlDocument } from "./document.ts";
import type { EditOptions } from "./edit/context.ts";
import { detectStyle } from "./edit/style.ts";
import type { NodeId } from "./layout.ts";
import { lineEnding, lineStart } from "./lines.ts";
import { type ReadOptions, readDocument, readIfValid } from "./read.ts";
import { type Rewrite, rewriteDocument } from "./rewrite.ts";

/**
 * Rewrites a file that people go on editing, such as values or rules. Where a mapping comes to differ from what it shares,
 * it takes that in through `<<`, and has the differences after it. `expanded` names what had to become a copy all the same.
 */
export function rewriteKeepingAliases(
  document: YamlDocument,
  after: Value,
  given: EditOptions & ReadOptions = {},
): Rewrite {
  const options = { ...given, mergeAliases: true };
  const first = rewriteDocument(document, after, options);
  const aliasesIn = ({ text }: Rewrite): number => readDocument(text, options).aliases.size;
  // `<<` cannot take a key away, so a key that only the anchor's own place gains has to go outside the anchor.
  for (const anchor of new Set(first.expanded.flatMap((path) => anchorsUsedAt(document, path)))) {
    const read = readIfValid(moveUnderMerge(document, anchor), options);
    if (!read || !equal(read.value, document.value)) continue;
    // The items of a list are recognised by identity.
    const moved = { ...read, value: document.value };
    if (aliasesIn(rewriteDocument(moved, after, options)) > aliasesIn(first)) {
      return rewriteKeepingAliases(moved, after, given);
    }
  }
  return first;
}

/** What to tell the user of a rewrite's `expanded`, if anything. */
export function describeExpanded(paths: readonly Path[]): string | undefined {
  const names = [...new Set(paths.map((path) => (path.length > 0 ? code(formatPath(path)) : "The top level")))];
  if (names.length === 0) return undefined;
  const [follows, has] =
    names.length > 1 ? ["follow their YAML anchors", "each has"] : ["follows its YAML anchor", "it has"];
  return `${enumerate(names)} no longer ${follows}. An alias cannot hold this change, so ${has} its own copy.`;
}

/** The anchored mappings that the alias at a path, or the `<<` there, stands for. */
function anchorsUsedAt(document: YamlDocument, path: Path): NodeId[] {
  const { layout, aliases, merges } = document;
  const { node } = locate(document, path);
  const merged = layout.children(node).flatMap((key) => (merges.has(key) ? layout.next(key) : []));
  return [node, ...merged, ...merged.flatMap((list) => layout.children(list))]
    .flatMap((alias) => aliases.get(alias) ?? [])
    .filter((anchor) => isMappingNode(document, anchor) && !merges.has(anchor - 1));
}

/** Turns `labels: &common …` into `labels: { <<: &common … }`, in the style of its place. */
function moveUnderMerge(document: YamlDocument, node: NodeId): string {
  const { text, layout } = document;
  const [start, end] = [outerStart(document, node), layout.end(node)];
  const [head, own, tail] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
  for (let outer = 0; outer < node; outer++) {
    if (layout.kind(outer).startsWith("flow") && layout.next(outer) > node) return `${head}{<<: ${own}}${tail}`;
  }
  const step = " ".repeat(detectStyle(document).indent);
  const [, margin = "", key] = /^( *(?:- +)*)(.*)/.exec(head.slice(lineStart(text, start))) ?? [];
  const opening = key ? head.trimEnd() + lineEnding(text) + " ".repeat(margin.length) + step : head;
  return `${opening}<<: ${own.replace(/\n(?=[^\r\n])/g, `\n${step}`)}${tail}`;
}
