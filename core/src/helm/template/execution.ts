import type { CallContext } from "./function.ts";
import { LIMITS, LimitError } from "./limits.ts";
import type { Statement } from "./syntax.ts";
import type { TemplateFile } from "./template-file.ts";
import type { GoList, GoMap, GoValue } from "./value.ts";

/**
 * What an expression gives. Go tells two kinds of nothing apart. `null` is a nil in a map or a list, of which a field
 * is an error. `undefined` is what a pipeline makes of it, and any field of that is nothing again.
 */
export type Result = GoValue | undefined;

/** Compiled statements. A `break` or `continue` is handed up to its loop. */
export type CompiledBlock = (frame: Frame, dot: Result) => "break" | "continue" | undefined;

/** A file, or a `define` in one. */
export interface Template {
  readonly file: TemplateFile;
  /** The file's name in this chart. The text that `tpl` renders has none. */
  readonly fileName: string | undefined;
  readonly run: CompiledBlock;
}

export interface Templates {
  get(name: string): Template | undefined;
}

/** One run of a template. */
export class Frame {
  output = "";
  /** The offset of the action that is running. */
  offset = 0;
  readonly depth: number;
  /** By the slots that the compiler gave out. */
  readonly variables: Result[];

  constructor(
    readonly execution: Execution,
    readonly template: Template,
    readonly caller: Frame | undefined,
    /** Those that it can call by name. */
    readonly templates: Templates,
    dot: Result,
  ) {
    this.depth = caller ? caller.depth + 1 : 0;
    this.variables = [dot];
  }
}

/** Is told what a traced render does. */
export interface Observer {
  /** A field of a map, or of a struct's fields, whether it is there or not. */
  readField(frame: Frame, map: GoMap, key: string): void;
  /** The `.b` of `(.a).b`, where the `.a` that was just read is not there. */
  readUnderMissing(frame: Frame, keys: readonly string[]): void;
  /** `range` goes through a map or a list. */
  iterate(frame: Frame, value: GoMap | GoList): void;
  /** Variadic arguments are spread. A function has a null receiver. */
  call(frame: Frame, name: string, args: readonly GoValue[], result: GoValue, receiver: GoValue): void;
  print(frame: Frame, value: Result): void;
  /** After a text, or an action that prints, has added to the output from `outputStart` on. */
  write(frame: Frame, statement: Statement, outputStart: number): void;
  finish(frame: Frame): void;
}

/** A value that an error is about: the keys that lead to it from a map. */
export interface Subject {
  readonly map: GoMap;
  readonly keys: readonly string[];
}

/** An error at an offset of the frame's file. The message is a byte string. */
export class ExecutionError extends Error {
  constructor(
    message: string,
    readonly frame: Frame,
    readonly offset: number,
    readonly details: { readonly cause?: unknown; readonly subject?: Subject | undefined } = {},
  ) {
    super(message);
  }
}

const STEPS_TO_REMEMBER = 200;

/** The state of one render. */
export class Execution implements CallContext {
  /** The innermost one. After an error it stays where that happened. */
  frame: Frame | undefined;
  /** Go's `missingkey` option, which says what a map gives for a field that it lacks. */
  missingKey: "zero" | "invalid" | "error" = "zero";
  private steps = 0;
  readonly turns = new Map<string, number>();

  constructor(
    private readonly remembered: Map<string, unknown>,
    readonly observer: Observer | undefined,
    readonly lookup: (...identity: string[]) => GoMap = () => new Map(),
  ) {}

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > LIMITS.steps) throw new LimitError(`the render is over the limit of ${LIMITS.steps} steps`);
  }

  /** A call is known by the text of the lines that led to it, so that an edit elsewhere in the chart keeps its result. */
  memoize<T>(key: string, create: () => T): T {
    let call = key;
    for (let frame = this.frame; frame; frame = frame.caller) {
      const { source } = frame.template.file;
      const end = source.indexOf("\n", frame.offset);
      // The chart's own name is left out, so that a new one changes nothing.
      call += `\n${frame.template.fileName?.replace(/^[^/]*/, "")}:${source.slice(source.lastIndexOf("\n", frame.offset) + 1, end < 0 ? undefined : end)}`;
    }
    this.spend(STEPS_TO_REMEMBER + (call.length >> 2));
    const turn = this.turns.get(call) ?? 0;
    this.turns.set(call, turn + 1);
    const id = `${turn}:${call}`;
    if (!this.remembered.has(id)) this.remembered.set(id, create());
    return this.remembered.get(id) as T;
  }

  run(template: Template, templates: Templates, dot: Result): string {
    const caller = this.frame;
    const frame = new Frame(this, template, caller, templates, dot);
    if (frame.depth > LIMITS.includeDepth) {
      throw new LimitError(
        `templates call each other more than ${LIMITS.includeDepth} levels deep, which is the limit`,
      );
    }
    this.spend(4);
    this.frame = frame;
    template.run(frame, dot);
    this.observer?.finish(frame);
    this.frame = caller;
    return frame.output;
  }

  /** For `template` and `include`. */
  runNamed(name: string, dot: Result): string {
    const templates = this.frame?.templates;
    const template = templates?.get(name);
    if (!templates || !template) throw new Error(`no template "${name}" is defined`);
    return this.run(template, templates, dot);
  }
}
