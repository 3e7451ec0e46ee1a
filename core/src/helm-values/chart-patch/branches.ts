import type { Control, Statement, Tag } from "../../helm/template/syntax.ts";
import type { TemplateFile } from "../../helm/template/template-file.ts";
import { lineEnding, marginAt, type TextEdit } from "../../yaml/lines.ts";
import type { KeyExpression } from "./key-expressions.ts";
import { addEntries, blockLines, entryColumn, entryLines, insertLines, insertUnderKey, spaces } from "./snippets.ts";
import { contextAt, holds, isControl, linesOf, outputLines, restOfLine, type TextLine } from "./template-layout.ts";

interface BranchRequest {
  /** The lines that would open the map, in any branch. */
  readonly headers: readonly TextLine[];
  /** The keys from those lines down to the map, and the column of the first. */
  readonly keys: readonly string[];
  readonly column: number;
  /** If the render has the map: its line, and how far its entries are indented. */
  readonly header?: TextLine;
  readonly step?: number | undefined;
  readonly expression: KeyExpression;
}

/** For a map whose line the template writes only under conditions. */
export class Branches {
  private readonly source: string;

  constructor(
    private readonly file: TemplateFile,
    private readonly request: BranchRequest,
  ) {
    this.source = file.source;
  }

  /** Edits after which every way through these statements writes the entries. */
  cover(statements: readonly Statement[]): TextEdit[] | undefined {
    const withHeaders = statements.filter((statement) => this.headersIn(statement).length > 0);
    const [enclosing] = withHeaders;
    if (!enclosing) return undefined;
    if (withHeaders.length > 1) return this.coverSeveral(withHeaders);
    if (!isControl(enclosing)) return this.entriesUnder(this.headersIn(enclosing));
    if (enclosing.type === "range") return undefined;
    return this.widen(enclosing) ?? this.coverBranches(enclosing);
  }

  private headersIn(statement: Statement): TextLine[] {
    return this.request.headers.filter(({ offset }) => holds(statement, offset));
  }

  private entriesUnder(headers: readonly TextLine[]): TextEdit[] {
    const { keys, expression, header: rendered, step } = this.request;
    if (keys.length > 1) return [];
    return headers.flatMap((header) => {
      const ownStep = header.offset === rendered?.offset ? step : undefined;
      return addEntries(this.file, header, expression(header.offset), ownStep)[0] ?? [];
    });
  }

  /** The offset of the last character before a tag that is not white space. */
  private before(tag: Tag): number {
    return this.source.slice(0, tag.start).trimEnd().length;
  }

  private wholeBlock(at: number): string[] {
    return blockLines(this.request.expression(at), this.request.keys, this.request.column);
  }

  private coverBranches({ type, tag, body, otherwise, elseTag, endTag }: Control): TextEdit[] | undefined {
    const branch = (statements: readonly Statement[], open: Tag, close: Tag) =>
      statements.some((statement) => this.headersIn(statement).length > 0)
        ? this.cover(statements)
        : [insertLines(this.source, this.before(close), this.wholeBlock(open.end))];
    const first = branch(body, tag, elseTag ?? endTag);
    const second = elseTag ? branch(otherwise, elseTag, endTag) : this.newElse(type, tag, endTag);
    return first && second && [...first, ...second];
  }

  /** The `else` takes the place of the `end`, and so trims as that did. */
  private newElse(type: Control["type"], tag: Tag, endTag: Tag): TextEdit[] {
    const margin = marginAt(this.source, endTag.start);
    const start = `{{${endTag.trimsBefore ? "-" : ""} else`;
    const value = this.request.expression(tag.start);
    const block = this.wholeBlock(tag.start);
    // Older versions of Helm allow no `else if` after a `with`.
    const lines =
      type === "if"
        ? [
            `${start} if ${value} }}`,
            ...block.slice(1, -1).map((line) => line.replace("toYaml . ", () => `toYaml ${value} `)),
          ]
        : [`${start} }}`, ...block];
    const text = [...lines, `${margin}{{- end ${endTag.trimsAfter ? "-" : ""}}}`].join(lineEnding(this.source));
    return [{ start: endTag.start, end: endTag.end, text }];
  }

