import type { AppRequest, HelmChart } from "#core/apps/model.ts";
import { render } from "#core/apps/render.ts";
import type { Finding } from "#core/findings/finding.ts";
import { Refusal } from "#core/limits.ts";
import type { SourceFile } from "#core/manifest/model.ts";
import type { Run } from "#core/run/run.ts";
import { type Deployed, NO_VALUES, type ReleaseInput } from "../common/input.ts";
import type { ChartResult, ChartStatus, Rendered } from "./chart/render.ts";
import type { RunInputs } from "./protocol.ts";

/** The manifests that a run is given, and the charts that they were rendered from. */
export interface Source {
  readonly request: AppRequest;
  readonly chart?: ChartResult;
  /** A pasted render of that chart. */
  readonly pasted?: readonly SourceFile[];
  readonly deployedChart?: ChartStatus;
  /** For a repository: its release under review, and which findings that one alone can vouch for. */
  readonly release?: ShownRelease;
  readonly keeps?: (finding: Finding, run: Run) => boolean;
}

export interface ShownRelease {
  readonly id: string;
  /** Why it cannot be rendered. */
  readonly failure?: string;
}

const sources = new WeakMap<Run, Source>();

export async function resolveSource(inputs: RunInputs): Promise<Source> {
  const { input, firstInstall } = inputs;
  if (input.type === "repository") return (await import("./repository/source.ts")).sourceOfRelease(input, inputs);
  const own = await renderSide("new", input, input, inputs);
  const deployed = input.deployed && !firstInstall && (await renderSide("deployed", input.deployed, input, inputs));
  return {
    request: { ...own.request, against: deployed ? deployed.request.files : undefined },
    chart: own.chart,
    pasted: input.type === "chart" ? input.pasted : undefined,
    deployedChart: deployed ? deployed.chart?.status : undefined,
  };
}

/** Renders the input or its deployed state. Both are the same release, in the same cluster. */
async function renderSide(
  side: "new" | "deployed",
  given: ReleaseInput | Deployed,
  input: ReleaseInput,
  { kubeVersion, apiVersions, upgrade: isUpgrade }: RunInputs,
): Promise<Pick<Source, "request" | "chart">> {
  const key = side === "new" ? "rendered.yaml" : "deployed.yaml";
  const app = { key, release: input.release || undefined, namespace: input.namespace || undefined };
  switch (given.type) {
    case "manifests":
      return { request: (await render({ ...app, source: { type: "manifests", files: given.files } })).request() };
    case "chart": {
      const {
        files: valuesFiles,
        set,
        setString,
      } = given.values ?? (input.type === "chart" ? input.values : NO_VALUES);
      const cluster = { kubeVersion: kubeVersion || undefined, apiVersions, isUpgrade };
      const source: HelmChart = { type: "helm", chart: { path: "" }, valuesFiles, set, setString, ...cluster };
      // The renderer is loaded only once there is a chart.
      const { renderPacked } = await import("./chart/render.ts");
      const chart = await renderPacked({ ...app, source }, given.chart, valuesFiles, side === "new");
      const { release, namespace } = app;
      return { chart, request: { files: [], isRendered: true, ...chart.rendered?.given, release, namespace } };
    }
  }
}

export function setSource(run: Run, source: Source): void {
  sources.set(run, source);
}

/** For queries: the chart behind a run's input, if there is one. */
export function chartOf(run: Run): ChartResult | undefined {
  return sources.get(run)?.chart;
}

export function pastedFilesOf(run: Run): readonly SourceFile[] {
  return sources.get(run)?.pasted ?? [];
}

/** The open chart, its options and its traced render. Throws a `Refusal` if it has never rendered. */
export function renderedOf(run: Run): Rendered {
  const rendered = chartOf(run)?.rendered;
  if (!rendered) throw new Refusal("The chart is not rendered. The preview says why.");
  return rendered;
}
