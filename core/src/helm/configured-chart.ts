import { memoize } from "../value/memoize.ts";
import type { Mapping } from "../value/value.ts";
import type { Chart } from "./chart/chart.ts";
import { chartValues } from "./chart/values.ts";
import type { Render } from "./compare/read-render.ts";
import { renderChart } from "./render/render.ts";
import type { ChartRender, RenderedDocument, RenderOptions } from "./render/types.ts";
import { mergeValues } from "./values-file.ts";

/** An open chart with all that `helm template` would be told: the release, the user's values and the cluster's versions. */
export interface ConfiguredChart {
  readonly chart: Chart;
  readonly options: RenderOptions;
}

/** The user's values over the defaults of the chart and its subcharts. */
export function effectiveValues({ chart, options }: ConfiguredChart): Mapping {
  return coalesce(options, chart);
}

const coalesce = memoize((options: RenderOptions, chart: Chart) => chartValues(chart, options));

export function traceChart({ chart, options }: ConfiguredChart): Promise<ChartRender> {
  return renderChart(chart, { ...options, trace: true });
}

/** The built-in renderer, for comparisons. It leaves out the files of `crds/`, which no values can change. */
export function builtInRender({ chart, options }: ConfiguredChart): Render {
  return async (values) => templatedText(await renderChart(chart, { ...withValues(options, values), trace: false }));
}

/** An open chart keeps the random values that it generated. This render gets new ones, as one by helm would. */
export async function renderAfresh({ chart, options }: ConfiguredChart, changes?: RenderOptions): Promise<string> {
  return (await renderChart({ ...chart, generated: new Map() }, { ...options, ...changes })).text;
}

/** With these values on top of the user's. */
export function withValues(options: RenderOptions, values: Mapping): RenderOptions {
  return { ...options, values: mergeValues(options.values ?? {}, values) };
}

export function templatedText({ documents }: ChartRender): string {
  return joinDocuments(documents.filter(({ role }) => role !== "crd"));
}

/** Some of a render's documents, as Helm prints them. */
export function joinDocuments(documents: readonly RenderedDocument[]): string {
  return documents.map(({ source, text }) => `---\n# Source: ${source}\n${text}\n`).join("");
}
