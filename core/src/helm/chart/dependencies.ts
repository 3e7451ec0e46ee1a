import { encodeUtf8 } from "../template/bytes.ts";
import { LIMITS } from "../template/limits.ts";
import { type GoMap, type GoValue, isMap } from "../template/value.ts";
import type { Chart, Dependency } from "./chart.ts";
import { coalesce, copyOf, fillIn, type ValuesOwner } from "./coalesce.ts";
import { ChartError } from "./error.ts";
import { isInRange } from "./metadata.ts";

/** A chart or subchart as one release uses it. */
export interface ChartInstance extends ValuesOwner {
  readonly chart: Chart;
  /** Its alias, if it has one. */
  readonly name: string;
  /** Those that are enabled. */
  readonly dependencies: readonly Dependency[];
  readonly subcharts: readonly ChartInstance[];
}

export const usedName = (dependency: Dependency): string => dependency.alias || dependency.name;

/** Gives subcharts their aliases, leaves out those that the values switch off, and imports values from the others. */
export function resolveDependencies(chart: Chart, userValues: GoMap): ChartInstance {
  return withImportedValues(enabledPart(instanceOf(chart, chart.metadata.name), userValues, "", { count: 0 }));
}

function instanceOf(chart: Chart, name: string): ChartInstance {
  const subcharts = chart.subcharts.map((subchart) => instanceOf(subchart, subchart.metadata.name));
  const { dependencies } = chart.metadata;
  return { chart, name, key: encodeUtf8(name), defaults: chart.values, dependencies, subcharts };
}

function enabledPart(
  instance: ChartInstance,
  outerValues: GoMap,
  prefix: string,
  seen: { count: number },
): ChartInstance {
  // Aliases of aliases multiply, so a small archive can stand for any number of subcharts.
  if (++seen.count > LIMITS.subcharts) {
    throw new ChartError("limit", `The chart uses more than the limit of ${LIMITS.subcharts} subcharts.`);
  }
  const { dependencies } = instance;
  if (dependencies.length === 0) return instance;
  const provides = ({ chart: { metadata } }: ChartInstance, { name, version }: Dependency): boolean =>
    metadata.name === name && isInRange(metadata.version, version);
  const unlisted = instance.subcharts.filter((subchart) => !dependencies.some((wanted) => provides(subchart, wanted)));
  const listed = dependencies.flatMap((dependency) => {
    const subchart = instance.subcharts.find((candidate) => provides(candidate, dependency));
    return subchart ? [{ ...subchart, name: usedName(dependency), key: encodeUtf8(usedName(dependency)) }] : [];
  });
  const all = [...unlisted, ...listed];
  // At every level, Helm lays the chart's defaults under the values of the top chart, and finds tags at their top.
  const values = coalesce({ ...instance, subcharts: all }, copyOf(outerValues), "remove");
  const disabled = new Set(dependencies.filter((dependency) => !isEnabled(dependency, values, prefix)).map(usedName));
  return {
    ...instance,
    dependencies: dependencies.filter((dependency) => !disabled.has(usedName(dependency))),
    subcharts: all
      .filter(({ name }) => !disabled.has(name))
      .map((subchart) => enabledPart(subchart, values, `${prefix}${subchart.name}.`, seen)),
  };
}

export const conditionsOf = ({ condition }: Dependency): string[] => condition.trim().split(",").filter(Boolean);

/** The first condition that is true or false decides. Without one, any true tag wins over the false ones. */
function isEnabled(dependency: Dependency, values: GoMap, prefix: string): boolean {
  const conditions = conditionsOf(dependency).map((path) => valueAtPath(values, prefix + path));
  const tags = values.get("tags");
  const switches = dependency.tags.map((tag) => (isMap(tags) ? tags.get(encodeUtf8(tag)) : undefined));
  return (
    conditions.find((value) => typeof value === "boolean") ?? (switches.includes(true) || !switches.includes(false))
  );
}

/** For a path with dots. */
export function valueAtPath(values: GoMap, path: string): GoValue | undefined {
  let value: GoValue | undefined = values;
  for (const key of encodeUtf8(path).split(".")) value = isMap(value) ? value.get(key) : undefined;
  return value;
}

/** The chart's own defaults win over what it imports, and an earlier import over a later one. */
function withImportedValues(instance: ChartInstance): ChartInstance {
  const withSubcharts = { ...instance, subcharts: instance.subcharts.map(withImportedValues) };
  if (instance.dependencies.length === 0) return withSubcharts;
  const defaults = coalesce(withSubcharts, new Map(), "keep");
  const imported: GoMap = new Map();
  for (const dependency of instance.dependencies) {
    for (const { child, parent } of dependency.importValues) {
      const table = valueAtPath(defaults, `${usedName(dependency)}.${child}`);
      if (!isMap(table)) continue;
      const keys = parent === "." ? [] : encodeUtf8(parent).split(".");
      const nested = keys.reduceRight((inner: GoMap, key): GoMap => new Map([[key, inner]]), table);
      fillIn(imported, nested, "keep");
    }
  }
  return { ...withSubcharts, defaults: imported.size === 0 ? defaults : fillIn(copyOf(defaults), imported, "keep") };
}
