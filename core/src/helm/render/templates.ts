import { memoize } from "../../value/memoize.ts";
import { ChartError } from "../chart/error.ts";
import { encodeUtf8 } from "../template/bytes.ts";
import type { Execution, Template } from "../template/execution.ts";
import { spendOnParsing } from "../template/function.ts";
import { checkTextLength, LimitError } from "../template/limits.ts";
import { type CompiledFile, compileFile, TemplateSet } from "../template/link.ts";
import { TemplateSyntaxError } from "../template/syntax.ts";
import type { TemplateFile } from "../template/template-file.ts";
import { typedMap } from "../template/value.ts";
import { CHART_FUNCTIONS, withoutNoValue } from "./functions.ts";
import { type ChartScope, goMapOf } from "./scope.ts";

/** The templates of a chart with one choice of subcharts. */
export interface LinkedChart {
  readonly templates: TemplateSet;
  /** Those that give output, in the order in which they run. */
  readonly entries: readonly Entry[];
}

interface Entry {
  readonly source: string;
  /** The same as a byte string. */
  readonly name: string;
  readonly file: TemplateFile;
  readonly scopeIndex: number;
  readonly depth: number;
}

const isPartial = (path: string): boolean => path[path.lastIndexOf("/") + 1] === "_";

/** The deepest come first, so that a parent's definitions replace those of its subcharts. Then from Z to A. */
function byHelmOrder(a: Entry, b: Entry): number {
  return b.depth - a.depth || (a.name < b.name ? 1 : -1);
}

export function linkChart(scopes: readonly ChartScope[]): LinkedChart {
  const bySource = new Map<string, Entry>();
  for (const [scopeIndex, { instance, folder }] of scopes.entries()) {
    for (const [path, file] of instance.chart.templates) {
      if (instance.chart.metadata.type === "library" && !isPartial(path)) continue;
      const source = `${folder}/${path}`;
      bySource.set(source, { source, name: encodeUtf8(source), file, scopeIndex, depth: source.split("/").length });
    }
  }
  const entries = [...bySource.values()].sort(byHelmOrder);
  const templates = new TemplateSet();
  for (const { source, name, file } of entries) {
    const compiled = compiledFile(file, source);
    templates.set(name, { file, fileName: source, run: compiled.run });
    templates.addDefinitions(compiled, source);
  }
  return { templates, entries: entries.filter(({ source }) => !isPartial(source)) };
}

const compileOnce = memoize(compileFile);

function compiledFile(file: TemplateFile, source: string): CompiledFile {
  try {
    return compileOnce(file, CHART_FUNCTIONS);
  } catch (error) {
    if (!(error instanceof TemplateSyntaxError)) throw error;
    throw new ChartError("template-syntax", error.message, { file: source, line: file.lineAt(error.offset) });
  }
}

/** Output is read as YAML. Up to this size, that cannot take enough memory to be worth counting. */
const FREE_OUTPUT_BYTES = 6 * 2 ** 20;

/** What each template gives, as a byte string, by its source. */
export function runTemplates(
  linked: LinkedChart,
  scopes: readonly ChartScope[],
  execution: Execution,
): Map<string, string> {
  const outputs = new Map<string, string>();
  let length = 0;
  for (const { source, name, scopeIndex } of linked.entries) {
    const { dot, folder } = scopes[scopeIndex] as ChartScope;
    dot.set(
      "Template",
      typedMap("common.Values", goMapOf({ Name: name, BasePath: encodeUtf8(`${folder}/templates`) })),
    );
    const output = execution.run(linked.templates.get(name) as Template, linked.templates, dot);
    length += output.length;
    try {
      checkTextLength(length);
      if (length > FREE_OUTPUT_BYTES) spendOnParsing(output, execution);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      throw new ChartError("limit", `the output is too large: ${error.message}`, { file: source });
    }
    outputs.set(source, withoutNoValue(output));
  }
  return outputs;
}
