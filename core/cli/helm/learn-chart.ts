import { learnProfile } from "../../src/helm/learn.ts";
import type { ChartProfile } from "../../src/helm/profile.ts";
import { readRender } from "../../src/helm/render.ts";
import type { Input, SourceFile } from "../../src/manifest/model.ts";
import type { ChartOptions } from "../options.ts";
import { notice } from "../output.ts";
import { readChartFiles } from "./chart-files.ts";
import { type OpenChart, withChart } from "./render.ts";

/** The chart's render and its profile. Shows its progress on standard error. */
export function learnChart(
  reference: string,
  options: ChartOptions,
): Promise<{ file: SourceFile; profile: ChartProfile }> {
  showProgress(`Rendering ${reference}`);
  return withChart(reference, options, async (chart) => ({
    file: chart.file,
    profile: await probeChart(chart, readRender(chart.file.text)),
  }));
}

export async function probeChart(chart: OpenChart, baseline: Input): Promise<ChartProfile> {
  return learnProfile({ ...chart, files: await readChartFiles(chart.path), baseline, onProgress: showProgress });
}

export function showProgress(step: string): void {
  notice(`${step}...`);
}
