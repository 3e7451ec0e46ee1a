import { child, isList, isMapping, type Value } from "../../value/value.ts";
import type { YamlDocument } from "../document.ts";
import type { Rendering, Style } from "../format.ts";
import type { NodeId } from "../layout.ts";
import { columnOf, splitLines } from "../lines.ts";
import { commentsStart, extentEnd, type Slot, slotsOf } from "./slots.ts";

/** The habits of a document, taken from its first nested mapping and its first nested list. */
export function detectStyle(document: YamlDocument): Style {
  const { layout, text } = document;
  let [mappingIndent, listIndent]: (number | undefined)[] = [];
  for (let node = 2; node < layout.size && (mappingIndent === undefined || listIndent === undefined); node++) {
    const kind = layout.kind(node);
    if ((kind !== "mapping" && kind !== "list") || text[layout.end(node - 1)] !== ":") continue;
    const indent = columnOf(text, layout.start(node)) - columnOf(text, layout.start(node - 1));
    if (kind === "list") listIndent ??= indent;
    else if (indent > 0) mappingIndent ??= indent;
  }
  return { indent: mappingIndent ?? 2, indentLists: listIndent !== 0, json: isJson(document) };
}

/** Flow style from the root down, with quotes on the first key. */
export function isJson({ layout }: YamlDocument): boolean {
  let node = 0;
  while (node < layout.size && layout.kind(node) === "flow-list") node++;
  return node + 1 < layout.size && layout.kind(node) === "flow-mapping" && layout.kind(node + 1) === "double";
}

/** Lets the formatter reuse the text of the document's own collections, which it recognises by identity. */
export function reuseText(document: YamlDocument): Pick<Style, "textOf" | "commentsAbove"> {
  const { layout, text } = document;
  const texts = new Map<Value, () => Rendering | undefined>();
  const items = new Map<Value, Slot>();
  const linesOf = (start: number, end: number): string[] => {
    const margin = new RegExp(`^ {0,${columnOf(text, start)}}`);
    return splitLines(text.slice(start, end)).map((line) => line.replace(margin, ""));
  };

  const index = (node: NodeId, value: Value | undefined): void => {
    if (!isList(value) && !isMapping(value)) return;
    const [start, end, kind] = [layout.start(node), layout.end(node), layout.kind(node)];
    texts.set(value, () => {
      if (kind === "mapping" || kind === "list") {
        return { head: "", body: linesOf(commentsStart(text, start), extentEnd(text, { start, end })) };
      }
      const head = text.slice(start, end);
      return head.includes("\n") ? undefined : { head, body: [] };
    });
    slotsOf(document, node).forEach((slot, position) => {
      const item = child(value, slot.name ?? position);
      if (kind === "list" && typeof item === "object" && item !== null) items.set(item, slot);
      index(slot.node, item);
    });
  };
  // Copied text could repeat an anchor, or put an alias before its anchor.
  if (document.properties.size === 0) index(0, document.value);

  return {
    textOf: (value) => texts.get(value)?.(),
    commentsAbove: (item) => {
      const slot = items.get(item);
      return slot ? linesOf(commentsStart(text, slot.start), slot.start).filter((line) => line !== "") : [];
    },
  };
}
