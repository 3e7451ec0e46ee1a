import type { Chart } from "../../helm/chart/chart.ts";
import type { TemplateFile } from "../../helm/template/template-file.ts";
import { groupBy } from "../../value/maps.ts";
import { asOperand, calledHelper, callsOf } from "./helper-calls.ts";
import type { ChartFileEdit } from "./model.ts";
import { contextAt, statementAt, type TemplateOffset } from "./template-layout.ts";

/** How a template reads a key of the values at an offset, such as `$.Values.podLabels` inside a `range`. */
export type KeyExpression = (offset: number) => string;

const MAX_SPELLINGS = 3;

/** A field of the chart's root context, with what leads to that: nothing, `$`, or in a helper something like `.context`. */
const ROOT_FIELD = /(?<![\w.)$])(\$\w*)?((?:\.\w+)*?)\.(?:Values|Release|Chart|Capabilities)\b/g;

/** Finds a key in a template's text, also as `(.Values.global).labels`. */
export const mentionOf = (key: readonly string[]): RegExp =>
  new RegExp(`${["Values", ...key.map((name) => name.replace(/\W/g, "\\$&"))].join("\\)?\\.")}\\b`);

const argumentAt = (file: TemplateFile, offset: number): string => (contextAt(file, offset).isDotChanged ? "$" : "");

/** Whether some call of a helper, perhaps one that is switched off, hands it a `dict` without the values. */
function mayLackValues(chart: Chart, name: string): boolean {
  return callsOf(chart, name).some(({ file, statement }) => {
    const { argument = "" } = calledHelper(statement, file.source) ?? {};
    return /^\(?\s*dict\s/.test(argument) && !argument.includes('"Values"');
  });
}

/** From the likeliest. A helper gets its context from its callers, so its own way to reach the root is the best guide. */
export function expressionsAt(chart: Chart, { file, offset }: TemplateOffset, key: readonly string[]): KeyExpression[] {
  const { definition, isDotChanged } = contextAt(file, offset);
  const text = definition ? file.source.slice(definition.tag.end, definition.endTag.start) : "";
  const uses = groupBy(text.matchAll(ROOT_FIELD), ([, variable = "", fields]) => variable + fields);
  const roots = new Set([...[...uses].sort(([, a], [, b]) => b.length - a.length).map(([root]) => root), ""]);
  const expressions = [...roots].flatMap((root): KeyExpression[] => {
    // In parentheses, a field of missing values is empty, and no error.
    const isOptional = root === "" && definition && mayLackValues(chart, definition.name);
    const from = (start: string) =>
      isOptional
        ? key.reduce((parent, name) => `(${parent}).${name}`, `${start}.Values`)
        : `${start}.Values.${key.join(".")}`;
    if (root.startsWith("$")) return [() => from(root)];
    const fromArgument: KeyExpression = (at) => from(argumentAt(file, at) + root);
    return isDotChanged && definition ? [fromArgument, () => from(root)] : [fromArgument];
  });
  return expressions.slice(0, MAX_SPELLINGS);
}

/**
 * For a helper that cannot reach the values: its callers hand the key over with its argument. Each chain lists the calls
 * that led to one object, from the innermost.
 */
export function handOver(
  chart: Chart,
  file: TemplateFile,
  chains: readonly { readonly calls: readonly TemplateOffset[] }[],
  key: readonly string[],
): { expression: KeyExpression; edits: ChartFileEdit[] } | undefined {
  const name = key.at(-1);
  const edits = chains.map(({ calls }): ChartFileEdit | undefined => {
    for (const location of calls) {
      const statement = statementAt(location.file, location.offset);
      const { argument, start = 0 } = calledHelper(statement, location.file.source) ?? {};
      if (argument === undefined || location.path === undefined) return undefined;
      const { definition, isDotChanged } = contextAt(location.file, location.offset);
      if (definition && (argument === "$" || (argument === "." && !isDotChanged))) continue;
      const entry = `"${name}" ${expressionsAt(chart, location, key)[0]?.(location.offset)}`;
      const merged = /^\(?dict\s/.test(argument)
        ? argument.replace(/dict\s+/, (start) => `${start}${entry} `)
        : undefined;
      const operand = asOperand(argument);
      const isInParentheses = location.file.source[start - 1] === "(";
      const text =
        merged ?? (isInParentheses ? `merge (dict ${entry}) ${operand}` : `(merge (dict ${entry}) ${operand})`);
      return { file: location.path, start, end: start + argument.length, text };
    }
    return undefined;
  });
  const expression: KeyExpression = (at) => `${argumentAt(file, at)}.${name}`;
  return edits.every((edit) => edit !== undefined) ? { expression, edits } : undefined;
}