  /** Several `if`s in a row, each with its own line for the map. */
  private coverSeveral(withHeaders: readonly Statement[]): TextEdit[] | undefined {
    const controls = withHeaders.filter(isControl).filter((control) => control.type !== "range" && !control.elseTag);
    const last = controls.at(-1);
    const isSimple = (control: Control) =>
      this.headersIn(control).every(({ offset }) => contextAt(this.file, offset).siblings === control.body);
    if (!last || controls.length < withHeaders.length || !controls.every(isSimple)) return undefined;
    const margin = spaces(this.request.column);
    const guard = `${margin}{{- if not (or ${controls.map((control) => this.conditionOf(control)).join(" ")}) }}`;
    const otherwise = insertLines(this.source, last.endTag.end, [
      guard,
      ...this.wholeBlock(last.tag.start),
      `${margin}{{- end }}`,
    ]);
    return [...this.entriesUnder(controls.flatMap((control) => this.headersIn(control))), otherwise];
  }

  /** As operands of an `or`. */
  private conditionOf({ pipeline }: Control): string {
    const [first, second] = pipeline.commands;
    const text = this.source.slice(first?.start, pipeline.commands.at(-1)?.end).trim();
    if (second) return `(${text})`;
    return first?.operands.length === 1 ? text : /^or\s/.test(text) ? text.slice("or".length).trim() : `(${text})`;
  }

  /** For a condition around nothing but the map: it now holds for the key too, and moves inside for the old entries. */
  private widen(control: Control): TextEdit[] | undefined {
    const { source, request } = this;
    const { tag, type, body, elseTag, endTag, pipeline } = control;
    const [header, another] = this.headersIn(control);
    const [first, ...rest] = outputLines(body, source);
    const isOnlyMap =
      header && !another && first?.offset === header.offset && rest.every(({ indent }) => indent > header.keyColumn);
    const startsBody = header && /^\s*$/.test(source.slice(tag.end, header.offset));
    const isInChain = elseTag !== undefined || /^\{\{-?\s*else/.test(source.slice(tag.start, tag.end));
    if (
      !isOnlyMap ||
      !startsBody ||
      isInChain ||
      request.keys.length > 1 ||
      /^\{(?!\{)/.test(restOfLine(source, header))
    )
      return undefined;

    const column = entryColumn(this.file, header, request.header && request.step);
    const condition = this.conditionOf(control);
    const value = request.expression(tag.start);
    const opening = `{{${tag.trimsBefore ? "-" : ""} if or ${condition} ${value} ${tag.trimsAfter ? "-" : ""}}}`;
    const outer = { start: tag.start, end: tag.end, text: opening };
    const entries = entryLines(value, column);
    const end = this.before(endTag);
    const guardsItself = (statement: Statement) =>
      statement.type === "text"
        ? linesOf([statement], source).every(({ offset }) => offset === header.offset)
        : isControl(statement) && !statement.elseTag && ` ${condition} `.includes(` ${this.conditionOf(statement)} `);
    const isAlternative =
      pipeline.commands.length === 1 && /^\(?or\s|^\S+$/.test(source.slice(pipeline.start, pipeline.end).trim());
    if (type === "if" && isAlternative && pipeline.variables.length === 0 && body.every(guardsItself)) {
      return [outer, insertLines(source, end, entries)];
    }
    const inner = `${spaces(column)}{{- ${type} ${source.slice(pipeline.start, pipeline.end).trim()} }}`;
    return [
      outer,
      insertUnderKey(source, header, inner, column),
      insertLines(source, end, [`${spaces(column)}{{- end }}`, ...entries]),
    ];
  }
}
