import { decodeUtf8 } from "./bytes.ts";
import { Lexer, type TokenKind } from "./lexer.ts";
import { LIMITS } from "./limits.ts";
import { characterLiteral, numberLiteral, stringLiteral } from "./literals.ts";
import { type Command, type Literal, type Operand, type Pipeline, TemplateSyntaxError } from "./syntax.ts";

const KEYWORDS = new Set(["block", "break", "continue", "define", "else", "end", "if", "range", "template", "with"]);
const CONSTANTS = new Map([
  ["true", true],
  ["false", false],
  ["nil", null],
]);
const NO_VARIABLES: readonly string[] = [];

/** An array that has grown holds 17 slots or more. A copy has no spare ones. */
export const fitted = <T extends unknown[]>(items: T): T => items.slice() as T;

/** Parses the inside of actions. The parser of whole templates builds on it. */
export class PipelineParser {
  protected readonly lexer: Lexer;
  protected readonly functions = new Map<string, number>();
  /** Those in scope. */
  protected variables = ["$"];
  protected depth = 0;

  constructor(protected readonly source: string) {
    this.lexer = new Lexer(source);
  }

  /** Stops at the `closer`, and leaves that as the current token. */
  protected pipeline(context: string, closer: TokenKind = "}}"): Pipeline {
    const { lexer } = this;
    const { start } = lexer;
    const variables = this.declaredVariables(context);
    const assigns = variables.length > 0 && this.at("=");
    if (variables.length > 0) lexer.next();
    const commands: Command[] = [];
    let end = start;
    while (!this.at(closer)) {
      const command = this.command(context);
      const { type } = command.operands[0];
      if (commands.length > 0 && (type === "literal" || type === "dot")) {
        throw new TemplateSyntaxError(`non executable command in pipeline stage ${commands.length + 1}`, command.start);
      }
      commands.push(command);
      end = command.end;
      if (this.at("|")) lexer.next();
    }
    if (commands.length === 0) lexer.fail(`missing value for ${context}`);
    return { type: "pipeline", start, end, variables, assigns, commands: fitted(commands) };
  }

  /** Where there are any, it leaves their `:=` or `=` as the current token. */
  private declaredVariables(context: string): readonly string[] {
    const { lexer } = this;
    if (!this.at("variable")) return NO_VARIABLES;
    const { start } = lexer;
    const names = [lexer.text];
    lexer.next();
    if (this.at(",")) {
      if (context !== "range") lexer.fail(`too many declarations in ${context}`);
      lexer.next();
      if (!this.at("variable")) lexer.fail("range can only initialize variables");
      names.push(lexer.text);
      lexer.next();
      if (!this.at(":=") && !this.at("=")) this.unexpected(context);
    } else if (!this.at(":=") && !this.at("=")) {
      lexer.next(start);
      return NO_VARIABLES;
    }
    this.variables.push(...names);
    return names;
  }

  private command(context: string): Command {
    const { lexer } = this;
    let last = this.operand(context);
    const operands: [Operand, ...Operand[]] = [last];
    while (!this.at("|") && !this.at("}}") && !this.at(")")) {
      if (!lexer.followsSpace) this.unexpected("operand");
      last = this.operand("operand");
      operands.push(last);
    }
    return { start: operands[0].start, end: last.end, operands: fitted(operands) };
  }

  private operand(context: string): Operand {
    const { lexer } = this;
    const { start } = lexer;
    const startsWithField = this.at("field");
    const target: Operand = startsWithField ? { type: "dot", start, end: start } : this.term(context);
    if (!startsWithField) {
      if (!this.at("field") || lexer.followsSpace) return target;
      if (target.type === "dot") this.unexpected("operand");
    }
    if (target.type === "literal" || target.type === "fields") return this.unexpected("operand");
    const names: string[] = [];
    let end: number;
    do {
      end = lexer.end;
      names.push(this.source.slice(lexer.start + 1, end));
      lexer.next();
    } while (this.at("field") && !lexer.followsSpace);
    return { type: "fields", start, end, target, names: fitted(names) };
  }

  private term(context: string): Operand {
    const term = this.at("(") ? this.parenthesized() : this.singleToken(context);
    this.lexer.next();
    return term;
  }

  private parenthesized(): Pipeline {
    const { lexer } = this;
    const { start } = lexer;
    this.descend();
    lexer.next();
    const { variables, assigns, commands } = this.pipeline("parenthesized pipeline", ")");
    this.depth--;
    return { type: "pipeline", start, end: lexer.end, variables, assigns, commands };
  }

  private singleToken(context: string): Operand {
    const { kind, start, end } = this.lexer;
    if (kind === "dot") return { type: "dot", start, end };
    const { text } = this.lexer;
    switch (kind) {
      case "variable":
        if (!this.variables.includes(text)) this.lexer.fail(`undefined variable "${decodeUtf8(text)}"`);
        return { type: "variable", start, end, name: text };
      case "string":
        return this.literal(stringLiteral(text), "invalid syntax in the string");
      case "character":
        return this.literal(characterLiteral(text), "malformed character constant");
      case "number":
        if (text.endsWith("i")) this.lexer.fail("complex numbers are not supported");
        return this.literal(numberLiteral(text), "illegal number syntax");
      case "word":
        if (CONSTANTS.has(text)) return { type: "literal", start, end, value: CONSTANTS.get(text) ?? null };
        if (KEYWORDS.has(text)) break;
        if (!this.functions.has(text)) this.functions.set(text, start);
        return { type: "function", start, end, name: text };
    }
    return this.unexpected(context);
  }

  private literal(value: Literal["value"] | undefined, problem: string): Literal {
    const { lexer } = this;
    if (value === undefined) return lexer.fail(`${problem}: ${decodeUtf8(lexer.text)}`);
    return { type: "literal", start: lexer.start, end: lexer.end, value };
  }

  protected at(kind: TokenKind): boolean {
    return this.lexer.kind === kind;
  }

  protected descend(): void {
    if (++this.depth > LIMITS.syntaxDepth) this.lexer.fail(`the nesting is over the limit of ${LIMITS.syntaxDepth}`);
  }

  protected unexpected(context: string): never {
    if (this.at("}}") && context === "parenthesized pipeline") this.lexer.fail("unclosed left paren");
    return this.lexer.fail(`unexpected "${decodeUtf8(this.lexer.text.slice(0, 40))}" in ${context}`);
  }
}
