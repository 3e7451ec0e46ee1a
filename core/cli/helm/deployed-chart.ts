import { existsSync } from "node:fs";
import { Refusal } from "../../src/limits.ts";
import { detectRelease, readManifests, type SourceFile } from "../../src/manifest/index.ts";
import type { ClusterOptions, InputOptions } from "../options.ts";
import { withChartRenderer } from "./chart-renderer.ts";

/** The deployed state as the `--against-…` options describe it: the same release with another chart, or other values. */
export async function readDeployedChart(
  options: InputOptions & ClusterOptions,
  input: readonly SourceFile[],
): Promise<SourceFile[]> {
  const { againstChart, againstChartVersion, againstValues } = options;
  const reference = againstChart ?? options.chart;
  if (reference === undefined)
    throw new Refusal("Name the chart that is deployed with --against-chart, or give --chart.");
  const isSameChart = againstChart === undefined;
  const detected = options.chart === undefined ? detectRelease(readManifests(input), options) : undefined;
  const deployed = {
    ...options,
    ...(detected && { release: detected.name, namespace: detected.namespace }),
    ...(againstValues && { values: againstValues, set: [], setString: [] }),
    chartVersion: againstChartVersion ?? (isSameChart ? options.chartVersion : undefined),
    repo: isSameChart || !existsSync(reference) ? options.repo : undefined,
    upgrade: false,
  };
  try {
    return await withChartRenderer(reference, deployed, async ({ file }) => [file]);
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(`The deployed state cannot be rendered. ${error.message}`) : error;
  }
}
