import { type Event, parseEvents, YAMLException } from "js-yaml";
import { LIMITS } from "../limits.ts";
import { YamlError } from "./error.ts";
import { lineStart, startsLine } from "./lines.ts";

export interface Tokens {
  readonly events: readonly Event[];
  /** The text that the events' offsets count in: the input, or a copy with spaces added. */
  readonly source: string;
  /** Turns an offset in `source` into one in the input. */
  readonly toInput: (offset: number) => number;
}

/** `text` goes in at an offset, and makes the source longer by `width`. */
interface Repair {
  readonly at: number;
  readonly text: string;
  readonly width: number;
}

/** Each repair reads the document again, so their number is bounded by the characters read in all. */
const REPAIR_BUDGET = 50_000_000;

/**
 * Tokenises one document. kubectl accepts a few loose forms that the parser refuses: flow collections and quoted strings that
 * continue too far left, a block scalar's `|` in its key's column, a comment with no space before it, and the escape `\'`. A copy gets the strict form of each.
 */
export function tokenize(text: string): Tokens {
  const padding: Repair[] = [];
  const toInput = (offset: number): number => {
    let result = offset;
    for (const { at, width } of padding) if (at < offset) result -= Math.min(width, offset - at);
    return result;
  };

  let source = text;
  for (let spent = 0; ; spent += source.length + 5000) {
    try {
      return { events: parseEvents(source, { maxDepth: LIMITS.depth + 1 }), source, toInput };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const offset = error.mark?.position ?? 0;
      const repair = spent < REPAIR_BUDGET ? repairFor(source, offset, error.reason) : undefined;
      if (!repair) throw explain(error.reason, text, toInput(offset), padding[0] && toInput(padding[0].at));
      if (repair.width > 0) padding.push(repair);
      source = source.slice(0, repair.at) + repair.text + source.slice(repair.at + repair.text.length - repair.width);
    }
  }
}

function repairFor(source: string, offset: number, reason: string): Repair | undefined {
  if (source.startsWith("\\'", offset - 1)) return { at: offset, text: "x27", width: 2 };
  if (source[offset] === "#" && "\"']},[{|>+-".includes(source[offset - 1] ?? " "))
    return { at: offset, text: " ", width: 1 };
  if (/^[|>]/.test(source.slice(offset, offset + 1)) && followsKey(source, offset))
    return { at: offset, text: " ", width: 1 };
  if (reason !== "deficient indentation" || offset >= source.length) return undefined;
  const at = lineStart(source, offset);
  // Inside brackets, the parser takes a tab in the middle of a line for indentation.
  const gap = offset - at - source.slice(at, offset).trimEnd().length;
  if (!startsLine(source, offset) && source.slice(offset - gap, offset).includes("\t"))
    return { at: offset - gap, text: " ".repeat(gap), width: 0 };
  // Doubling the margin reaches any depth in a few steps.
  const width = Math.max(16, offset - at);
  return width < 10_000 ? { at, text: " ".repeat(width), width } : undefined;
}

/** Whether the offset starts a line, in the column of a key with no value on the line above. */
function followsKey(source: string, offset: number): boolean {
  const start = lineStart(source, offset);
  const above = source.slice(0, start).trimEnd();
  const margin = /^[ -]*/.exec(above.slice(lineStart(above, above.length)))?.[0] ?? "";
  return above.endsWith(":") && source.slice(start, offset) === " ".repeat(margin.length);
}

function explain(reason: string, text: string, offset: number, firstRepair: number | undefined): YamlError {
  if (reason.includes("maxDepth")) {
    return new YamlError(`it is nested deeper than the limit of ${LIMITS.depth} levels`, text, offset, {
      overLimit: true,
    });
  }
  // An open quote or bracket swallows the lines after it. The line before the first such one is where to look.
  const unclosed = /deficient indentation|unexpected end|missed comma/.test(reason);
  if (unclosed && (firstRepair !== undefined || !reason.includes("comma"))) {
    const at = firstRepair === undefined ? offset : Math.max(0, firstRepair - 1);
    return new YamlError("a quote or bracket is never closed", text, at);
  }
  // The parser would quote the tag, which may be a password that lacks its quotes.
  const isBadTag = /^(?:tag name cannot|undeclared tag handle)/.test(reason);
  return new YamlError(isBadTag ? "a value starts with `!`, and is not a valid tag" : reason, text, offset);
}
