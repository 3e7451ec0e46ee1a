import { decodeUtf8 } from "./bytes.ts";
import { isSpace } from "./lexer.ts";
import { stringLiteral } from "./literals.ts";
import { fitted, PipelineParser } from "./parse-pipeline.ts";
import {
  type Control,
  type Definition,
  isBlank,
  type Statement,
  type Tag,
  TemplateSyntaxError,
  type TemplateTree,
} from "./syntax.ts";

/** Parses a byte string. Throws `TemplateSyntaxError`. Whether its functions exist is for the caller to check. */
export function parseTemplate(source: string): TemplateTree {
  return new TemplateParser(source).parse();
}

/** What ended a list of statements. After `else` and `end`, that word is the current token. */
type Closer = "else" | "end" | "end of file";

class TemplateParser extends PipelineParser {
  private readonly definitions: Definition[] = [];
  private readonly defined = new Set<string>();
  /** Where the text after the last tag starts. */
  private offset = 0;
  private tagStart = 0;
  private trimsBefore = false;
  private loops = 0;

  parse(): TemplateTree {
    const body: Statement[] = [];
    const closer = this.statements(body);
    if (closer !== "end of file") this.lexer.fail(`unexpected {{${closer}}}`);
    return { body, definitions: this.definitions, functions: this.functions };
  }

  private statements(body: Statement[]): Closer {
    while (this.openTag(body)) {
      const word = this.at("word") ? this.lexer.text : "";
      if (word === "else" || word === "end") return word;
      if (word === "define" && this.depth === 0) this.define();
      else body.push(this.statement(word));
    }
    return "end of file";
  }

  /** Adds the text before the next action, and moves to that action's first token. False at the end of the source. */
  private openTag(body: Statement[]): boolean {
    const { source } = this;
    for (;;) {
      const start = this.offset;
      const open = source.indexOf("{{", start);
      this.tagStart = open;
      this.trimsBefore = open >= 0 && source[open + 2] === "-" && isSpace(source.charCodeAt(open + 3));
      let end = open < 0 ? source.length : open;
      while (this.trimsBefore && end > start && isSpace(source.charCodeAt(end - 1))) end--;
      if (end > start) body.push({ type: "text", start, end, text: source.slice(start, end) });
      if (open < 0) return false;
      const inside = open + (this.trimsBefore ? 4 : 2);
      if (!source.startsWith("/*", inside)) {
        this.lexer.next(inside);
        return true;
      }
      this.skipComment(inside);
    }
  }

  private skipComment(start: number): void {
    const { source } = this;
    const end = source.indexOf("*/", start + 2) + 2;
    if (end === 1) throw new TemplateSyntaxError("unclosed comment", start);
    const trims = isSpace(source.charCodeAt(end)) && source.startsWith("-}}", end + 1);
    if (!trims && !source.startsWith("}}", end)) {
      throw new TemplateSyntaxError("comment ends before closing delimiter", start);
    }
    this.resumeText(end + (trims ? 4 : 2), trims);
  }

  private closeTag(context: string): Tag {
    if (!this.at("}}")) this.unexpected(context);
    const { start, end } = this.lexer;
    const trimsAfter = end - start === 3;
    this.resumeText(end, trimsAfter);
    return { start: this.tagStart, end, trimsBefore: this.trimsBefore, trimsAfter };
  }

  private resumeText(offset: number, trims: boolean): void {
    this.offset = offset;
    while (trims && isSpace(this.source.charCodeAt(this.offset))) this.offset++;
  }

  private statement(word: string): Statement {
    switch (word) {
      case "if":
      case "with":
      case "range":
        return this.control(word);
      case "template":
      case "block":
        return this.templateCall(word);
      case "break":
      case "continue":
        if (this.loops === 0) this.lexer.fail(`{{${word}}} outside {{range}}`);
        this.lexer.next();
        return { type: word, tag: this.closeTag(word) };
    }
    const pipeline = this.pipeline("command");
    return { type: "action", tag: this.closeTag("command"), pipeline };
  }

  private control(type: Control["type"]): Control {
    const { lexer } = this;
    const outerVariables = this.variables.length;
    this.descend();
    lexer.next();
    const pipeline = this.pipeline(type);
    const tag = this.closeTag(type);
    const body: Statement[] = [];
    const otherwise: Statement[] = [];
    if (type === "range") this.loops++;
    let closer = this.statements(body);
    if (type === "range") this.loops--;
    let elseTag: Tag | undefined;
    let chained: Control | undefined;
    if (closer === "else") {
      lexer.next();
      if (type !== "range" && lexer.text === type) {
        chained = this.control(type);
        otherwise.push(chained);
        elseTag = chained.tag;
      } else {
        elseTag = this.closeTag("else");
        closer = this.statements(otherwise);
      }
    }
    const endTag = chained?.endTag ?? this.endTag(closer, type, tag);
    this.variables.length = outerVariables;
    this.depth--;
    return { type, tag, pipeline, body: fitted(body), elseTag, otherwise, endTag };
  }

  private endTag(closer: Closer, opener: string, openingTag: Tag): Tag {
    if (closer === "else") this.lexer.fail("expected end; found {{else}}");
    if (closer !== "end") throw new TemplateSyntaxError(`unexpected EOF: this ${opener} has no end`, openingTag.start);
    this.lexer.next();
    return this.closeTag("end");
  }

  private templateCall(word: "template" | "block"): Statement {
    const context = `${word} clause`;
    const name = this.templateName(context);
    const pipeline = word === "template" && this.at("}}") ? undefined : this.pipeline(context);
    const tag = this.closeTag(context);
    if (word === "block") this.definition(name, tag, word);
    return { type: "template", tag, name, pipeline };
  }

  private define(): void {
    this.definition(this.templateName("define clause"), this.closeTag("define clause"), "define");
  }

  private templateName(context: string): string {
    this.lexer.next();
    const name = (this.at("string") ? stringLiteral(this.lexer.text) : undefined) ?? this.unexpected(context);
    this.lexer.next();
    return name;
  }

  private definition(name: string, tag: Tag, opener: string): void {
    const { variables, loops } = this;
    this.variables = ["$"];
    this.loops = 0;
    this.descend();
    const body: Statement[] = [];
    const endTag = this.endTag(this.statements(body), opener, tag);
    this.depth--;
    this.variables = variables;
    this.loops = loops;
    if (!isBlank(body)) {
      if (this.defined.has(name)) {
        throw new TemplateSyntaxError(`multiple definition of template "${decodeUtf8(name)}"`, tag.start);
      }
      this.defined.add(name);
    }
    this.definitions.push({ name, body, tag, endTag });
  }
}
