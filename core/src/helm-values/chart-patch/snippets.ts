import type { Definition } from "../../helm/template/syntax.ts";
import type { TemplateFile } from "../../helm/template/template-file.ts";
import { lineEnd, lineEnding, type TextEdit } from "../../yaml/lines.ts";
import { contextAt, endOfBlock, linesOf, outputLines, restOfLine, type TextLine } from "./template-layout.ts";

// Every inserted tag trims the white space before it, and is put where there was none. So while the key is empty, the
// template writes the same bytes as before.

/** Ways to make one change, from the one that reads best. A render tells which of them works. */
export type Alternatives = (readonly TextEdit[])[];

export const STEP = 2;

export const spaces = (width: number): string => " ".repeat(width);

export function insertLines(source: string, offset: number, lines: readonly string[]): TextEdit {
  const text = lines.map((line) => lineEnding(source) + line).join("");
  // White space that the tag before used to trim is now ours to trim.
  const mustTrim = source.endsWith("-}}", offset) && /^\s+(?!\s|\{\{- )/.test(source.slice(offset, offset + 200));
  return { start: offset, end: offset, text: mustTrim ? text.replace(/ \}\}$/, " -}}") : text };
}

/** Puts a tag on the line after a key. A tag that stood on the key's line, and trims what is before it, moves below that. */
export function insertUnderKey(source: string, { keyEnd }: TextLine, tag: string, column: number): TextEdit {
  const [gap] = /^ *(?=\{\{- )/.exec(source.slice(keyEnd, lineEnd(source, keyEnd))) ?? [];
  if (gap === undefined) return insertLines(source, keyEnd, [tag]);
  return { ...insertLines(source, keyEnd, [tag, spaces(column)]), end: keyEnd + gap.length };
}

export function entryLines(value: string, column: number): string[] {
  const print = column === 0 ? "{{ toYaml . }}" : `{{- toYaml . | nindent ${column} }}`;
  return [`{{- with ${value} }}`, print, "{{- end }}"].map((line) => spaces(column) + line);
}

export function blockLines(value: string, keys: readonly string[], column: number): string[] {
  const inner = column + keys.length * STEP;
  return [
    `${spaces(column)}{{- with ${value} }}`,
    ...keys.map((key, depth) => `${spaces(column + depth * STEP)}${key}:`),
    `${spaces(inner)}{{- toYaml . | nindent ${inner} }}`,
    `${spaces(column)}{{- end }}`,
  ];
}

/** The column of the entries under a key. `step` is how far the render has them indented, if it has any. */
export function entryColumn(file: TemplateFile, header: TextLine, step: number | undefined): number {
  if (step !== undefined) return header.keyColumn + step;
  const lines = outputLines(contextAt(file, header.offset).siblings, file.source);
  const next = lines.find(({ offset }) => offset > header.offset);
  return next && next.indent > header.keyColumn ? next.indent : header.keyColumn + STEP;
}

/** The last and the first position under a key. */
export function positionsUnder(file: TemplateFile, line: TextLine): number[] {
  const { source } = file;
  const last = endOfBlock(source, contextAt(file, line.offset).siblings, line.keyEnd, line.keyColumn);
  return [...new Set([last, ...(restOfLine(source, line) === "" ? [lineEnd(source, line.offset)] : [])])];
}

/** Adds a value's entries under a `labels:` or `annotations:` line. */
export function addEntries(file: TemplateFile, header: TextLine, value: string, step?: number): Alternatives {
  const { source } = file;
  const column = entryColumn(file, header, step);
  const entries = entryLines(value, column);
  const rest = restOfLine(source, header);
  if (rest === "{}") {
    const start = source.indexOf("{}", header.keyEnd);
    return [
      [{ start, end: start + 2, text: `{{ with ${value} }}{{ toYaml . | nindent ${column} }}{{ else }}{}{{ end }}` }],
    ];
  }
  if (/^\{(?!\{).*\}$/.test(rest)) {
    const at = source.indexOf(rest, header.keyEnd) + rest.slice(0, -1).trimEnd().length;
    const text = `{{ range $key, $value := ${value} }}, {{ quote $key }}: {{ quote $value }}{{ end }}`;
    return [[{ start: at, end: at, text }]];
  }
  const positions = positionsUnder(file, header);
  const [end = 0] = positions;
  const plain = positions.map((at) => [insertLines(source, at, entries)]);

  // A lone `toYaml` writes `{}` for an empty map, and no entry may follow that.
  const loneToYaml = /^\s*\{\{-? *(?:(?:tpl \()?toYaml ([$.][\w.$]*)|([$.][\w.$]*) *\| *toYaml)[^{}]*\}\}$/.exec(
    source.slice(header.keyEnd, end),
  );
  if (!loneToYaml) return plain;
  const guard = `${spaces(column)}{{- if or ${loneToYaml[1] ?? loneToYaml[2]} (not ${value}) }}`;
  return [
    [
      insertUnderKey(source, header, guard, column),
      insertLines(source, end, [`${spaces(column)}{{- end }}`, ...entries]),
    ],
    ...plain,
  ];
}

/** Adds a value's entries to what a helper writes. */
export function addToHelper({ source }: TemplateFile, { tag, body }: Definition, value: string): TextEdit[] {
  const column = linesOf(body, source)[0]?.indent ?? 0;
  return [insertLines(source, endOfBlock(source, body, tag.end, -1), entryLines(value, column))];
}
