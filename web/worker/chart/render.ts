import { shallow } from "zustand/shallow";
import type { AppRequest, HelmChart, RenderedChart } from "#core/apps/model.ts";
import { render } from "#core/apps/render.ts";
import { type Chart, missingDependencies } from "#core/helm/chart/chart.ts";
import { ChartError } from "#core/helm/chart/error.ts";
import { valuesFileWarnings } from "#core/helm/chart/values-warnings.ts";
import type { RenderOptions } from "#core/helm/render/types.ts";
import type { SourceFile } from "#core/manifest/model.ts";
import type { PackedChart } from "#core/share/inputs.ts";
import type { RunInputs } from "../protocol.ts";
import { openPacked } from "./open.ts";
import { type ChartProblem, problemOf } from "./problem.ts";

export interface Rendered extends RenderedChart {
  /** Made once, so that runs on the same render share their work. */
  readonly given: AppRequest;
}

/** What the page shows of a chart. */
export interface ChartStatus {
  readonly name: string;
  readonly version: string;
  /** The dependencies that `charts/` lacks. */
  readonly missing: readonly { readonly name: string; readonly version: string; readonly repository: string }[];
  readonly problem: ChartProblem | undefined;
  /** Where the user's own helm may do otherwise. */
  readonly warnings: readonly string[];
}

export interface ChartResult {
  readonly status: ChartStatus;
  /** Absent if it cannot be opened. */
  readonly chart?: Chart;
  /** With a problem, this is the last render of the same chart that had none. */
  readonly rendered?: Rendered;
}

type Side = "new" | "deployed";

const latest: Partial<Record<Side, { readonly given: readonly unknown[]; readonly result: ChartResult }>> = {};

/** Renders the input and the deployed state, where they are charts. What has not changed is not rendered again. */
export async function renderCharts(inputs: RunInputs): Promise<Partial<Record<Side, ChartResult>>> {
  const { chart, values, againstChart, againstValues, firstInstall } = inputs;
  const deployed = firstInstall ? undefined : (againstChart ?? (againstValues && chart));
  return {
    new: chart && (await renderSide("new", chart, values, inputs)),
    deployed: deployed && (await renderSide("deployed", deployed, againstValues ?? values, inputs)),
  };
}

async function renderSide(
  side: Side,
  packed: PackedChart,
  valuesFiles: readonly SourceFile[],
  inputs: RunInputs,
): Promise<ChartResult> {
  const { release, namespace, kubeVersion, apiVersions, upgrade, set, setString } = inputs;
  const options: RenderOptions = {
    valuesFiles,
    // `--set` belongs to the new values, which other deployed values replace as a whole.
    ...(valuesFiles === inputs.values && { set, setString }),
    release: release || undefined,
    namespace: namespace || undefined,
    kubeVersion: kubeVersion || undefined,
    apiVersions,
    isUpgrade: upgrade,
    trace: side === "new",
  };
  const given = [packed, ...Object.values(options)];
  const last = latest[side];
  if (last && shallow(last.given, given)) return last.result;
  const result = await tryToRender(side, packed, options, last?.result.rendered);
  latest[side] = { given, result };
  return result;
}

async function tryToRender(
  side: Side,
  packed: PackedChart,
  options: RenderOptions,
  lastGood: Rendered | undefined,
): Promise<ChartResult> {
  let chart: Chart | undefined;
  try {
    chart = await openPacked(packed);
    const opened = chart;
    const { release, namespace, trace, ...settings } = options;
    const source: HelmChart = { type: "helm", chart: { path: "" }, ...settings };
    const key = side === "new" ? "rendered.yaml" : "deployed.yaml";
    const rendered = await render({ key, release, namespace, source }, { openChart: () => opened }, { trace });
    const warnings = [
      ...(options.valuesFiles ?? []).flatMap(valuesFileWarnings),
      ...rendered.traced.warnings.map(({ message }) => message),
    ];
    return {
      chart,
      status: { ...statusOf(packed, chart), warnings },
      rendered: { ...rendered, given: rendered.request() },
    };
  } catch (error) {
    if (!(error instanceof ChartError)) throw error;
    const status = { ...statusOf(packed, chart), problem: problemOf(error, chart, options.valuesFiles ?? []) };
    return { chart, status, rendered: lastGood?.chart === chart ? lastGood : undefined };
  }
}

export function statusOf(packed: PackedChart, chart: Chart | undefined): ChartStatus {
  return {
    name: chart?.metadata.name ?? packed.name,
    version: chart?.metadata.version ?? "",
    missing: chart
      ? missingDependencies(chart).map(({ name, version, repository }) => ({ name, version, repository }))
      : [],
    problem: undefined,
    warnings: [],
  };
}
