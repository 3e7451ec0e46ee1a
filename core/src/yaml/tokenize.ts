import { type Event, parseEvents, YAMLException } from "js-yaml";
import { LIMITS } from "../limits.ts";
import { YamlError } from "./error.ts";
import { lineStart } from "./lines.ts";

export interface Tokens {
  readonly events: readonly Event[];
  /** The text that the events' offsets count in: the input, or a copy with spaces added. */
  readonly source: string;
  /** Turns an offset in `source` into one in the input. */
  readonly toInput: (offset: number) => number;
}

/** Each repair reads the document again, so their number is bounded by the characters read in all. */
const REPAIR_BUDGET = 50_000_000;

/**
 * Tokenises one document. kubectl accepts a few loose forms that the parser refuses: flow collections and quoted strings that
 * continue too far left, and a comment with no space before it. Spaces mean nothing there, so they are added to a copy.
 */
export function tokenize(text: string): Tokens {
  const padding: { at: number; width: number }[] = [];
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
      padding.push(repair);
      source = source.slice(0, repair.at) + " ".repeat(repair.width) + source.slice(repair.at);
    }
  }
}

function repairFor(source: string, offset: number, reason: string): { at: number; width: number } | undefined {
  if (source[offset] === "#" && "\"']},[{|>+-".includes(source[offset - 1] ?? " ")) return { at: offset, width: 1 };
  if (reason !== "deficient indentation" || offset >= source.length) return undefined;
  const at = lineStart(source, offset);
  // Doubling the margin reaches any depth in a few steps.
  return offset - at < 10_000 ? { at, width: Math.max(16, offset - at) } : undefined;
}

function explain(reason: string, text: string, offset: number, firstRepair: number | undefined): YamlError {
  if (reason.includes("maxDepth")) {
    return new YamlError(`it is nested deeper than the limit of ${LIMITS.depth} levels`, text, offset, true);
  }
  // An open quote or bracket swallows the lines after it. The line before the first such one is where to look.
  const unclosed = /deficient indentation|unexpected end|missed comma/.test(reason);
  if (unclosed && (firstRepair !== undefined || !reason.includes("comma"))) {
    const at = firstRepair === undefined ? offset : Math.max(0, firstRepair - 1);
    return new YamlError("a quote or bracket is never closed", text, at);
  }
  return new YamlError(reason, text, offset);
}
