import { CONVERSIONS, convertLiteral, WRONG_TYPE, wrongTypeMessage } from "./arguments.ts";
import { encodeUtf8 } from "./bytes.ts";
import { ExecutionError, type Frame, type Result } from "./execution.ts";
import { LibraryNeeded } from "./function.ts";
import { checkTextLength } from "./limits.ts";
import { type Evaluate, errorAt, failing, type Scope } from "./scope.ts";
import type { Operand, Span } from "./syntax.ts";
import type { Parameter, ParameterType, TemplateFunction } from "./value.ts";
import { type GoValue, isTrue } from "./value.ts";

export interface Argument {
  readonly operand: Operand;
  readonly evaluate: Evaluate;
}

export interface Call {
  readonly name: string;
  readonly span: Span;
  readonly args: readonly Argument[];
  /** The pipeline so far, which is evaluated first and passed last. */
  readonly piped: Argument | undefined;
  readonly scope: Scope;
}

/** `and` and `or` stop at the first argument that decides. */
export function compileLogic({ name, span, args, piped }: Call): Evaluate {
  const decidesAt = name === "or";
  const operands = args.map((argument) => argument.evaluate);
  const evaluatePiped = piped?.evaluate;
  if (operands.length === 0 && !piped) return failing(span, `wrong number of args for ${name}: want at least 1 got 0`);
  return (frame, dot) => {
    const last = evaluatePiped?.(frame, dot);
    let value: Result;
    for (const operand of operands) {
      value = operand(frame, dot) ?? undefined;
      if ((value !== undefined && isTrue(value)) === decidesAt) return value;
    }
    return evaluatePiped ? last : value;
  };
}

const NONE: unknown[] = [];

/** The result takes the implementation apart from the signature, since a method is bound to another value each time. */
export function compileCall(
  call: Call,
  parameters: readonly Parameter[],
): (frame: Frame, dot: Result, implementation: TemplateFunction["call"], receiver: GoValue) => GoValue {
  const { name, span, args, piped, scope } = call;
  const lastParameter = parameters.at(-1) ?? "";
  const variadic = lastParameter.startsWith("...") ? (lastParameter.slice(3) as ParameterType) : undefined;
  const fixed = parameters.length - (variadic ? 1 : 0);
  const count = args.length + (piped ? 1 : 0);
  if (variadic ? count < fixed : count !== fixed) {
    return failing(span, `wrong number of args for ${name}: want ${variadic ? "at least " : ""}${fixed} got ${count}`);
  }
  const typeAt = (index: number): ParameterType => (index < fixed ? parameters[index] : variadic) as ParameterType;
  const evaluators = args.map((argument, index) => compileArgument(argument, typeAt(index), scope));
  const evaluatePiped = piped && compileValue(piped, typeAt(count - 1), scope, span);
  const lastOperand = (piped ?? args.at(-1))?.operand;

  return (frame, dot, implementation, receiver) => {
    const { execution } = frame;
    // Arrays of the exact size, since one that grows takes 17 slots at once.
    const values = new Array<unknown>(parameters.length + 1);
    const rest = variadic ? new Array<unknown>(count - fixed) : NONE;
    if (evaluatePiped) {
      if (count > fixed) rest[count - fixed - 1] = evaluatePiped(frame, dot);
      else values[count - 1] = evaluatePiped(frame, dot);
    }
    for (let index = 0; index < evaluators.length; index++) {
      const value = (evaluators[index] as Evaluate<unknown>)(frame, dot);
      if (index < fixed) values[index] = value;
      else rest[index - fixed] = value;
    }
    if (variadic) values[fixed] = rest;
    values[parameters.length] = execution;
    try {
      const result = implementation.apply(undefined, values as never[]);
      const last = fixed > 0 ? values[fixed - 1] : undefined;
      // A function that takes a text mostly goes through all of it.
      execution.spend(costOf(result) + (typeof last === "string" ? last.length >> 8 : 0));
      execution.observer?.call(frame, name, [...values.slice(0, fixed), ...rest] as GoValue[], result, receiver);
      return result;
    } catch (cause) {
      if (cause instanceof ExecutionError || cause instanceof LibraryNeeded || !(cause instanceof Error)) throw cause;
      const subject = scope.subjectOf(lastOperand, frame, dot);
      throw errorAt(frame, span, `error calling ${name}: ${asByteString(cause.message)}`, { cause, subject });
    }
  };
}

/** Large results cost more, so that the limit on steps also bounds the memory of a render. */
function costOf(result: GoValue): number {
  if (typeof result !== "string") return Array.isArray(result) ? 1 + (result.length >> 1) : 1;
  checkTextLength(result.length);
  return 1 + (result.length >> 4);
}

/** A library's message may be text. A regular expression here would hide a stack overflow behind a `SyntaxError`. */
function asByteString(message: string): string {
  return [...message].some((character) => character > "\xff") ? encodeUtf8(message) : message;
}

function compileArgument(argument: Argument, type: ParameterType, scope: Scope): Evaluate<unknown> {
  const { operand } = argument;
  if (operand.type !== "literal") return compileValue(argument, type, scope, operand);
  const value = convertLiteral(operand, type);
  if (value === WRONG_TYPE) return failing(operand, wrongTypeMessage(operand.value ?? undefined, type));
  return () => value;
}

function compileValue(
  { operand, evaluate }: Argument,
  type: ParameterType,
  scope: Scope,
  span: Span,
): Evaluate<unknown> {
  if (type === "any") return (frame, dot) => evaluate(frame, dot) ?? null;
  const convert = CONVERSIONS[type];
  return (frame, dot) => {
    const value = evaluate(frame, dot);
    const converted = convert(value);
    if (converted !== WRONG_TYPE) return converted;
    throw errorAt(frame, span, wrongTypeMessage(value, type), { subject: scope.subjectOf(operand, frame, dot) });
  };
}
