import { formatValue } from "../functions/print.ts";
import { compilePipeline } from "./compile-pipeline.ts";
import type { CompiledBlock, Frame, Result } from "./execution.ts";
import { checkTextLength } from "./limits.ts";
import { errorAt, type Scope } from "./scope.ts";
import type { Action, Control, Statement, TemplateCall } from "./syntax.ts";
import {
  ByteSlice,
  GoObject,
  type GoValue,
  integerOf,
  isList,
  isMap,
  isTrue,
  SizedInt,
  sortedKeys,
  uint8,
} from "./value.ts";

/** Turns statements into closures. Each block is compiled when it first runs, since most of a chart is switched off. */
export function compileBlock(body: readonly Statement[], scope: Scope): CompiledBlock {
  let statements: CompiledBlock[] | undefined;
  return (frame, dot) => {
    statements ??= body.map((statement) => compileStatement(statement, scope));
    frame.execution.spend(statements.length);
    for (let index = 0; index < statements.length; index++) {
      const jump = (statements[index] as CompiledBlock)(frame, dot);
      if (jump) return jump;
    }
    return undefined;
  };
}

function compileStatement(statement: Statement, scope: Scope): CompiledBlock {
  switch (statement.type) {
    case "text":
      return (frame) => write(frame, statement, statement.text);
    case "action":
      return compileAction(statement, scope);
    case "if":
    case "with":
      return compileCondition(statement, scope.inner());
    case "range":
      return compileRange(statement, scope.inner());
    case "template":
      return compileTemplateCall(statement, scope);
    case "break":
    case "continue":
      return () => statement.type;
  }
}

function write(frame: Frame, statement: Statement, text: string): undefined {
  const start = frame.output.length;
  checkTextLength(start + text.length);
  frame.output += text;
  frame.execution.observer?.write(frame, statement, start);
}

function compileAction(action: Action, scope: Scope): CompiledBlock {
  const evaluate = compilePipeline(action.pipeline, scope);
  const offset = action.tag.start;
  const prints = action.pipeline.variables.length === 0;
  return (frame, dot) => {
    frame.offset = offset;
    const value = evaluate(frame, dot);
    if (!prints) return;
    if (typeof value === "string") return write(frame, action, value);
    frame.execution.observer?.print(frame, value);
    const text = printed(value);
    frame.execution.spend(text.length >> 2);
    return write(frame, action, text);
  };
}

function printed(value: Result): string {
  if (value === undefined) return "<no value>";
  // An action also finds a `String` method that only a pointer to the value has.
  if (value instanceof GoObject && value.methods.String) return formatValue(value.methods.String.call());
  return formatValue(value);
}

function compileTemplateCall(call: TemplateCall, scope: Scope): CompiledBlock {
  const evaluate = call.pipeline && compilePipeline(call.pipeline, scope);
  const { name, tag } = call;
  return (frame, dot) => {
    frame.offset = tag.start;
    if (!frame.templates.get(name)) throw errorAt(frame, tag, `template "${name}" not defined`);
    return write(frame, call, frame.execution.runNamed(name, evaluate?.(frame, dot)));
  };
}

function compileCondition(control: Control, scope: Scope): CompiledBlock {
  const evaluate = compilePipeline(control.pipeline, scope);
  const body = compileBlock(control.body, scope.inner());
  const otherwise = control.otherwise.length > 0 ? compileBlock(control.otherwise, scope.inner()) : undefined;
  const offset = control.tag.start;
  const movesDot = control.type === "with";
  return (frame, dot) => {
    frame.offset = offset;
    const value = evaluate(frame, dot);
    return value !== undefined && isTrue(value) ? body(frame, movesDot ? value : dot) : otherwise?.(frame, dot);
  };
}

function compileRange(control: Control, scope: Scope): CompiledBlock {
  const { pipeline, tag } = control;
  const evaluate = compilePipeline(pipeline, scope);
  const slots = pipeline.variables.map((name) => scope.slotOf(name));
  const itemSlot = slots.at(-1);
  const keySlot = slots.at(-2);
  const body = compileBlock(control.body, scope.inner());
  const otherwise = compileBlock(control.otherwise, scope.inner());
  return (frame, dot) => {
    frame.offset = tag.start;
    const value = evaluate(frame, dot);
    if (value === undefined || value === null) return otherwise(frame, dot);
    const sequence = sequenceOf(value);
    if (!sequence) {
      const subject = scope.subjectOf(pipeline, frame, dot);
      throw errorAt(frame, pipeline, `range can't iterate over ${formatValue(value)}`, { subject });
    }
    if (keySlot !== undefined && integerOf(value) !== undefined) {
      throw errorAt(frame, pipeline, `can't use ${formatValue(value)} to iterate over more than one variable`);
    }
    if (isMap(value) || isList(value)) frame.execution.observer?.iterate(frame, value);
    const { length, keys, itemAt } = sequence;
    for (let index = 0; index < length; index++) {
      frame.execution.spend(1);
      const item = itemAt(index);
      if (keySlot !== undefined) frame.variables[keySlot] = keys ? keys[index] : BigInt(index);
      if (itemSlot !== undefined) frame.variables[itemSlot] = item;
      if (body(frame, item) === "break") break;
    }
    // A `break` in the `else` ends this loop, but a `continue` goes on to the one around it.
    return length <= 0 && otherwise(frame, dot) === "continue" ? "continue" : undefined;
  };
}

interface Sequence {
  readonly length: number;
  readonly keys?: readonly string[];
  readonly itemAt: (index: number) => Result;
}

function sequenceOf(value: GoValue): Sequence | undefined {
  if (isList(value)) return { length: value.length, itemAt: (index) => value[index] };
  if (isMap(value)) {
    // The body may change the map, but the loop sees it as it was.
    const keys = sortedKeys(value);
    const items = keys.map((key) => value.get(key));
    return { length: keys.length, keys, itemAt: (index) => items[index] };
  }
  if (typeof value === "bigint") return { length: Number(value), itemAt: BigInt };
  if (value instanceof SizedInt) {
    return { length: Number(value.value), itemAt: (index) => new SizedInt(BigInt(index), value.kind) };
  }
  if (!(value instanceof ByteSlice)) return undefined;
  return { length: value.bytes.length, itemAt: (index) => uint8(value.bytes.charAt(index)) };
}
