import { ALLOCATION_STEPS } from "./limits.ts";
import type { ArgumentTypes, GoMap, GoValue, Parameter, ParameterType, TemplateFunction } from "./value.ts";

type Argument<P> = P extends `...${infer Item extends ParameterType}`
  ? ArgumentTypes[Item][]
  : ArgumentTypes[P & ParameterType];
type Arguments<P extends readonly Parameter[]> = { -readonly [Index in keyof P]: Argument<P[Index]> };

/** What a function may ask of the render that calls it. */
export interface CallContext {
  /** Counts work against `LIMITS.steps`. A call is one step already; a function whose work can be large adds more. */
  spend(steps: number): void;
  /**
   * For random results and the time. While a chart stays open, the same call (the same place in the same template, the same
   * turn and the same `key`) gives what `create` gave the first time. Put the arguments in `key`.
   */
  memoize<T>(key: string, create: () => T): T;
}

/** Counts a new map's memory against the render's limit. */
export function counted(map: GoMap, context: CallContext): GoMap {
  context.spend(ALLOCATION_STEPS.map + map.size * ALLOCATION_STEPS.entry);
  return map;
}

/** What starts a mapping, a list or one of their members, in YAML, JSON or TOML. */
const INDICATOR = /[:,={[]|-\s/g;

/** A parser takes far more memory than its text, so that is counted before it starts. */
export function spendOnParsing(text: string, context: CallContext): void {
  context.spend(text.length >> 4);
  for (const _ of text.matchAll(INDICATOR)) context.spend(ALLOCATION_STEPS.map);
}

export type FunctionTable = Readonly<Record<string, TemplateFunction>>;

/** For example, `define(["int", "string"], (count, text, context) => ...)`. Strings are byte strings, in and out. */
export function define<const P extends readonly Parameter[]>(
  parameters: P,
  call: (...args: [...Arguments<P>, CallContext]) => GoValue,
): TemplateFunction {
  return { parameters, call: call as unknown as TemplateFunction["call"] };
}

/** Stops a render that needs a library. `renderChart` awaits `load` and starts again, so no function may swallow this. */
export class LibraryNeeded extends Error {
  constructor(readonly load: () => Promise<void>) {
    super("a library is not loaded yet");
  }
}

/** For example, `const toml = lazyLibrary(() => import("smol-toml"))`, and then `toml().parse(text)` inside a function. */
export function lazyLibrary<T>(importLibrary: () => Promise<T>): () => T {
  let library: T | undefined;
  return () => {
    if (library !== undefined) return library;
    throw new LibraryNeeded(async () => {
      library = await importLibrary();
    });
  };
}
