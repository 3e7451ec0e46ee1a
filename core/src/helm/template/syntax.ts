// The syntax tree of a Go template. Offsets count bytes of the source, and all text is byte strings (see bytes.ts).

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** One `{{ ... }}`, with its delimiters. */
export interface Tag extends Span {
  readonly trimsBefore: boolean;
  readonly trimsAfter: boolean;
}

export interface TemplateTree {
  readonly body: readonly Statement[];
  /** From `define` and `block`, in the order in which they end. */
  readonly definitions: readonly Definition[];
  /** Each function that it names, with the offset of the first use. */
  readonly functions: ReadonlyMap<string, number>;
}

export interface Definition {
  readonly name: string;
  readonly body: readonly Statement[];
  readonly tag: Tag;
  readonly endTag: Tag;
}

export type Statement = Text | Action | Control | TemplateCall | LoopJump;

/** The span leaves out the white space that a neighbour trims. */
export interface Text extends Span {
  readonly type: "text";
  readonly text: string;
}

/** Prints its pipeline, unless that sets a variable. */
export interface Action {
  readonly type: "action";
  readonly tag: Tag;
  readonly pipeline: Pipeline;
}

/** `else if` and `else with` are an `otherwise` of one `Control`, whose `tag` is the `elseTag` and which shares the `endTag`. */
export interface Control {
  readonly type: "if" | "with" | "range";
  readonly tag: Tag;
  readonly pipeline: Pipeline;
  readonly body: readonly Statement[];
  readonly elseTag: Tag | undefined;
  readonly otherwise: readonly Statement[];
  readonly endTag: Tag;
}

/** `template`, and the call that a `block` makes. */
export interface TemplateCall {
  readonly type: "template";
  readonly tag: Tag;
  readonly name: string;
  readonly pipeline: Pipeline | undefined;
}

export interface LoopJump {
  readonly type: "break" | "continue";
  readonly tag: Tag;
}

export interface Pipeline extends Span {
  readonly type: "pipeline";
  /** The names before `:=` or `=`, with their `$`. */
  readonly variables: readonly string[];
  /** True for `=`. */
  readonly assigns: boolean;
  /** Each command's result is the last argument of the next. */
  readonly commands: readonly Command[];
}

export interface Command extends Span {
  /** A function, method or value, and then its arguments. */
  readonly operands: readonly [Operand, ...Operand[]];
}

export type Operand = Pipeline | FieldChain | Variable | FunctionName | Dot | Literal;

/** `.a.b` has a `Dot` as its target, `$x.a` a `Variable`, and `(f).a` a `Pipeline`. */
export interface FieldChain extends Span {
  readonly type: "fields";
  readonly target: Pipeline | Variable | FunctionName | Dot;
  readonly names: readonly string[];
}

export interface Variable extends Span {
  readonly type: "variable";
  readonly name: string;
}

export interface FunctionName extends Span {
  readonly type: "function";
  readonly name: string;
}

export interface Dot extends Span {
  readonly type: "dot";
}

/** The value is what the literal is where any type will do: an integer is a `bigint`, and a float a `number`. */
export interface Literal extends Span {
  readonly type: "literal";
  readonly value: null | boolean | string | number | bigint;
}

export class TemplateSyntaxError extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** A definition of nothing but white space and comments never replaces another. */
export function isBlank(body: readonly Statement[]): boolean {
  return body.every((statement) => statement.type === "text" && !/[^ \t\r\n\v\f]/.test(statement.text));
}
