import { ChartError, type TemplatePosition, type ValuesPath } from "../chart/error.ts";
import { decodeUtf8 } from "../template/bytes.ts";
import { ExecutionError, type Frame, type Subject } from "../template/execution.ts";
import { LimitError } from "../template/limits.ts";
import { type GoMap, type GoValue, isList, isMap } from "../template/value.ts";
import { ChartFailure } from "./functions.ts";

/** Anything that the chart did not cause is handed back as it is. `innermost` is the frame that was running. */
export function asChartError(error: unknown, innermost: Frame | undefined, values: GoMap): unknown {
  const known = error instanceof ExecutionError ? error : undefined;
  const cause = known ? known.details.cause : error;
  const frame = known?.frame ?? innermost;
  const isOverLimit = cause instanceof LimitError || isStackOverflow(cause);
  if (!frame || !(known || isOverLimit)) return error;

  const [position, ...includeChain] = positionsOf(frame, known?.offset ?? frame.offset);
  const subject =
    isOverLimit || (cause instanceof ChartFailure && !cause.isAboutArgument) ? undefined : known?.details.subject;
  const place = {
    file: position?.file,
    line: position?.line,
    includeChain,
    valuesPath: subject && pathOf(subject, values),
  };
  if (cause instanceof ChartFailure) return new ChartError("chart-failed", decodeUtf8(cause.message), place);
  if (isStackOverflow(cause)) return new ChartError("limit", "templates call each other too deeply", place);
  const inTpl = frame.template.fileName === undefined ? "in the text of tpl, " : "";
  return new ChartError(isOverLimit ? "limit" : "template", inTpl + decodeUtf8((error as Error).message), place);
}

/** Firefox has an error of its own for it. */
function isStackOverflow(error: unknown): boolean {
  return (
    error instanceof Error &&
    (error.name === "InternalError" || (error instanceof RangeError && /stack/.test(error.message)))
  );
}

function positionsOf(innermost: Frame, innermostOffset: number): TemplatePosition[] {
  const positions: TemplatePosition[] = [];
  for (let frame: Frame | undefined = innermost; frame; frame = frame.caller) {
    const { file, fileName } = frame.template;
    const offset = frame === innermost ? innermostOffset : frame.offset;
    if (fileName !== undefined) positions.push({ file: fileName, line: file.lineAt(offset), offset });
  }
  return positions;
}

/** Searches the values for the subject's map, nearest first. */
function pathOf({ map, keys }: Subject, values: GoMap): ValuesPath | undefined {
  const paths = new Map<GoValue, ValuesPath>([[values, []]]);
  for (const [value, path] of paths) {
    if (value === map) return [...path, ...keys.map(decodeUtf8)];
    for (const [step, item] of isMap(value) || isList(value) ? value.entries() : []) {
      if ((!isMap(item) && !isList(item)) || paths.has(item)) continue;
      paths.set(item, [...path, typeof step === "string" ? decodeUtf8(step) : step]);
    }
  }
  return undefined;
}
