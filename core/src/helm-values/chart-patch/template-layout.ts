import type { Control, Definition, Statement, Tag, Text } from "../../helm/template/syntax.ts";
import type { TemplateFile } from "../../helm/template/template-file.ts";
import { memoize } from "../../value/memoize.ts";
import { columnOf, lineEnd, startsLine } from "../../yaml/lines.ts";

// Reads the YAML structure of a template from its indentation, with every branch, whether it is rendered or not.

export interface TemplateOffset {
  /** From the top chart's folder. Undefined in a packed subchart. */
  readonly path: string | undefined;
  readonly file: TemplateFile;
  readonly offset: number;
}

/** A line that starts with text, not with a tag or a comment. */
export interface TextLine {
  /** That of its first character after the indentation. */
  readonly offset: number;
  readonly indent: number;
  readonly key: string | undefined;
  /** More than `indent` after a `- `. */
  readonly keyColumn: number;
  /** The offset after the key's colon. */
  readonly keyEnd: number;
}

/** Where an offset lies among a template's statements. */
export interface StatementContext {
  readonly definition: Definition | undefined;
  /** The body of the file or of the definition. */
  readonly body: readonly Statement[];
  /** The innermost list of statements. */
  readonly siblings: readonly Statement[];
  /** Whether a `with` or a `range` around it has given `.` another meaning. */
  readonly isDotChanged: boolean;
}

export const isControl = (statement: Statement): statement is Control => "otherwise" in statement;
export const startOf = (statement: Statement): number => (statement.type === "text" ? statement : statement.tag).start;

export function endOf(statement: Statement): number {
  return (statement.type === "text" ? statement : isControl(statement) ? statement.endTag : statement.tag).end;
}

export const holds = (statement: Statement, offset: number): boolean =>
  startOf(statement) <= offset && offset < endOf(statement);

function flatten(statements: readonly Statement[]): Statement[] {
  return statements.flatMap((each) =>
    isControl(each) ? [each, ...flatten(each.body), ...flatten(each.otherwise)] : each,
  );
}

export function contextAt(file: TemplateFile, offset: number): StatementContext {
  const tree = file.tree();
  const definition = tree.definitions.find(({ tag, endTag }) => tag.end <= offset && offset <= endTag.start);
  const body = definition?.body ?? tree.body;
  let [siblings, isDotChanged] = [body, false];
  for (;;) {
    const enclosing = siblings.find((statement) => holds(statement, offset));
    if (!enclosing || !isControl(enclosing) || offset < enclosing.tag.end)
      return { definition, body, siblings, isDotChanged };
    const isInBody = offset < (enclosing.elseTag ?? enclosing.endTag).start;
    siblings = isInBody ? enclosing.body : enclosing.otherwise;
    isDotChanged ||= isInBody && enclosing.type !== "if";
  }
}

export const statementAt = (file: TemplateFile, offset: number): Statement | undefined =>
  contextAt(file, offset).siblings.find((each) => holds(each, offset));

const KEY = /((?:- +)*)["']?([\w./-]+)["']? *:(?=\s|\{\{|$)/y;

export function lineAt(source: string, offset: number): TextLine {
  KEY.lastIndex = offset;
  const [written = "", dashes = "", key] = KEY.exec(source) ?? [];
  // A helper's first line may follow its `define` directly.
  const indent = startsLine(source, offset) ? columnOf(source, offset) : 0;
  return { offset, indent, key, keyColumn: indent + dashes.length, keyEnd: offset + written.length };
}

const linesOfText = memoize((text: Text, source: string): TextLine[] =>
  Array.from(
    text.text.matchAll(/(?<=^|\n)[ \t]*(?=[^\s#])/g),
    ({ index, 0: margin }) => text.start + index + margin.length,
  )
    .filter((offset) => startsLine(source, offset))
    .map((offset) => lineAt(source, offset)),
);

export const linesOf = memoize((statements: readonly Statement[], source: string): TextLine[] =>
  flatten(statements).flatMap((statement) => (statement.type === "text" ? linesOfText(statement, source) : [])),
);

/** The lines under a key, and the offset at which the first line after them starts. */
export function blockUnder({ source }: TemplateFile, body: readonly Statement[], parent: TextLine) {
  const all = linesOf(body, source);
  const from = all.findIndex(({ offset }) => offset > parent.offset);
  const after = from === -1 ? [] : all.slice(from);
  const to = after.findIndex(({ indent }) => indent <= parent.keyColumn);
  const last = body.at(-1);
  return { lines: to === -1 ? after : after.slice(0, to), end: after[to]?.offset ?? (last ? endOf(last) : 0) };
}

/** The keys that an offset is nested under, from the nearest. */
export function keysAbove(
  { source }: TemplateFile,
  body: readonly Statement[],
  offset: number,
  indent: number,
): string[] {
  const keys: string[] = [];
  let column = indent;
  for (const line of linesOf(body, source).toReversed()) {
    if (line.offset > offset || line.keyColumn >= column) continue;
    keys.push(line.key ?? "");
    column = line.keyColumn;
  }
  return keys;
}

/** The column at which a tag's output starts. */
export function outputColumn(source: string, tag: Tag): number {
  const [, newLine, width] = [...source.slice(tag.start, tag.end).matchAll(/\b(n?)indent +(\d+)/g)].at(-1) ?? [];
  if (newLine) return Number(width);
  return width !== undefined && tag.trimsBefore ? Number(width) : columnOf(source, tag.start) + Number(width ?? 0);
}

export const prints = (statement: Statement): statement is Extract<Statement, { type: "action" | "template" }> =>
  statement.type === "template" || (statement.type === "action" && statement.pipeline.variables.length === 0);

/** Where each line that these statements may write starts, and at which column. */
export function outputLines(statements: readonly Statement[], source: string): { offset: number; indent: number }[] {
  return flatten(statements).flatMap((statement) => {
    if (statement.type === "text") return linesOfText(statement, source);
    if (!prints(statement)) return [];
    const { start, end } = statement.tag;
    const opensLine = startsLine(source, start) || source.slice(start, end).includes("nindent");
    return opensLine ? { offset: start, indent: outputColumn(source, statement.tag) } : [];
  });
}

/**
 * The offset after the last thing that surely belongs under a key, among the key's own siblings. A `column` of -1 takes
 * all that follows.
 */
export function endOfBlock(source: string, siblings: readonly Statement[], from: number, column: number): number {
  let end = from;
  for (const statement of siblings.filter((each) => endOf(each) > from)) {
    const lines = outputLines([statement], source).filter(({ offset }) => offset >= from);
    const outside = lines.find(({ indent }) => indent <= column);
    if (statement.type === "text") {
      const start = Math.max(from, statement.start);
      const inside = source.slice(start, outside?.offset ?? statement.end).split(/(?=\n)/);
      while (inside.length > 0 && /^(?:\n[ \t]*#.*)?\s*$/.test(inside.at(-1) ?? "")) inside.pop();
      if (inside.length > 0) end = start + inside.join("").replace(/\r$/, "").length;
    } else if (!outside && (isControl(statement) || prints(statement))) end = endOf(statement);
    if (outside) break;
  }
  return end;
}

/** What follows a key on its line, without a comment. */
export const restOfLine = (source: string, { keyEnd }: TextLine): string =>
  source
    .slice(keyEnd, lineEnd(source, keyEnd))
    .replace(/(?:^|\s)#.*/, "")
    .trim();
