import type { Input, Manifest } from "../manifest/model.ts";
import { groupBy } from "../value/group-by.ts";
import { textAt } from "../value/value.ts";
import type { ChartIdentity } from "./plan.ts";
import { chartNameOf, sourceInChart, subchartPath } from "./source.ts";

const CHART_LABELS = ["helm.sh/chart", "chart"];

/** The chart that rendered most of the input. It goes by `# Source:`, since an umbrella may have no label of its own. */
export function detectChart(input: Input): ChartIdentity | null {
  const name = commonest(input.objects.flatMap((object) => chartNameOf(object) ?? []));
  if (name === undefined) return null;
  const objects = input.objects.filter((object) => chartNameOf(object) === name);
  const own = objects.filter((object) => subchartPath(sourceInChart(object)).length === 0);
  return { name, version: labelledVersion(own, name) };
}

/** The subcharts whose objects say which version they are, each under its alias. */
export function detectSubcharts(objects: readonly Manifest[]): ChartIdentity[] {
  const byChart = groupBy(objects, (object) => subchartPath(sourceInChart(object)).join("/"));
  return [...byChart].flatMap(([name, members]) => {
    const version = name === "" ? null : labelledVersion(members, name.slice(name.lastIndexOf("/") + 1));
    return version === null ? [] : [{ name, version }];
  });
}

function labelledVersion(objects: readonly Manifest[], chart: string): string | null {
  for (const { value } of objects) {
    for (const label of CHART_LABELS) {
      const text = textAt(value, ["metadata", "labels", label]);
      const version = text?.startsWith(`${chart}-`) ? text.slice(chart.length + 1) : "";
      // A label cannot hold `+`, so charts write `_` for it.
      if (/^v?\d/.test(version)) return version.replace("_", "+");
    }
  }
  return null;
}

/** The release's name, as far as the input tells. */
export function detectRelease(input: Input): string | undefined {
  const named = input.objects.flatMap(({ value }) => {
    const labels = ["app.kubernetes.io/instance", "release"];
    return labels.flatMap((label) => textAt(value, ["metadata", "labels", label]) ?? []);
  });
  return input.release.name ?? commonest(named);
}

/** The namespace that most objects name. A chart may put a few elsewhere, such as in `kube-system`. */
export function detectNamespace(input: Input): string | undefined {
  return input.release.namespace ?? commonest(input.objects.flatMap(({ namespace }) => namespace ?? []));
}

function commonest(names: readonly string[]): string | undefined {
  return [...groupBy(names, (name) => name)].sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}
