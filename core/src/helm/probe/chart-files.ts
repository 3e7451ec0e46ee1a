import { Refusal } from "../../limits.ts";
import { groupBy } from "../../value/group-by.ts";
import { withoutKey } from "../../value/update.ts";
import { child, listAt, type Mapping, mappingAt, textAt, type Value } from "../../value/value.ts";
import { mergeValues, readValues, type ValuesKey } from "../values-tree.ts";

/** A chart's text files by their path in it. Subcharts stand unpacked, each in a folder under `charts/`. */
export type ChartFiles = ReadonlyMap<string, string>;

export interface Chart {
  /** The alias, for a subchart that has one: its values go under that name alone. */
  readonly name: string;
  readonly version: string | null;
  readonly valuesText: string;
  readonly schema: Value;
  /** Those of its library charts too, since they read this chart's values. */
  readonly templates: ChartFiles;
  readonly subcharts: readonly Chart[];
}

export function readChart(files: ChartFiles): Chart {
  const metadata = metadataOf(files);
  const bundled = subchartFiles(files);
  const isLibrary = (subchart: ChartFiles): boolean => child(metadataOf(subchart), "type") === "library";
  const dependencies = [metadata, leniently(files.get("requirements.yaml"))].flatMap((file) =>
    listAt(file, ["dependencies"]),
  );
  const aliasesOf = (name: string): string[] => {
    const uses = dependencies.filter((dependency) => child(dependency, "name") === name);
    return uses.length === 0 ? [name] : uses.map((use) => textAt(use, ["alias"]) ?? name);
  };
  const templatesOf = (chart: ChartFiles): [string, string][] => [...chart].filter(([path]) => isTemplate(path));
  const helpers = bundled.filter(isLibrary).flatMap(templatesOf);
  return {
    name: textAt(metadata, ["name"]) ?? "",
    version: child(metadata, "version")?.toString() ?? null,
    valuesText: files.get("values.yaml") ?? "",
    schema: leniently(files.get("values.schema.json")),
    templates: new Map([...helpers.map(([path, text], n) => [`${n}/${path}`, text] as const), ...templatesOf(files)]),
    subcharts: bundled
      .filter((subchart) => !isLibrary(subchart))
      .map(readChart)
      .flatMap((subchart) => aliasesOf(subchart.name).map((name) => ({ ...subchart, name }))),
  };
}

/** Whether `readChart` has a use for a file, given by its path in the chart or subchart that it belongs to. */
export function isChartFile(path: string): boolean {
  return isTemplate(path) || ["Chart.yaml", "requirements.yaml", "values.yaml", "values.schema.json"].includes(path);
}

function isTemplate(path: string): boolean {
  return path.startsWith("templates/") || path.startsWith("files/");
}

/** The chart and all its subcharts, each with the key under which its values stand. */
export function chartsIn(chart: Chart, scope: ValuesKey = []): { chart: Chart; scope: ValuesKey }[] {
  return [{ chart, scope }, ...chart.subcharts.flatMap((subchart) => chartsIn(subchart, [...scope, subchart.name]))];
}

/** Where a subchart's key stands among the top chart's values. */
export function inScope(scope: ValuesKey, key: ValuesKey): ValuesKey {
  return key[0] === "global" ? key : [...scope, ...key];
}

/** The chart's own values over those of its subcharts. All of them share one `global`, at the top. */
export function defaultsOf(chart: Chart): Mapping {
  const inherited = chart.subcharts.map((subchart) => {
    const values = defaultsOf(subchart);
    return { global: mappingAt(values, ["global"]) ?? {}, [subchart.name]: withoutKey(values, "global") };
  });
  return [...inherited, ownDefaultsOf(chart)].reduce(mergeValues);
}

export function ownDefaultsOf(chart: Chart): Mapping {
  return leniently(chart.valuesText);
}

function metadataOf(files: ChartFiles): Mapping {
  return leniently(files.get("Chart.yaml"));
}

function subchartFiles(files: ChartFiles): ChartFiles[] {
  const nested = [...files].flatMap(([path, text]) => {
    const [, folder, inside] = path.match(/^charts\/([^/]+)\/(.+)$/) ?? [];
    return folder && inside ? [{ folder, inside, text }] : [];
  });
  return [...groupBy(nested, ({ folder }) => folder).values()]
    .map((group) => new Map(group.map(({ inside, text }) => [inside, text])))
    .filter((subchart) => subchart.has("Chart.yaml"));
}

/** Helm has rendered this chart, so a file that we cannot read costs some candidates and nothing more. */
function leniently(text: string | undefined): Mapping {
  try {
    return readValues(text ?? "", "a file of the chart");
  } catch (error) {
    if (error instanceof Refusal) return {};
    throw error;
  }
}
