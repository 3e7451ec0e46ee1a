import { CHOMPING_MODE, COLLECTION_STYLE, EVENT_ID, type Event, getScalarValue, type ScalarEvent } from "js-yaml";
import { Composer, type ScalarResolver } from "./composer.ts";
import type { YamlDocument } from "./document.ts";
import { YamlError } from "./error.ts";
import { NODE_KINDS, type NodeKind } from "./layout.ts";
import { lineEnd, nextToken } from "./lines.ts";
import { tokenize } from "./tokenize.ts";

/** Reads any YAML document, through the library's parser. Scalars take their content from `unmasked`. Throws `YamlError`. */
export function parseDocument(text: string, typing: ScalarResolver, unmasked = text): YamlDocument {
  const { events, source, toInput } = tokenize(text);
  const content = source === text ? unmasked : source;
  const composer = new Composer(text, typing, events.length);
  const { layout } = composer;
  // The parser gives no offsets for indicators. They are found by scanning on from the last token, which ends here.
  let cursor = 0;

  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) {
      if (layout.size > 0) throw new YamlError("it holds more than one document", text, nextToken(text, cursor));
      if (event.explicitStart) cursor = text.search(/^---/m) + 3;
    } else if (event.type === EVENT_ID.POP) {
      const node = composer.parent;
      if (node === undefined) continue;
      if (hasBrackets(composer, node, text)) cursor = nextToken(text, cursor, ",:?") + 1;
      composer.close(cursor);
    } else if (event.type === EVENT_ID.ALIAS) {
      cursor = toInput(event.anchorEnd);
      composer.alias(toInput(event.anchorStart) - 1, cursor, source.slice(event.anchorStart, event.anchorEnd));
    } else {
      const marked = event.anchorStart !== -1 || event.tagStart !== -1;
      if (marked) {
        const anchor = event.anchorStart === -1 ? undefined : source.slice(event.anchorStart, event.anchorEnd);
        const starts = [event.anchorStart - 1, event.tagStart].filter((start) => start >= 0);
        composer.mark(toInput(Math.min(...starts)), anchor);
        cursor = toInput(Math.max(event.anchorEnd, event.tagEnd));
      }
      if (event.type !== EVENT_ID.SCALAR) {
        const kind = collectionKind(event);
        const start = toInput(event.start);
        composer.open(kind, start);
        cursor = kind === "flow-list" || (kind === "flow-mapping" && text[start] === "{") ? start + 1 : start;
      } else if (event.valueStart === -1) {
        if (!marked) cursor = emptyValueOffset(composer, text, cursor);
        composer.scalar("plain", cursor, cursor, "", isTyped(event, "plain", source));
      } else {
        const kind = NODE_KINDS[event.style - 1] ?? "plain";
        const [from, to] = [toInput(event.valueStart), toInput(event.valueEnd)];
        const isBlock = kind === "literal" || kind === "folded";
        const quote = kind === "plain" ? 0 : 1;
        const start = isBlock ? nextToken(text, cursor, ":-?") : from - quote;
        cursor = isBlock ? blockScalarEnd(text, start, to, event) : to + quote;
        composer.scalar(kind, start, cursor, getScalarValue(content, event), isTyped(event, kind, source));
      }
    }
  }
  return composer.finish();
}

function collectionKind(event: Extract<Event, { start: number }>): NodeKind {
  const flow = event.style === COLLECTION_STYLE.FLOW;
  if (event.type === EVENT_ID.MAPPING) return flow ? "flow-mapping" : "mapping";
  return flow ? "flow-list" : "list";
}

/** A lone pair in a flow list, as in `[a: 1]`, is a mapping without brackets. */
function hasBrackets({ layout }: Composer, node: number, text: string): boolean {
  const kind = layout.kind(node);
  if (kind !== "flow-mapping") return kind === "flow-list";
  return text[layout.start(node)] === "{" && (layout.size === node + 1 || layout.start(node + 1) > layout.start(node));
}

function emptyValueOffset(composer: Composer, text: string, cursor: number): number {
  const { parent } = composer;
  if (parent === undefined || composer.awaitsKey) return cursor;
  const indicator = nextToken(text, cursor);
  return text[indicator] === (composer.layout.kind(parent) === "list" ? "-" : ":") ? indicator + 1 : cursor;
}

/** The end of the last line that counts. Blank lines at the end count only under `|+`. */
function blockScalarEnd(text: string, header: number, contentEnd: number, event: ScalarEvent): number {
  const headerEnd = lineEnd(text, header);
  let end = contentEnd;
  while (end > headerEnd) {
    const breakStart = text[end - 1] !== "\n" ? end : text[end - 2] === "\r" ? end - 2 : end - 1;
    const start = text.lastIndexOf("\n", breakStart - 1) + 1;
    const blank = breakStart - start <= Math.max(event.indent, 0) || event.indent < 0;
    if (!blank || event.chomping === CHOMPING_MODE.KEEP || breakStart <= headerEnd) return breakStart;
    end = start;
  }
  return headerEnd;
}

function isTyped(event: ScalarEvent, kind: NodeKind, source: string): boolean {
  if (event.tagStart === -1) return kind === "plain";
  return /^!!(int|float|bool|null|merge)$/.test(source.slice(event.tagStart, event.tagEnd));
}
