import { builtInRender, ChartError, type Render, RenderFailure, readRender } from "../../src/helm/index.ts";
import { type ChartProfile, learnChart, toProfile } from "../../src/helm-values/index.ts";
import type { SourceFile } from "../../src/manifest/index.ts";
import type { ChartOptions } from "../options.ts";
import { notice } from "../output.ts";
import { type ChartRenderer, configuredChartOf, withChartRenderer } from "./chart-renderer.ts";

/** The chart's render and its profile. Shows its progress on standard error. */
export function learnProfile(
  reference: string,
  options: ChartOptions,
): Promise<{ file: SourceFile; profile: ChartProfile }> {
  showProgress(`Rendering ${reference}`);
  return withChartRenderer(reference, { ...options, trace: true }, async (opened) => {
    const { file, builtIn: traced } = opened;
    const release = configuredChartOf(opened);
    const probing =
      traced && options.renderer !== "helm"
        ? { render: builtInRender(release), baseline: readRender(traced.text) }
        : { render: helmRender(opened), baseline: readRender(file.text) };
    return { file, profile: toProfile(await learnChart({ ...release, traced, ...probing, onStep: showProgress })) };
  });
}

/** helm's errors are only text. So where it fails, the built-in renderer is asked for the template or the value that causes it. */
export function helmRender(release: ChartRenderer): Render {
  return async (values) => {
    try {
      return await release.render({ values });
    } catch (error) {
      if (!(error instanceof RenderFailure && release.builtIn)) throw error;
      const cause = await builtInRender(configuredChartOf(release))(values).catch((ours: unknown) => ours);
      throw cause instanceof ChartError ? new RenderFailure(error.message, { cause }) : error;
    }
  };
}

export function showProgress(step: string): void {
  notice(`${step}...`);
}
