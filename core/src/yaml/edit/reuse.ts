import { child, isList, isMapping, type Value } from "../../value/value.ts";
import type { YamlDocument } from "../document.ts";
import type { FormattedValue, YamlStyle } from "../format.ts";
import type { NodeId } from "../layout.ts";
import { commentsStart, extentEnd, hasAnchorsOrAliases, linesFrom, type Member, membersOf } from "./members.ts";

/**
 * Lets the formatter reuse the text of the document's own collections, which it recognises by identity. So what is moved,
 * copied or written out from an alias keeps its comments, and `0755` stays `0755`.
 */
export function reuseText(
  document: YamlDocument,
  carriesComments = false,
): Pick<YamlStyle, "textOf" | "commentsAbove"> {
  const { text } = document;
  let sources: Map<Value, Member> | undefined;
  const sourceOf = (value: Value): Member | undefined => {
    if (typeof value !== "object" || value === null) return undefined;
    // New labels are the everyday case, and not worth a walk through a document of megabytes.
    if (!carriesComments && document.aliases.size === 0 && holdsOnlyText(value)) return undefined;
    sources ??= indexCollections(document, 0, document.value, new Map());
    return sources.get(value);
  };

  return {
    textOf(value) {
      const member = sourceOf(value);
      return member && !hasAnchorsOrAliases(document, member.node) ? renderingOf(document, member.node) : undefined;
    },
    commentsAbove(item) {
      const member = carriesComments ? sourceOf(item) : undefined;
      if (!member || member.key !== undefined) return [];
      return linesFrom(text, commentsStart(text, member.start), member.start).filter((line) => line !== "");
    },
  };
}

function holdsOnlyText(value: Value): boolean {
  return isMapping(value) ? Object.values(value).every(holdsOnlyText) : typeof value === "string";
}

function indexCollections(
  document: YamlDocument,
  node: NodeId,
  value: Value,
  index: Map<Value, Member>,
): Map<Value, Member> {
  const members = membersOf(document, node);
  // After a `<<`, a key's value may not be the one that is written beside it.
  const firstOwn = members.findLastIndex(({ key }) => document.merges.has(key ?? -1)) + 1;
  for (const [position, member] of [...members.entries()].slice(firstOwn)) {
    const item = child(value, member.name ?? position);
    if (!isList(item) && !isMapping(item)) continue;
    if (/list|mapping/.test(document.layout.kind(member.node)))
      indexCollections(document, member.node, item, index.set(item, member));
  }
  return index;
}

function renderingOf({ layout, text }: YamlDocument, node: NodeId): FormattedValue | undefined {
  const [start, end, kind] = [layout.start(node), layout.end(node), layout.kind(node)];
  if (kind === "mapping" || kind === "list") {
    return { head: "", body: linesFrom(text, commentsStart(text, start), extentEnd(text, { start, end })) };
  }
  const head = text.slice(start, end);
  return /^[{[].*$/.test(head) ? { head, body: [] } : undefined;
}
