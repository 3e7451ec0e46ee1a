import { ExecutionError, type Frame, type Result, type Subject } from "./execution.ts";
import type { FunctionTable } from "./function.ts";
import type { Operand, Span } from "./syntax.ts";
import { isMap } from "./value.ts";

export type Evaluate<T = Result> = (frame: Frame, dot: Result) => T;

interface Binding {
  readonly name: string;
  readonly slot: number;
  readonly outer: Binding | undefined;
}

/** What the compiler knows at a point of a template: the functions, and the slot of each variable. */
export class Scope {
  constructor(
    readonly functions: FunctionTable,
    private last: Binding = { name: "$", slot: 0, outer: undefined },
  ) {}

  /** A scope whose declarations this one does not see, and which does not see this one's later ones. */
  inner(): Scope {
    return new Scope(this.functions, this.last);
  }

  declare(name: string): number {
    this.last = { name, slot: this.last.slot + 1, outer: this.last };
    return this.last.slot;
  }

  slotOf(name: string): number | undefined {
    let binding: Binding | undefined = this.last;
    while (binding && binding.name !== name) binding = binding.outer;
    return binding?.slot;
  }

  /** Which map and keys an operand such as `$.Values.image.tag` stands for. It calls nothing, so it has no effects. */
  subjectOf(operand: Operand | undefined, frame: Frame, dot: Result): Subject | undefined {
    if (operand?.type === "pipeline") return this.subjectOf(operand.commands[0]?.operands[0], frame, dot);
    if (operand?.type !== "fields") return undefined;
    const { target, names } = operand;
    if (target.type !== "dot" && target.type !== "variable") return undefined;
    let value = target.type === "dot" ? dot : frame.variables[this.slotOf(target.name) ?? -1];
    let subject: Subject | undefined;
    for (const [index, name] of names.entries()) {
      if (!isMap(value)) break;
      subject = { map: value, keys: names.slice(index) };
      value = value.get(name);
    }
    return subject;
  }
}

const SHOWN_LENGTH = 60;

/** An error in the words of Go: `at <.a.b>: nil pointer evaluating interface {}.b`. */
export function errorAt(
  frame: Frame,
  span: Span,
  message: string,
  details?: ExecutionError["details"],
): ExecutionError {
  const code = frame.template.file.source.slice(span.start, span.end).replace(/[ \t\r\n]+/g, " ");
  const shown = code.length > SHOWN_LENGTH ? `${code.slice(0, SHOWN_LENGTH)}...` : code;
  return new ExecutionError(`at <${shown}>: ${message}`, frame, span.start, details);
}

/** Go finds these mistakes only when it runs into them. */
export function failing(span: Span, message: string): Evaluate<never> {
  return (frame) => {
    throw errorAt(frame, span, message);
  };
}
