import { decodeBytes } from "../../manifest/decode.ts";
import { memoize } from "../../value/memoize.ts";
import { startsWith } from "../../value/path.ts";
import type { Mapping } from "../../value/value.ts";
import type { ValuesKey } from "../values-file.ts";
import type { Chart } from "./chart.ts";
import { plainValuesOf } from "./plain-values.ts";

/** A chart or subchart, with the path of its values: the aliases that lead to it. */
export interface ScopedChart {
  readonly chart: Chart;
  readonly scope: readonly string[];
}

/** The chart and all its subcharts, enabled or not. One that has two aliases comes twice. */
export const chartsIn = memoize((top: Chart): ScopedChart[] => {
  const visit = (chart: Chart, scope: readonly string[]): ScopedChart[] => [
    { chart, scope },
    ...chart.subcharts.flatMap((subchart) => {
      const { name } = subchart.metadata;
      const uses = chart.metadata.dependencies.filter((dependency) => dependency.name === name);
      const names = uses.length > 0 ? uses.map(({ alias }) => alias || name) : [name];
      return names.flatMap((alias) => visit(subchart, [...scope, alias]));
    }),
  ];
  return visit(top, []);
});

/** The charts that are given a key, from the top, each with the key as it knows it. */
export function ownersOf(top: Chart, key: ValuesKey): { chart: Chart; key: ValuesKey }[] {
  return chartsIn(top).flatMap(({ chart, scope }) => {
    if (key[0] === "global") return { chart, key };
    return startsWith(key, scope) ? { chart, key: key.slice(scope.length) } : [];
  });
}

/** One chart's own values.yaml, as text and as values. */
export const ownValuesOf = memoize((chart: Chart): { text: string; values: Mapping } => ({
  text: decodeBytes(chart.files.get("values.yaml") ?? new Uint8Array()),
  values: plainValuesOf(chart.values),
}));

/** The path of a subchart's key among the top chart's values. All charts share one `global`, at the top. */
export function inScope<Key extends ValuesKey>(scope: readonly string[], key: Key): readonly (Key[number] | string)[] {
  return key[0] === "global" ? key : [...scope, ...key];
}

/** A key in a subchart's copy of `global` as the key of the top chart that it comes from. */
export function withGlobalAtTop(top: Chart, key: ValuesKey): ValuesKey {
  const depth = key.indexOf("global");
  const isScope = ({ scope }: ScopedChart): boolean =>
    scope.length === depth && scope.every((step, position) => step === key[position]);
  return depth > 0 && chartsIn(top).some(isScope) ? key.slice(depth) : key;
}

/** What `# Source:` calls a file of this chart. */
export function sourceName(top: Chart, { scope }: ScopedChart, path: string): string {
  return [top.metadata.name, ...scope.map((alias) => `charts/${alias}`), path].join("/");
}
