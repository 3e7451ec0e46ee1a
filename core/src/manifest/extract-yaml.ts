import { LIMITS } from "../limits.ts";
import { countBreaks, splitLines } from "../yaml/lines.ts";
import { readIfValid } from "../yaml/read.ts";
import { splitDocuments } from "./split.ts";
import {
  type DropLine,
  dropToolOutput,
  HELM_NOTES,
  type InputLine,
  mayHoldToolOutput,
  type ReleaseHeader,
} from "./tool-output.ts";

/** A file's text without what tools and chats put around it. */
export interface ExtractedText {
  readonly text: string;
  /** For each line of `text`, its line in the file. Absent where they are the same. */
  readonly lines?: readonly number[];
  readonly dropped: readonly { readonly line: number; readonly what: string }[];
  readonly release: ReleaseHeader;
}

/** Text that did not come from `decodeText` may still have one, and so has each file after the first in `cat a b`. */
const BYTE_ORDER_MARK = /\uFEFF(?:(?<=^.|(?:^|\n)---\r?\n.)|(?<=\n.)(?=---))/g;
const FENCE = /^ *(?:```|~~~)/;
const INDENTED_START = /^(?:[ \t]*(?:#.*)?\r?\n)*[ \t\u00a0]+[^\s#]/;
/** A selection often starts at the first letter, so that only the first line lacks the margin. */
const BARE_FIRST_LINE = /^(?:---|\w+: +[\w./-]+) *\r?\n[ \t]+(?:#|\w+:\s)/;

/**
 * `content` recognises a line that belongs to the real text, such as `kind:`.
 * A text without one is left as it is, since nothing would tell its content from noise.
 */
export function extractYaml(raw: string, content: RegExp): ExtractedText {
  let text = raw.replace(BYTE_ORDER_MARK, "");
  if (!text.includes("\n")) text = text.replaceAll("\r", "\n");
  const inner =
    text.length < raw.length ? [...raw.matchAll(BYTE_ORDER_MARK)].find(({ index }) => index > 0) : undefined;
  const marks = inner
    ? [{ line: countBreaks(raw, inner.index) + 1, what: "the byte order marks of joined files" }]
    : [];
  const untouched: ExtractedText = { text, dropped: marks, release: {} };
  if (!content.test(text) || !mayHoldNoise(text, content)) return untouched;

  const dropped: { line: number; what: string }[] = [];
  const release: ReleaseHeader = {};
  const drop = (line: InputLine, what: string): void => {
    if (line.text.trim() !== "" && dropped.at(-1)?.what !== what) dropped.push({ line: line.number, what });
  };

  const ends = text.match(/\r?\n/g) ?? [];
  const quoted = quotedLines(text);
  const all = splitLines(text).map((line, index) => ({ number: index + 1, text: line, isQuoted: quoted.has(index) }));
  const runs = unfence(all, content, drop).flatMap((block) => dropToolOutput(dedent(block, drop), release, drop));
  if (dropped.length === 0) return untouched;

  const kept: InputLine[] = [];
  for (const run of runs.map((lines) => dedent(lines, drop))) {
    const first = run.find((line) => !/^\s*(#|$)/.test(line.text));
    if (first && kept.length > 0 && !/^(---|[{[])/.test(first.text)) kept.push({ number: first.number, text: "---" });
    if (first) for (const line of run) kept.push(line);
  }
  return {
    text: kept.map((line) => line.text + (ends[line.number - 1] ?? "")).join(""),
    lines: kept.map((line) => line.number),
    dropped: [...marks, ...dropped].sort((a, b) => a.line - b.line),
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

/** The lines, from 0, that continue a quoted string. Only documents in which something looks like noise are read for it. */
function quotedLines(text: string): Set<number> {
  const quoted = new Set<number>();
  let first = 0;
  for (const written of splitDocuments(text)) {
    const isSuspect = written.length < LIMITS.nodes / 2 && (mayHoldToolOutput(written) || /^(```|~~~)/m.test(written));
    const layout = isSuspect ? readIfValid(written)?.layout : undefined;
    let [line, position] = [first, 0];
    for (let node = 0; layout && node < layout.size; node++) {
      if (layout.kind(node) !== "single" && layout.kind(node) !== "double") continue;
      for (; position < layout.end(node); position++) {
        if (written[position] !== "\n") continue;
        line++;
        if (position > layout.start(node)) quoted.add(line);
      }
    }
    first += countBreaks(written);
  }
  return quoted;
}

/** The stretches between fences that hold content. A fence that is indented inside the content is a ConfigMap's own Markdown. */
function unfence(lines: readonly InputLine[], content: RegExp, drop: DropLine): InputLine[][] {
  const isFence = (line: InputLine): boolean => FENCE.test(line.text) && !line.isQuoted;
  const firstFence = lines.findIndex(isFence);
  const isContent = (line: InputLine): boolean => content.test(line.text);
  const opensInside = lines.slice(0, firstFence).some(isContent);
  const opening = opensInside ? lines.find((line) => isFence(line) && line.text[0] !== " ") : lines[firstFence];
  // A chart's notes may be Markdown, with manifests as examples.
  if (!opening || lines.slice(0, opening.number).some((line) => HELM_NOTES.test(line.text))) return [[...lines]];

  const margin = opening.text.search(/\S/);
  const blocks: InputLine[][] = [[]];
  for (const line of lines) {
    if (isFence(line) && line.text.search(/\S/) <= margin) {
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

function dedent(lines: InputLine[], drop: DropLine): InputLine[] {
  const skipped = BARE_FIRST_LINE.test(`${lines[0]?.text}\n${lines[1]?.text}\n`) ? 1 : 0;
  const written = lines.slice(skipped).filter((line) => !/^\s*(#|$)/.test(line.text));
  const margin = written.reduce((least, line) => Math.min(least, line.text.search(/\S/)), Number.POSITIVE_INFINITY);
  if (!written[0] || margin === 0) return lines;
  drop(written[0], "the indentation that all lines share");
  const indentation = new RegExp(`^\\s{0,${margin}}`);
  return lines.map((line) => ({ ...line, text: line.text.replace(indentation, "") }));
}
