import { getOrCreate } from "../value/maps.ts";
import type { Path } from "../value/path.ts";
import { entriesOf, isListNode, isMappingNode, type YamlDocument } from "../yaml/document.ts";
import type { NodeId } from "../yaml/layout.ts";
import { nextLineStart, nextToken } from "../yaml/lines.ts";

interface Child {
  readonly step: string | number;
  readonly start: number;
  readonly node: NodeId;
}

/** Returns a function that gives the path of what a line (from 0) begins, or lies inside. */
export function pathsByLine(document: YamlDocument): (line: number) => Path {
  const { layout, text } = document;
  const starts = [0];
  const children = new Map<NodeId, Child[]>();

  return (line) => {
    while (starts.length <= line) starts.push(nextLineStart(text, starts.at(-1) ?? 0));
    const start = starts[line] ?? 0;
    const offset = Math.min(nextToken(text, start, "-"), nextLineStart(text, start) - 1);
    const path: (string | number)[] = [];
    for (let node = 0; ; ) {
      const inner = getOrCreate(children, node, () => childrenOf(document, node)).findLast(
        (each) => each.start <= offset,
      );
      if (!inner || layout.end(inner.node) < offset) return path;
      path.push(inner.step);
      node = inner.node;
    }
  };
}

function childrenOf(document: YamlDocument, parent: NodeId): Child[] {
  const { layout } = document;
  if (isListNode(document, parent))
    return layout.children(parent).map((node, step) => ({ step, start: layout.start(node), node }));
  const entries = isMappingNode(document, parent) ? entriesOf(document, parent) : [];
  return entries.map(({ key, value, name }) => ({ step: name ?? "<<", start: layout.start(key), node: value }));
}
