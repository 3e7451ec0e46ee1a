import type { AppRequest } from "#core/apps/index.ts";
import type { Finding } from "#core/findings/index.ts";
import { Refusal } from "#core/limits.ts";
import type { SourceFile } from "#core/manifest/index.ts";
import type { Run } from "#core/run/index.ts";
import type { ChartResult, ChartStatus, Rendered } from "./chart/render.ts";

/** The manifests that a run is given, and the charts that they were rendered from. */
export interface Source {
  readonly request: AppRequest;
  readonly chart?: ChartResult;
  /** A pasted render of that chart. */
  readonly pasted?: readonly SourceFile[];
  readonly deployedChart?: ChartStatus;
  /** For a repository: its release under review, and which findings that one alone can vouch for. */
  readonly release?: ReleaseStatus;
  readonly keeps?: (finding: Finding, run: Run) => boolean;
}

export interface ReleaseStatus {
  readonly id: string;
  /** Why it cannot be rendered. */
  readonly failure?: string;
}

const sources = new WeakMap<Run, Source>();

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
