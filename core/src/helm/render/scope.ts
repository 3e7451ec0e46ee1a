import type { Dependency } from "../chart/chart.ts";
import { type ChartInstance, usedName, valueAtPath } from "../chart/dependencies.ts";
import { toYaml } from "../functions/yaml-write.ts";
import { decodeUtf8, encodeUtf8 } from "../template/bytes.ts";
import { define } from "../template/function.ts";
import { type GoMap, type GoObject, type GoValue, isMap, typedMap } from "../template/value.ts";
import { filesOf } from "./files.ts";

/** A chart or subchart in one render. */
export interface ChartScope {
  readonly instance: ChartInstance;
  /** As in `# Source:` lines, such as `shop/charts/db`. */
  readonly folder: string;
  /** The path of its values among the top chart's, in byte strings. */
  readonly valuesPath: readonly string[];
  readonly values: GoMap;
  /** What its templates get as `.`. They all share it. */
  readonly dot: GoMap;
}

export interface Shared {
  readonly release: GoMap;
  readonly capabilities: GoObject;
}

export const goMapOf = (entries: Readonly<Record<string, GoValue>>): GoMap => new Map(Object.entries(entries));

/** The top chart's scope, and then those of its subcharts, each before its own. */
export function chartScopes(top: ChartInstance, topValues: GoMap, shared: Shared): ChartScope[] {
  const scopes: ChartScope[] = [];
  const visit = (instance: ChartInstance, values: GoMap, folder: string, valuesPath: string[]): GoMap => {
    const subcharts: GoMap = new Map();
    const dot = goMapOf({
      Chart: chartObject(instance, instance === top),
      Files: filesOf(instance.chart.files, instance.chart.metadata.apiVersion),
      Release: shared.release,
      Capabilities: shared.capabilities,
      Values: withValuesMethods(values),
      Subcharts: subcharts,
    });
    // A parent sees a subchart's maps as plain ones, and they are the same maps. So only the top chart's get Helm's type.
    for (const map of instance === top ? [dot, values] : []) map.goType = "common.Values";
    scopes.push({ instance, folder, valuesPath, values, dot: withValuesMethods(dot) });
    for (const subchart of instance.subcharts) {
      const own = valueAtPath(values, subchart.name);
      const path = [...valuesPath, subchart.key];
      subcharts.set(
        subchart.key,
        visit(subchart, isMap(own) ? own : new Map(), `${folder}/charts/${subchart.name}`, path),
      );
    }
    return dot;
  };
  visit(top, topValues, top.name, []);
  return scopes;
}

function withValuesMethods(values: GoMap): GoMap {
  const at = (path: string): GoValue | undefined => valueAtPath(values, decodeUtf8(path));
  values.methods = {
    AsMap: define([], () => new Map(values)),
    YAML: define([], () => `${toYaml(values)}\n`),
    Table: define(["string"], (path) => {
      const table = at(path);
      if (isMap(table)) return withValuesMethods(typedMap("common.Values", table));
      throw new Error(`"${path}" is not a table`);
    }),
    PathValue: define(["string"], (path) => {
      const value = at(path);
      if (value !== undefined && !isMap(value)) return value;
      throw new Error(`"${path}" is not a value`);
    }),
  };
  return values;
}

function chartObject({ chart: { metadata }, key, dependencies }: ChartInstance, isRoot: boolean): GoMap {
  const annotations = [...(metadata.annotations ?? [])].map(
    ([name, text]) => [encodeUtf8(name), encodeUtf8(text)] as const,
  );
  return goMapOf({
    Name: key,
    Home: encodeUtf8(metadata.home),
    Sources: metadata.sources.map(encodeUtf8),
    Version: encodeUtf8(metadata.version),
    Description: encodeUtf8(metadata.description),
    Keywords: metadata.keywords.map(encodeUtf8),
    Maintainers: metadata.maintainers.map(({ name, email, url }) =>
      goMapOf({ Name: encodeUtf8(name), Email: encodeUtf8(email), URL: encodeUtf8(url) }),
    ),
    Icon: encodeUtf8(metadata.icon),
    APIVersion: encodeUtf8(metadata.apiVersion),
    Condition: encodeUtf8(metadata.condition),
    Tags: encodeUtf8(metadata.tags),
    AppVersion: encodeUtf8(metadata.appVersion),
    Deprecated: metadata.deprecated,
    Annotations: Object.assign(typedMap("map[string]string", annotations), { isNil: !metadata.annotations }),
    KubeVersion: encodeUtf8(metadata.kubeVersion),
    Dependencies: dependencies.map(dependencyObject),
    Type: metadata.type,
    IsRoot: isRoot,
  });
}

function dependencyObject(dependency: Dependency): GoMap {
  return goMapOf({
    Name: encodeUtf8(usedName(dependency)),
    Version: encodeUtf8(dependency.version),
    Repository: encodeUtf8(dependency.repository),
    Condition: encodeUtf8(dependency.condition),
    Tags: dependency.tags.map(encodeUtf8),
    Enabled: true,
    ImportValues: dependency.importValues.map(({ child, parent }) =>
      typedMap("map[string]string", goMapOf({ child: encodeUtf8(child), parent: encodeUtf8(parent) })),
    ),
    Alias: dependency.alias,
  });
}
