import { shellQuote } from "../helm/command.ts";
import { detectChart, detectRelease } from "../helm/detect.ts";
import { mergeValues } from "../helm/values-tree.ts";
import type { Run } from "../run.ts";
import type { Mapping } from "../value/value.ts";
import type { Chart, ExportRequest, Release } from "./model.ts";

/** What the manifests themselves tell of their release. */
export function releaseIn({ input, request }: Run): Release {
  const chart = detectChart(input);
  return {
    name: detectRelease(input),
    namespace:
      request.namespace ??
      input.release.namespace ??
      input.objects.find(({ namespace }) => namespace)?.namespace ??
      undefined,
    chart: chart ? { name: chart.name, version: chart.version ?? undefined } : undefined,
  };
}

/** The chart, or a stand-in for the user to fill in. */
export function chartOf({ release }: ExportRequest): Chart {
  return release.chart ?? { name: "my-chart" };
}

export function releaseNameOf(request: ExportRequest): string {
  return request.release.name ?? chartOf(request).name;
}

/** The user's own values, with the plan's on top. */
export function valuesOf({ release, plan }: ExportRequest): Mapping {
  return mergeValues(release.values ?? {}, plan?.values ?? {});
}

/** Names the values files, because an upgrade without them resets the release to the chart's defaults. */
export function upgradeCommand({ name, namespace }: Release, valuesFiles: readonly string[]): string {
  const flags = [...(namespace ? ["-n", namespace] : []), ...valuesFiles.flatMap((file) => ["-f", file])];
  return ["helm", "upgrade", name ?? "RELEASE", "CHART", ...flags].map(shellQuote).join(" ");
}
