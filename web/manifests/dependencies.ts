import type { PackedChart } from "#core/share/index.ts";
import { type ReadChart, severalCharts } from "./read-picked.ts";

/** The chart with those of the others that it lacks as dependencies, or undefined if it lacks none of them. */
export function withDependencies({ packed, status }: ReadChart, others: readonly ReadChart[]): PackedChart | undefined {
  const wanted = others.filter((other) => status.missing.some(({ name }) => name === other.status.name));
  if (wanted.length === 0) return undefined;
  const added = wanted.flatMap(({ packed: { archive, files = [] }, status: { name, version } }) =>
    archive === undefined
      ? files.map(({ path, base64 }) => ({ path: path.replace(/^[^/]+/, () => `charts/${name}`), base64 }))
      : { path: `charts/${name}-${version}.tgz`, base64: archive },
  );
  return { ...packed, added: [...(packed.added ?? []), ...added] };
}

/** The one chart among those picked that is not a dependency of another, with the others added to it. */
export function mainChart(charts: readonly ReadChart[]): ReadChart | undefined {
  const isDependency = ({ status }: ReadChart): boolean =>
    charts.some((other) => other.status.missing.some(({ name }) => name === status.name));
  const mains = charts.length > 1 ? charts.filter((chart) => !isDependency(chart)) : charts;
  if (mains.length > 1) throw severalCharts(mains.map(({ packed }) => packed));
  const [main] = mains;
  const others = charts.filter((other) => other !== main);
  return main && { ...main, packed: withDependencies(main, others) ?? main.packed };
}
