import type { App, AppFiles, HelmChart, Manifests, RenderedApp, RenderedChart } from "./model.ts";

export interface RenderSettings {
  /** False saves the time of finding out which values were read, and which template wrote each line. */
  readonly trace?: boolean;
}

/** The one way from an input to its objects. Rejects with a `Refusal`, which is a `ChartError` if a chart is the cause. */
export function render(app: App<Manifests>): Promise<RenderedApp>;
export function render(app: App<HelmChart>, files: AppFiles, settings?: RenderSettings): Promise<RenderedChart>;
export function render(app: App, files: AppFiles, settings?: RenderSettings): Promise<RenderedApp>;
export async function render(app: App, files?: AppFiles, { trace = true }: RenderSettings = {}): Promise<RenderedApp> {
  const { source, release, namespace, deployer } = app;
  if (source.type === "manifests") {
    const values = source.renderedWith;
    const request = { files: source.files, values, isRendered: values !== undefined, release, namespace, deployer };
    return { request: () => request, originOf: () => undefined, assumptions: [] };
  }
  if (!files) throw new TypeError("A chart needs its files.");
  // Manifests start faster without the renderer.
  const [{ renderHelmChart }, chart] = await Promise.all([import("./helm-chart.ts"), files.openChart(source.chart)]);
  return renderHelmChart({ ...app, source }, chart, trace);
}
