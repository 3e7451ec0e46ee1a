import { once } from "../../value/memoize.ts";
import { countUpTo, lineStartsOf } from "../../yaml/lines.ts";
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
