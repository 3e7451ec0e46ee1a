import type { YamlDocument } from "../yaml/document.ts";
import { startsLine } from "../yaml/lines.ts";
import { readIfValid } from "../yaml/read.ts";

export interface TextRange {
  readonly start: number;
  readonly end: number;
}

/** A Go template, made readable as YAML. */
export interface MaskedTemplate {
  /** As long as the original. A line that holds only actions is a comment, and an action inside a line is `xxx`. */
  readonly masked: string;
  readonly actions: readonly TextRange[];
  /** From each outermost `if`, `range` or `with` to its `end`. */
  readonly blocks: readonly TextRange[];
  /** Actions on a line of their own that print something, which may be any YAML at all. */
  readonly printers: readonly TextRange[];
}

const LINE_END = /[ \t\r]*(\n|$)/y;
const OPENS_BLOCK = /^\{\{-?\s*(if|range|with|define|block)\b/;
const CLOSES_BLOCK = /^\{\{-?\s*end\b/;
const PRINTS_NOTHING = /^\{\{-?\s*((if|range|with|define|else|end|break|continue)\b|\/\*|\$\w*\s*:?=)/;

export function maskTemplate(text: string): MaskedTemplate {
  const actions = findActions(text);
  const blocks: TextRange[] = [];
  const printers: TextRange[] = [];
  let masked = "";
  let [depth, blockStart] = [0, 0];

  for (const row of groupByLine(text, actions)) {
    LINE_END.lastIndex = row.end;
    const standsAlone = startsLine(text, row.start) && LINE_END.test(text);
    const original = text.slice(row.start, row.end);
    masked += text.slice(masked.length, row.start);
    masked += standsAlone ? original.replace(/^( *)\S/gm, "$1#") : original.replace(/[\s\S]/g, "x");
    for (const action of row.actions) {
      const source = text.slice(action.start, action.end);
      if (OPENS_BLOCK.test(source) && depth++ === 0) blockStart = action.start;
      if (CLOSES_BLOCK.test(source) && depth > 0 && --depth === 0) blocks.push({ start: blockStart, end: action.end });
      if (standsAlone && !PRINTS_NOTHING.test(source)) printers.push(action);
    }
  }
  if (depth > 0) blocks.push({ start: blockStart, end: text.length + 2 });
  return { masked: masked + text.slice(masked.length), actions, blocks, printers };
}

export function readTemplate(text: string): YamlDocument | undefined {
  return readIfValid(maskTemplate(text).masked, { unmasked: text });
}

/** A string or a comment inside an action may hold `}}`. */
function findActions(text: string): TextRange[] {
  const closers = new Map([
    ['"', '"'],
    ["`", "`"],
    ["/*", "*/"],
  ]);
  const actions: TextRange[] = [];
  for (let start = text.indexOf("{{"); start !== -1; ) {
    let position = start + 2;
    let closer: string | undefined;
    while (position < text.length && (closer || !text.startsWith("}}", position))) {
      if (closer === '"' && text[position] === "\\") position++;
      else if (closer) closer = text.startsWith(closer, position) ? undefined : closer;
      else closer = closers.get(text[position] ?? "") ?? closers.get(text.slice(position, position + 2));
      position++;
    }
    if (position >= text.length) break;
    actions.push({ start, end: position + 2 });
    start = text.indexOf("{{", position + 2);
  }
  return actions;
}

/** Joins actions that have only spaces between them. */
function groupByLine(text: string, actions: readonly TextRange[]): (TextRange & { actions: TextRange[] })[] {
  const rows: { start: number; end: number; actions: TextRange[] }[] = [];
  for (const action of actions) {
    const row = rows.at(-1);
    if (row && /^ *$/.test(text.slice(row.end, action.start))) {
      row.end = action.end;
      row.actions.push(action);
    } else rows.push({ ...action, actions: [action] });
  }
  return rows;
}
