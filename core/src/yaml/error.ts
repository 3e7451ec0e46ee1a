import { Refusal } from "../limits.ts";
import { countBreaks } from "./lines.ts";

/** Text that cannot be read as YAML. The message gives the cause without the place. */
export class YamlError extends Refusal {
  /** From 1, in the text that was read. */
  readonly line: number;
  /** Set when the text may be fine, but passes one of the engine's limits. */
  readonly overLimit: boolean;
  /** Set where the cause is certain. */
  readonly remedy: string | undefined;

  constructor(message: string, text: string, offset: number, details: { overLimit?: boolean; remedy?: string } = {}) {
    super(message);
    this.line = countBreaks(text, Math.min(offset, text.trimEnd().length)) + 1;
    this.overLimit = details.overLimit ?? false;
    this.remedy = details.remedy;
  }
}
