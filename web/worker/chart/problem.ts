import type { TemplateLine } from "#core/findings/index.ts";
import {
  type Chart,
  type ChartError,
  type ChartErrorCode,
  chartFileAt,
  valuesDocuments,
  valuesPathName,
} from "#core/helm/index.ts";
import type { SourceFile } from "#core/manifest/index.ts";
import type { Path } from "#core/value/index.ts";
import { countBreaks, locate } from "#core/yaml/index.ts";
import type { FileLine } from "../../common/marker.ts";

/** Why a chart is not rendered, with the places that the page can lead to. */
export interface ChartProblem {
  readonly code: ChartErrorCode;
  readonly reason: string;
  /** The value that was missing or wrong, such as `ingress.hosts[0]`. */
  readonly valuesKey: string | undefined;
  readonly inValues: FileLine | undefined;
  readonly inTemplate: TemplateLine | undefined;
  /** Each way in which the values break the chart's schema. */
  readonly violations: readonly { readonly message: string; readonly inValues: FileLine | undefined }[];
}

export function problemOf(error: ChartError, chart: Chart | undefined, values: readonly SourceFile[]): ChartProblem {
  const { code, file, line = 1, valuesPath, includeChain } = error;
  const reason = code === "invalid-values" ? error.reason.replace(/^./, (first) => first.toUpperCase()) : error.reason;
  const isInValues = file !== undefined && values.some(({ name }) => name === file);
  const isInChart = !isInValues && file !== undefined && chart !== undefined && chartFileAt(chart, file) !== undefined;
  return {
    code,
    reason: file === undefined || isInValues || isInChart ? reason : `${file}: ${error.reason}`,
    valuesKey: valuesPath?.length ? valuesPathName(valuesPath) : undefined,
    inValues: isInValues ? { file, line } : valuesPath && lineInValues(values, valuesPath),
    inTemplate: isInChart ? { file, line, includedFrom: includeChain } : undefined,
    violations: error.violations.map(({ valuesPath: path, message }) => ({
      message: path.length > 0 ? `\`${valuesPathName(path)}\`: ${message}` : message,
      inValues: lineInValues(values, path),
    })),
  };
}

/** Where the user set a value, or else the nearest of its parents. Of several files, the later wins. */
function lineInValues(files: readonly SourceFile[], path: Path): FileLine | undefined {
  const places = files.flatMap(({ name, text }) =>
    valuesDocuments(text, name).flatMap(({ document, start }) => {
      const { offset, depth } = locate(document, path);
      return depth === 0 ? [] : { depth, file: name, line: countBreaks(text, start + offset) + 1 };
    }),
  );
  const nearest = places.toSorted((a, b) => a.depth - b.depth).at(-1);
  return nearest && { file: nearest.file, line: nearest.line };
}
