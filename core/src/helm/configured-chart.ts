import { memoize } from "../value/memoize.ts";
import type { Mapping } from "../value/value.ts";
import type { Chart } from "./chart/chart.ts";
import { chartValues } from "./chart/values.ts";
import type { Render } from "./compare/read-render.ts";
import { renderChart } from "./render/render.ts";
import type { ChartRender, RenderOptions } from "./render/types.ts";
import { mergeValues } from "./values-file.ts";

/** An open chart with all that `helm template` would be told: the release, the user's values and the cluster's versions. */
export interface ConfiguredChart {
  readonly chart: Chart;
  readonly options: RenderOptions;
}

/** The user's values over the defaults of the chart and its subcharts. */
export function valuesOfRelease({ chart, options }: ConfiguredChart): Mapping {
  return coalesce(options, chart);
}

const coalesce = memoize((options: RenderOptions, chart: Chart) => chartValues(chart, options));

export function traceRelease({ chart, options }: ConfiguredChart): Promise<ChartRender> {
  return renderChart(chart, { ...options, trace: true });
}

/** The built-in renderer, for comparisons. It leaves out the files of `crds/`, which no values can change. */
export function builtInRender({ chart, options }: ConfiguredChart): Render {
  return async (values) => {
    const render = await renderChart(chart, {
      ...options,
      values: mergeValues(options.values ?? {}, values),
      trace: false,
    });
    return templatedText(render);
  };
}

export function templatedText({ documents }: ChartRender): string {
  return documents
    .map(({ role, source, text }) => (role === "crd" ? "" : `---\n# Source: ${source}\n${text}\n`))
    .join("");
}
