import type { Chart } from "../../helm/chart/chart.ts";
import { chartsIn } from "../../helm/chart/subcharts.ts";
import type { Pipeline, Statement } from "../../helm/template/syntax.ts";
import type { TemplateFile } from "../../helm/template/template-file.ts";
import { getOrCreate } from "../../value/maps.ts";
import { memoize } from "../../value/memoize.ts";
import { statementAt } from "./template-layout.ts";

interface Call {
  readonly file: TemplateFile;
  readonly offset: number;
}

const callsIn = memoize((top: Chart): Map<string, Call[]> => {
  const calls = new Map<string, Call[]>();
  for (const file of new Set(chartsIn(top).flatMap(({ chart }) => [...chart.templates.values()]))) {
    for (const { index, 1: name = "" } of file.source.matchAll(/\b(?:include|template)\s+"([^"]+)"/g)) {
      getOrCreate(calls, name, () => []).push({ file, offset: index });
    }
  }
  return calls;
});

/** Every call of a helper, whether it is rendered or not. One in a comment has no statement. */
export function callsOf(chart: Chart, name: string): (Call & { readonly statement: Statement | undefined })[] {
  return (callsIn(chart).get(name) ?? []).map((call) => ({ ...call, statement: statementAt(call.file, call.offset) }));
}

/** The helper that a statement prints, and what it hands to it. */
export function calledHelper(
  statement: Statement | undefined,
  source: string,
): { name: string; argument: string; start: number } | undefined {
  const spanOf = (span: Pick<Pipeline, "start" | "end">) => ({
    argument: source.slice(span.start, span.end).trimEnd(),
    start: span.start,
  });
  if (statement?.type === "template")
    return statement.pipeline && { name: statement.name, ...spanOf(statement.pipeline) };
  if (statement?.type !== "action" || statement.pipeline.variables.length > 0) return undefined;
  const [callee, name, argument] = statement.pipeline.commands[0]?.operands ?? [];
  const isInclude = callee?.type === "function" && callee.name === "include";
  return isInclude && name?.type === "literal" && argument
    ? { name: String(name.value), ...spanOf(argument) }
    : undefined;
}

/** A helper's argument as one operand of another call. */
export const asOperand = (argument: string): string => (/^[^\s(]+$|^\(/.test(argument) ? argument : `(${argument})`);
