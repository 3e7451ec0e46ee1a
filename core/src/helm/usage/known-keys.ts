import { getOrCreate } from "../../value/maps.ts";
import { once } from "../../value/memoize.ts";
import { pathsIn } from "../../value/value.ts";
import { namesInSchemas, schemasAt } from "../chart/schema-parts.ts";
import { chartsIn, inScope, ownValuesOf, withGlobalAtTop } from "../chart/subcharts.ts";
import { type ConfiguredChart, effectiveValues } from "../configured-chart.ts";
import type { ValueRead } from "../render/types.ts";
import { keyName, type ValuesKey } from "../values-file.ts";
import { commentedKeys } from "./commented-keys.ts";
import { findUsage } from "./usage.ts";

/** The keys that a chart has, whether or not one render reads them. */
export interface KnownKeys {
  has(key: ValuesKey): boolean;
  namesIn(parent: ValuesKey): string[];
  /** Without the names that a template only comes by in the user's values, as a loop does. */
  declaredIn(parent: ValuesKey): string[];
  /** Whether some branch of a template loops over the key, or prints it or a parent whole. */
  takesAnyKey(parent: ValuesKey): boolean;
}

/** Asks the defaults and their comments, the schemas, Chart.yaml, and every branch of the templates. */
export function findKnownKeys({ chart, options }: ConfiguredChart, reads: readonly ValueRead[]): KnownKeys {
  // Items of a list are alike, so their positions do not count.
  const idOf = (key: ValuesKey): string =>
    keyName(withGlobalAtTop(chart, key).map((step) => (typeof step === "number" ? 0 : step)));
  const index = (keys: readonly ValuesKey[]): Map<string, Set<string>> => {
    const names = new Map<string, Set<string>>();
    for (const key of keys) {
      for (const [depth, step] of key.entries()) {
        if (typeof step === "string") getOrCreate(names, idOf(key.slice(0, depth)), () => new Set()).add(step);
      }
    }
    return names;
  };

  const declared = once(() =>
    index(
      chartsIn(chart).flatMap(({ chart: part, scope }) => {
        const { text, values } = ownValuesOf(part);
        const switches = part.metadata.dependencies.flatMap(({ condition, tags, importValues }) => [
          ...condition.split(",").map((path) => path.trim().split(".")),
          ...importValues.map(({ parent }) => parent.split(".")),
          ...tags.map((tag) => ["tags", tag]),
        ]);
        const own = [...pathsIn(values), ...commentedKeys(text, values), ...switches];
        return [[...scope, "global"], ...own.map((key) => inScope(scope, key))];
      }),
    ),
  );
  const usage = once(() => findUsage({ chart, reads, values: effectiveValues({ chart, options }) }));
  const referenced = once(() => index([...usage().uses.map(({ key }) => key), ...reads.map(({ path }) => path)]));
  const isIn = (names: Map<string, Set<string>>, key: ValuesKey): boolean =>
    names.get(idOf(key.slice(0, -1)))?.has(String(key.at(-1))) ?? false;

  const declaredIn = (parent: ValuesKey): string[] => [
    ...(declared().get(idOf(parent)) ?? []),
    ...namesInSchemas(chart, parent),
    ...usage().childrenRead(withGlobalAtTop(chart, parent)),
  ];

  return {
    declaredIn,
    has: (key) => isIn(declared(), key) || schemasAt(chart, key).length > 0 || isIn(referenced(), key),
    namesIn: (parent) => [...new Set([...declaredIn(parent), ...(referenced().get(idOf(parent)) ?? [])])],
    takesAnyKey(parent) {
      const key = withGlobalAtTop(chart, parent);
      return usage().isUsed(key, "mapping") || key.some((_, depth) => usage().isUsed(key.slice(0, depth + 1), "whole"));
    },
  };
}
