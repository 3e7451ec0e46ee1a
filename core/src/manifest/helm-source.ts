import type { Manifest } from "./model.ts";

/** The chart that rendered an object: the first segment of its `# Source:` path. */
export function chartNameOf({ source }: Manifest): string | undefined {
  return source?.match(/^([^/]+)\/(?:templates|charts|crds)\//)?.[1];
}

/** The `# Source:` path without the chart's name, such as `charts/cache/templates/service.yaml`. */
export function sourceInChart({ source }: Manifest): string {
  return source?.slice(source.indexOf("/") + 1) ?? "";
}

/** The subcharts through which a source path leads, by their aliases. That is also the path of their values. */
export function subchartPath(source: string): string[] {
  const [folders = ""] = source.match(/^(?:charts\/[^/]+\/)*/) ?? [];
  return folders.split("/").filter((_, index) => index % 2 === 1);
}

/** Files in a `crds/` folder are not templates. Older Helm 3 prints their path without the chart's name. */
export function isFromCrdsFolder({ source }: Manifest): boolean {
  return /^(?:[^/]+\/(?:charts\/[^/]+\/)*)?crds\/(?!templates\/)/.test(source ?? "");
}
