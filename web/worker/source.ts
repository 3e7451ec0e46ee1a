import type { Finding } from "#core/findings/finding.ts";
import { Refusal } from "#core/limits.ts";
import type { SourceFile } from "#core/manifest/model.ts";
import type { Run, RunRequest } from "#core/run/run.ts";
import type { ChartResult, ChartStatus, Rendered } from "./chart/render.ts";
import type { RunInputs } from "./protocol.ts";

/** The manifests that a run is given, and the charts that they were rendered from. */
export interface Source {
  readonly request: Omit<RunRequest, "rules">;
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

/** The renderer is loaded only once there is a chart. */
export async function resolveSource(inputs: RunInputs): Promise<Source> {
  const { files, against, chart, againstChart, repository } = inputs;
  if (repository) return (await import("./repository/source.ts")).sourceOfRelease(repository, inputs);
  if (!chart && !againstChart) return { request: { files, against } };
  const { renderCharts } = await import("./chart/render.ts");
  const { new: input, deployed } = await renderCharts(inputs);
  const filesOf = ({ rendered }: ChartResult): RunRequest["files"] => rendered?.given.files ?? [];
  return {
    request: {
      files: input ? filesOf(input) : files,
      against: deployed ? filesOf(deployed) : against,
      render: input?.rendered?.given.render,
      values: input?.rendered?.given.values,
      isRendered: input !== undefined,
    },
    chart: input,
    pasted: input && files,
    deployedChart: deployed?.status,
  };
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
