import { getOrCreate } from "../../value/maps.ts";
import { countUpTo, lineStartsOf, marginAt } from "../../yaml/lines.ts";
import type { TemplatePosition } from "../chart/error.ts";
import type { Frame } from "../template/execution.ts";
import type { Statement } from "../template/syntax.ts";
import type { LineOrigin } from "./types.ts";

/** What one run of a template wrote. */
interface Recording {
  readonly frame: Frame;
  readonly caller: Recording | undefined;
  /** The caller's action, and how many of its calls had ended before this one. */
  readonly callOffset: number;
  readonly callIndex: number;
  /** Where each write starts in the output, which statement made it, and how many calls had ended by then. */
  readonly starts: number[];
  readonly writes: { readonly statement: Statement; readonly callsEnded: number }[];
  readonly calls: Recording[];
  /** Whether the action that called it printed. If not, its output may be in a variable. */
  isPrinted: boolean;
  lines?: Map<string, number[]>;
  includeChain?: readonly TemplatePosition[];
}

/** How far back a line is looked for among the outputs that were not printed at once. */
const MAX_CANDIDATES = 200;

/**
 * Finds what wrote each line. An included text reaches the output as a string, through any functions, so its lines are
 * recognised by their content: a line that an action prints is looked for in what its includes gave.
 */
export class LineTracer {
  private readonly running = new Map<Frame, Recording>();
  private readonly files = new Map<string | undefined, Recording>();

  write(frame: Frame, statement: Statement, outputStart: number): void {
    const { starts, writes, calls } = this.recordingOf(frame);
    for (let index = calls.length - 1; index >= (writes.at(-1)?.callsEnded ?? 0); index--) {
      const call = calls[index] as Recording;
      call.isPrinted = statement.type !== "text" && call.callOffset === statement.tag.start;
    }
    starts.push(outputStart);
    writes.push({ statement, callsEnded: calls.length });
  }

  finish(frame: Frame): void {
    const recording = this.recordingOf(frame);
    this.running.delete(frame);
    if (recording.caller) recording.caller.calls.push(recording);
    else this.files.set(frame.template.fileName, recording);
  }

  /** For each line of a file's output. */
  originsOf(source: string): LineOrigin[] {
    const recording = this.files.get(source);
    if (!recording || recording.frame.output === "") return [];
    const { output } = recording.frame;
    const turns = new Map<string, number>();
    return contentStartsOf(output).map((at) => originAt(recording, Math.min(at, output.length - 1), turns));
  }

  private recordingOf(frame: Frame): Recording {
    return getOrCreate(this.running, frame, () => {
      const caller = frame.caller && this.recordingOf(frame.caller);
      const call = { callOffset: frame.caller?.offset ?? 0, callIndex: caller?.calls.length ?? 0 };
      return { frame, caller, ...call, starts: [], writes: [], calls: [], isPrinted: false };
    });
  }
}

/** The offset of each line's first character after its indentation. */
export function contentStartsOf(text: string): number[] {
  return lineStartsOf(text).map((start) => start + marginAt(text, start).length);
}

/** Quotes are left out, since `fromYaml` and `toYaml` change them. */
function lineKey(text: string, start: number, limit: number): string {
  const end = text.indexOf("\n", start);
  return text
    .slice(start, end < 0 || end > limit ? limit : end)
    .replace(/["']/g, "")
    .trim();
}

/** `turns` counts how often a write has had a line, so that equal lines are told apart by their order. */
function originAt(recording: Recording, at: number, turns: Map<string, number>): LineOrigin {
  const { frame, starts, writes } = recording;
  const index = countUpTo(starts, at) - 1;
  const { statement, callsEnded } = writes[index] as Recording["writes"][number];
  if (statement.type === "text" && frame.template.fileName !== undefined) {
    return originIn(recording, statement.start + at - (starts[index] ?? 0), "text");
  }
  const own = statement.type === "text" ? statement.start : statement.tag.start;
  const candidates = candidatesFor(recording, writes[index - 1]?.callsEnded ?? 0, callsEnded);
  const key = candidates.length === 0 ? "" : lineKey(frame.output, at, starts[index + 1] ?? frame.output.length);
  for (const candidate of key === "" ? [] : candidates) {
    const offsets = linesOf(candidate).get(key);
    if (!offsets) continue;
    const id = `${frame.depth} ${recording.callIndex} ${index} ${key}`;
    const turn = turns.get(id) ?? 0;
    turns.set(id, turn + 1);
    return originAt(candidate, offsets[turn % offsets.length] ?? 0, turns);
  }
  return originIn(recording, own, "action");
}

/** The latest first: the calls since the write before, and then earlier ones whose output has not been printed yet. */
function candidatesFor(recording: Recording, firstOwn: number, callsEnded: number): Recording[] {
  const candidates: Recording[] = [];
  let looked = 0;
  let end = callsEnded;
  let pendingOffset: number | undefined;
  for (let frame: Recording | undefined = recording; frame; frame = frame.caller) {
    for (let index = end - 1; index >= 0 && looked++ < MAX_CANDIDATES; index--) {
      const call = frame.calls[index] as Recording;
      const isArgument = frame === recording ? index >= firstOwn : call.callOffset === pendingOffset;
      if (isArgument || !call.isPrinted) candidates.push(call);
    }
    end = frame.callIndex;
    pendingOffset = frame.callOffset;
  }
  return candidates;
}

function linesOf(recording: Recording): Map<string, number[]> {
  if (recording.lines) return recording.lines;
  const { output } = recording.frame;
  recording.lines = new Map();
  for (const at of contentStartsOf(output)) {
    getOrCreate(recording.lines, lineKey(output, at, output.length), () => []).push(at);
  }
  return recording.lines;
}

/** The text of a `tpl` is in no file, so the action that called it stands for it. */
function originIn(recording: Recording, offset: number, writer: LineOrigin["writer"]): LineOrigin {
  const { file, fileName } = recording.frame.template;
  if (fileName === undefined) return originIn(recording.caller as Recording, recording.callOffset, "action");
  return { file: fileName, line: file.lineAt(offset), offset, writer, includeChain: includeChainOf(recording) };
}

function includeChainOf(recording: Recording): readonly TemplatePosition[] {
  if (recording.includeChain) return recording.includeChain;
  const call = recording.caller && originIn(recording.caller, recording.callOffset, "action");
  recording.includeChain = call
    ? [{ file: call.file, line: call.line, offset: call.offset }, ...call.includeChain]
    : [];
  return recording.includeChain;
}
