import { getOrCreate } from "../value/maps.ts";
import type { Path } from "../value/path.ts";
import { childrenOf, type NodeChild, type YamlDocument } from "../yaml/document.ts";
import type { NodeId } from "../yaml/layout.ts";
import { lineStartsOf, nextLineStart, nextToken } from "../yaml/lines.ts";

/** Returns a function that gives the path of what a line (from 0) begins, or lies inside. */
export function pathsByLine(document: YamlDocument): (line: number) => Path {
  const { layout, text } = document;
  const starts = lineStartsOf(text);
  const children = new Map<NodeId, NodeChild[]>();

  return (line) => {
    const start = starts[line] ?? text.length;
    const offset = Math.min(nextToken(text, start, "-"), nextLineStart(text, start) - 1);
    const path: (string | number)[] = [];
    for (let node = 0; ; ) {
      const inner = getOrCreate(children, node, () => childrenOf(document, node)).findLast(
        (each) => each.offset <= offset,
      );
      if (!inner || layout.end(inner.node) < offset) return path;
      path.push(inner.step ?? "<<");
      node = inner.node;
    }
  };
}
