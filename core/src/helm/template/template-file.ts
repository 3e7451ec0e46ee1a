import { once } from "../../value/memoize.ts";
import { parseTemplate } from "./parse.ts";
import type { TemplateTree } from "./syntax.ts";

/** The source of a template, which is parsed when first needed and then kept. */
export class TemplateFile {
  /** Throws `TemplateSyntaxError`. */
  readonly tree: () => TemplateTree = once(() => parseTemplate(this.source));
  private readonly lineStarts = once(() => lineStartsOf(this.source));

  /** `source` is a byte string without a byte order mark. */
  constructor(readonly source: string) {}

  /** From 1. */
  lineAt(offset: number): number {
    return countUpTo(this.lineStarts(), offset);
  }
}

export function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

/** How many of the sorted numbers are at most `limit`. */
export function countUpTo(sorted: readonly number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
