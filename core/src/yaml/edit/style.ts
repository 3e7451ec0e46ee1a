import type { YamlDocument } from "../document.ts";
import type { YamlStyle } from "../format.ts";
import { columnOf } from "../lines.ts";

/** The style of a document, taken from its first nested mapping and its first nested list. */
export function detectStyle(document: YamlDocument): YamlStyle {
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
