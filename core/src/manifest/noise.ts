import { splitLines } from "../yaml/lines.ts";

/** A file's text without what tools and chats put around it. */
export interface Cleaned {
  readonly text: string;
  /** For each line of `text`, its line in the file. Absent where they are the same. */
  readonly lines?: readonly number[];
  readonly dropped: readonly { readonly line: number; readonly what: string }[];
  readonly release: { readonly name?: string; readonly namespace?: string };
}

interface Line {
  readonly number: number;
  readonly text: string;
}

const FENCE = /^ *(```+|~~~+) *([\w-]*)/;
const PROMPT =
  /^(?:\([\w.-]+\) )?(?:[$%❯➜λ](?: |$)|PS [^>\n]*>|[A-Z]:\\[^>\n]*>|\[?[\w.-]+@[\w.-]+[: ][^$#%\n]*[$#%](?: |$))/;
const TOOL_MESSAGE =
  /^(?:Pulled: |Digest: sha256:|WARNING: |Warning: |[\w-]+\.go:\d+: |level=[A-Z]+ msg=|[IWE]\d{4} \d\d:\d\d|\d{4}\/\d\d\/\d\d \d\d:\d\d|Release "[^"\n]*" (?:has been|does not exist)|Hang tight while |\.\.\.Successfully got |Update Complete\. |Saving \d+ charts|Downloading \S+ from repo|Deleting outdated charts)/;
const HELM_HEADER = /^(?:NAME: |USER-SUPPLIED VALUES:$)/;
const HELM_SECTION = /^(?:HOOKS|MANIFEST): *$/;

/** These two find whatever might be noise, so that a clean file is never split into lines. */
const SUSPECT = new RegExp(
  [PROMPT, TOOL_MESSAGE, HELM_SECTION, /^(?:```|~~~)/].map(({ source }) => source).join("|"),
  "m",
);
const INDENTED_START = /^(?:[ \t]*(?:#.*)?\r?\n)*[ \t\u00a0]+[^\s#]/;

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
  const release: { name?: string; namespace?: string } = {};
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

function mayHoldNoise(text: string, content: RegExp): boolean {
  const opening = text.slice(0, text.search(content) + 1).slice(0, 100_000);
  return INDENTED_START.test(text.slice(0, 10_000)) || /```|~~~/.test(opening) || SUSPECT.test(text);
}

type Drop = (line: Line, what: string) => void;

/** The fenced blocks that hold content. A fence that is indented inside the content is a ConfigMap's own Markdown. */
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
  return blocks.filter((block, index) => {
    const isFenced = index % 2 === (opensInside ? 0 : 1);
    if (isFenced && block.some(isContent)) return true;
    for (const line of block) drop(line, "Markdown around the text");
    return false;
  });
}

function dedent(lines: Line[], drop: Drop): Line[] {
  const written = lines.filter((line) => !/^\s*(#|$)/.test(line.text));
  const margin = written.reduce((least, line) => Math.min(least, line.text.search(/\S/)), Number.POSITIVE_INFINITY);
  if (!written[0] || margin === 0) return lines;
  drop(written[0], "the indentation that all lines share");
  const indentation = new RegExp(`^\\s{0,${margin}}`);
  return lines.map(({ number, text }) => ({ number, text: text.replace(indentation, "") }));
}

/** Returns the output of each command that was pasted. */
function dropToolOutput(lines: Line[], release: { name?: string; namespace?: string }, drop: Drop): Line[][] {
  const outputs: Line[][] = [[]];
  const lastSection = lines.findLastIndex((line) => HELM_SECTION.test(line.text));
  let state: "text" | "command" | "header" | "sections" | "notes" = "text";
  for (const [index, line] of lines.entries()) {
    const { text } = line;
    if (
      state === "command" ||
      (PROMPT.test(text) && (state !== "notes" || (/\b(helm|kubectl)\b/.test(text) && index < lastSection)))
    ) {
      state = /[\\`]$/.test(text) ? "command" : "text";
      drop(line, "a shell prompt");
      outputs.push([]);
    } else if (HELM_SECTION.test(text) && state !== "notes") {
      state = "sections";
      drop(line, "the header of Helm's report");
      outputs.push([]);
    } else if (state === "header" || (state !== "notes" && HELM_HEADER.test(text) && index < lastSection)) {
      state = "header";
      release.name ??= /^NAME: (\S+)/.exec(text)?.[1];
      release.namespace ??= /^NAMESPACE: (\S+)/.exec(text)?.[1];
      drop(line, "the header of Helm's report");
    } else if (state === "notes" || (state === "sections" && /^NOTES:\s*$/.test(text))) {
      state = "notes";
      drop(line, "the chart's notes");
    } else if (TOOL_MESSAGE.test(text)) {
      drop(line, "messages from Helm or kubectl");
    } else outputs.at(-1)?.push(line);
  }
  return outputs;
}
