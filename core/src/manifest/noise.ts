import { splitLines } from "../yaml/lines.ts";
import { type Drop, dropToolOutput, type Line, mayHoldToolOutput, type Release } from "./tool-output.ts";

/** A file's text without what tools and chats put around it. */
export interface Cleaned {
  readonly text: string;
  /** For each line of `text`, its line in the file. Absent where they are the same. */
  readonly lines?: readonly number[];
  readonly dropped: readonly { readonly line: number; readonly what: string }[];
  readonly release: Release;
}

const FENCE = /^ *(?:```|~~~)/;
const INDENTED_START = /^(?:[ \t]*(?:#.*)?\r?\n)*[ \t\u00a0]+[^\s#]/;
/** A selection often starts at the first letter, so that only the first line lacks the margin. */
const BARE_FIRST_LINE = /^(?:---|\w+: +[\w./-]+) *\r?\n[ \t]+(?:#|\w+:\s)/;

/**
 * `content` recognises a line that belongs to the real text, such as `kind:`.
 * A text without one is left as it is, since there is no telling what its noise would be.
 */
export function dropNoise(raw: string, content: RegExp): Cleaned {
  let text = raw.includes("\uFEFF") ? raw.replace(/^\uFEFF+/gm, "") : raw;
  if (!text.includes("\n")) text = text.replaceAll("\r", "\n");
  const untouched: Cleaned = { text, dropped: [], release: {} };
  if (!content.test(text) || !mayHoldNoise(text, content)) return untouched;

  const dropped: { line: number; what: string }[] = [];
  const release: Release = {};
  const drop = (line: Line, what: string): void => {
    if (line.text.trim() !== "" && dropped.at(-1)?.what !== what) dropped.push({ line: line.number, what });
  };

  const ends = text.match(/\r?\n/g) ?? [];
  const all = splitLines(text).map((line, index) => ({ number: index + 1, text: line }));
  const runs = unfence(all, content, drop).flatMap((block) => dropToolOutput(dedent(block, drop), release, drop));
  if (dropped.length === 0) return untouched;

  const kept: Line[] = [];
  for (const run of runs.map((lines) => dedent(lines, drop))) {
    const first = run.find((line) => !/^\s*(#|$)/.test(line.text));
    if (first && kept.length > 0 && !/^(---|[{[])/.test(first.text)) kept.push({ number: first.number, text: "---" });
    if (first) for (const line of run) kept.push(line);
  }
  return {
    text: kept.map((line) => line.text + (ends[line.number - 1] ?? "")).join(""),
    lines: kept.map((line) => line.number),
    dropped: dropped.toSorted((a, b) => a.line - b.line),
    release,
  };
}

/** Cheap, so that a clean file is never split into lines. */
function mayHoldNoise(text: string, content: RegExp): boolean {
  const head = text.slice(0, 10_000);
  const hasFence =
    /```|~~~/.test(text.slice(0, text.search(content))) || text.includes("\n```") || text.includes("\n~~~");
  return hasFence || INDENTED_START.test(head) || BARE_FIRST_LINE.test(head) || mayHoldToolOutput(text);
}

/** The stretches between fences that hold content. A fence that is indented inside the content is a ConfigMap's own Markdown. */
function unfence(lines: readonly Line[], content: RegExp, drop: Drop): Line[][] {
  const firstFence = lines.findIndex((line) => FENCE.test(line.text));
  const isContent = (line: Line): boolean => content.test(line.text);
  const opensInside = lines.slice(0, firstFence).some(isContent);
  const opening = opensInside ? lines.find((line) => /^(```|~~~)/.test(line.text)) : lines[firstFence];
  if (!opening) return [[...lines]];

  const margin = opening.text.search(/\S/);
  const blocks: Line[][] = [[]];
  for (const line of lines) {
    if (FENCE.test(line.text) && line.text.search(/\S/) <= margin) {
      drop(line, "Markdown around the text");
      blocks.push([]);
    } else blocks.at(-1)?.push(line);
  }
  return blocks.filter((block) => {
    if (block.some(isContent)) return true;
    for (const line of block) drop(line, "Markdown around the text");
    return false;
  });
}

function dedent(lines: Line[], drop: Drop): Line[] {
  const skipped = BARE_FIRST_LINE.test(`${lines[0]?.text}\n${lines[1]?.text}\n`) ? 1 : 0;
  const written = lines.slice(skipped).filter((line) => !/^\s*(#|$)/.test(line.text));
  const margin = written.reduce((least, line) => Math.min(least, line.text.search(/\S/)), Number.POSITIVE_INFINITY);
  if (!written[0] || margin === 0) return lines;
  drop(written[0], "the indentation that all lines share");
  const indentation = new RegExp(`^\\s{0,${margin}}`);
  return lines.map(({ number, text }) => ({ number, text: text.replace(indentation, "") }));
}
