import { BUILT_DEPENDENCY, type Chart } from "../../src/helm/chart/chart.ts";
import { ChartError } from "../../src/helm/chart/error.ts";
import { hasRemoteSchema } from "../../src/helm/chart/schema.ts";
import { RenderFailure } from "../../src/helm/compare/read-render.ts";
import type { ConfiguredChart } from "../../src/helm/configured-chart.ts";
import { renderChart } from "../../src/helm/render/render.ts";
import type { ChartRender, RenderOptions } from "../../src/helm/render/types.ts";
import type { RendererName } from "../../src/helm-values/plan/plan.ts";
import { Refusal } from "../../src/limits.ts";
import type { SourceFile } from "../../src/manifest/model.ts";
import type { ChartOptions } from "../options.ts";
import { notice } from "../output.ts";
import { type Helm, isHelmOnPath, withHelm } from "./helm-binary.ts";
import { helmTemplate, locateChart, writeChart } from "./helm-commands.ts";
import { loadChart } from "./load-chart.ts";
import { isUrl, readValuesFiles } from "./values-files.ts";

/** A chart that has been rendered as one release, and can be again. */
export interface OpenRelease {
  /** The error, if only helm can open the chart. */
  readonly chart: Chart | ChartError;
  readonly options: RenderOptions;
  /** The renderer that made `file`, and that `render` uses. */
  readonly renderer: RendererName;
  readonly file: SourceFile;
  /** The built-in renderer's render, unless that failed or is not what helm gave. */
  readonly builtIn: ChartRender | undefined;
  /** Renders with some options changed. Random values are new each time. */
  render(changes?: RenderOptions): Promise<string>;
}

export interface ReleaseRequest extends ChartOptions {
  /** Whether the caller wants to know which values were read, and which template wrote each line. */
  readonly trace?: boolean;
}

/** Renders a chart with the renderer that the options ask for. Under `auto`, helm and the built-in one check each other. */
export function withRelease<T>(
  reference: string,
  request: ReleaseRequest,
  use: (release: OpenRelease) => Promise<T>,
): Promise<T> {
  return withHelm(async (helm) => {
    const { renderer = "auto" } = request;
    const options = await renderOptions(request);
    const path = await locateChart(helm, reference, request);
    const source = { helm, reference, path, options };
    const usesHelm = renderer === "helm" || (renderer === "auto" && isHelmOnPath());
    return use(await (usesHelm ? openWithHelm(source, request) : openBuiltIn(source, request)));
  });
}

/** Keys are found in the chart's own files, so for values it is not enough that helm can render it. */
export function configuredChartOf({ chart, options }: OpenRelease): ConfiguredChart {
  if (chart instanceof ChartError) throw chart;
  return { chart, options };
}

export async function renderOptions(request: ChartOptions): Promise<RenderOptions> {
  const { release, namespace, set, setString, kubeVersion, apiVersions, upgrade: isUpgrade } = request;
  const valuesFiles = await readValuesFiles(request.values ?? []);
  return { release, namespace, valuesFiles, set, setString, kubeVersion, apiVersions, isUpgrade };
}

export function requireLocalFiles({ valuesFiles = [] }: RenderOptions): void {
  const remote = valuesFiles.find(({ name }) => isUrl(name));
  if (remote) throw new Refusal(`Only helm fetches a values file. Save ${remote.name} to a file, and name that.`);
}

interface Source {
  readonly helm: Helm;
  readonly reference: string;
  readonly path: string;
  readonly options: RenderOptions;
}

async function openBuiltIn(source: Source, { trace }: ReleaseRequest): Promise<OpenRelease> {
  requireLocalFiles(source.options);
  const chart = await loadChart(source.path);
  return builtInRelease(source, chart, await renderChart(chart, { ...source.options, trace }));
}

function builtInRelease({ reference, options }: Source, chart: Chart, builtIn: ChartRender): OpenRelease {
  for (const { message } of builtIn.warnings) notice(`warning: ${message}`);
  return {
    chart,
    options,
    builtIn,
    renderer: "built-in",
    file: { name: reference, text: builtIn.text },
    render: async (changes) => (await renderChart({ ...chart, generated: new Map() }, { ...options, ...changes })).text,
  };
}

async function openWithHelm(source: Source, { renderer = "auto", trace }: ReleaseRequest): Promise<OpenRelease> {
  const { helm, reference, options } = source;
  const chart = await attempt(loadChart(source.path, { isTrusted: renderer === "helm" }), ChartError);
  if (renderer === "auto") refuseIfOverLimit(chart);
  const isBuilt = !(chart instanceof ChartError) && chart.subcharts.some(({ path }) => path.endsWith(BUILT_DEPENDENCY));
  const path = isBuilt ? writeChart(helm, chart) : source.path;
  const render: OpenRelease["render"] = (changes) => helmTemplate(helm, path, reference, { ...options, ...changes });

  const canRender = (renderer === "auto" || trace) && !options.valuesFiles?.some(({ name }) => isUrl(name));
  if (renderer === "auto" && canRender && !(chart instanceof ChartError) && hasRemoteSchema(chart)) {
    const builtIn = await renderChart(chart, { ...options, trace });
    if (builtIn.warnings.some(({ code }) => code === "schema-not-checked")) {
      notice(
        "warning: helm is not run, because it would fetch a schema that the chart names. --renderer helm allows that.",
      );
      return builtInRelease(source, chart, builtIn);
    }
  }

  const pending = attempt(render(), Refusal);
  const ours =
    chart instanceof ChartError
      ? chart
      : canRender
        ? await attempt(renderChart(chart, { ...options, trace }), ChartError)
        : undefined;
  if (renderer === "auto") refuseIfOverLimit(ours);
  const text = await pending;

  if (text instanceof Refusal) {
    if (ours instanceof ChartError && text instanceof RenderFailure) throw renderer === "auto" ? ours : text;
    if (ours && text instanceof RenderFailure)
      notice("warning: The built-in renderer renders this chart, but helm does not.");
    throw text;
  }
  const disagreement = ours && (await findDisagreement(ours, text, render));
  if (disagreement && renderer === "auto") {
    notice(`warning: helm and the built-in renderer disagree on ${reference}, so only helm is used. ${disagreement}`);
  }
  const builtIn = disagreement || ours instanceof ChartError ? undefined : ours;
  for (const { code, message } of builtIn?.warnings ?? []) if (code === "unknown-hook") notice(`warning: ${message}`);
  return { chart, options, builtIn, render, renderer: "helm", file: { name: reference, text } };
}

/** helm has no such limits, and would take all the memory there is. */
function refuseIfOverLimit(result: unknown): void {
  if (result instanceof ChartError && result.code === "limit") {
    throw new Refusal(`${result.message}\nIf you trust the chart, --renderer helm renders it without this limit.`);
  }
}

async function findDisagreement(
  ours: ChartRender | ChartError,
  helms: string,
  renderAgain: () => Promise<string>,
): Promise<string | undefined> {
  if (ours instanceof ChartError) return `The built-in one fails: ${ours.message.split("\n", 1)[0]}`;
  if (ours.text === helms) return undefined;
  const { describeDifferences } = await import("../../src/helm/compare/differences.ts");
  return describeDifferences(helms, ours.text, renderAgain);
}

/** The result, or the error if it is of the expected type. */
async function attempt<T, E>(result: Promise<T>, expected: abstract new (...args: never[]) => E): Promise<T | E> {
  try {
    return await result;
  } catch (error) {
    if (error instanceof expected) return error;
    throw error;
  }
}
