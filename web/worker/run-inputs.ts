import type { Inputs } from "../common/input.ts";

/** What a run depends on. The worker keeps it, and is sent only the parts that changed. */
export interface RunInputs extends Inputs {
  readonly rules: string;
  /** The last rules that had no problem. They run in place of half-typed ones. */
  readonly goodRules: string;
  readonly throughLayer: number | undefined;
  readonly showsUpgrade: boolean;
}
