import { Refusal } from "../limits.ts";
import { countBreaks } from "./lines.ts";

/** Text that cannot be read as YAML. The message gives the cause without the place. */
export class YamlError extends Refusal {
  /** From 1, in the text that was read. */
  readonly line: number;
  /** Set when the text may be fine, but passes one of the engine's limits. */
  readonly overLimit: boolean;

  constructor(message: string, text: string, offset: number, overLimit = false) {
    super(message);
    this.line = countBreaks(text, Math.min(offset, text.trimEnd().length)) + 1;
    this.overLimit = overLimit;
  }
}
