import type { TemplateFile } from "../template/template-file.ts";
import type { GoMap } from "../template/value.ts";

export interface ChartFile {
  /** With `/`, from the chart's folder. */
  readonly path: string;
  readonly bytes: Uint8Array;
}

export interface Dependency {
  readonly name: string;
  readonly version: string;
  readonly repository: string;
  readonly condition: string;
  readonly tags: readonly string[];
  readonly enabled: boolean;
  readonly importValues: readonly { readonly child: string; readonly parent: string }[];
  readonly alias: string;
}

/** Chart.yaml, with the dependencies of requirements.yaml. What it leaves out is empty. */
export interface ChartMetadata {
  readonly name: string;
  readonly home: string;
  readonly sources: readonly string[];
  readonly version: string;
  readonly description: string;
  readonly keywords: readonly string[];
  readonly maintainers: readonly { readonly name: string; readonly email: string; readonly url: string }[];
  readonly icon: string;
  readonly apiVersion: string;
  readonly condition: string;
  readonly tags: string;
  readonly appVersion: string;
  readonly deprecated: boolean;
  readonly annotations: ReadonlyMap<string, string> | undefined;
  readonly kubeVersion: string;
  readonly dependencies: readonly Dependency[];
  readonly type: string;
}

/** An open chart. It never changes, and keeps its parsed templates from one render to the next. */
export interface Chart {
  readonly metadata: ChartMetadata;
  /** Every file that Helm loads, by its path, with those under `charts/`. The bytes are as given, with any byte order mark. */
  readonly files: ReadonlyMap<string, Uint8Array>;
  /** The files under `templates/`, by their path. */
  readonly templates: ReadonlyMap<string, TemplateFile>;
  /** The chart's own values.yaml. Do not change it. */
  readonly values: GoMap;
  /** All that `charts/` holds, enabled or not, under their own names. */
  readonly subcharts: readonly Subchart[];
  /** The renderer's own: the random values, keys and times that it has given out, so that each render gets the same. */
  readonly generated: Map<string, unknown>;
}

export interface Subchart extends Chart {
  /** Its folder or archive in the parent, such as `charts/redis` or `charts/redis-20.1.0.tgz`. */
  readonly path: string;
  /** Whether its files are none that the user could edit in `charts/`. */
  readonly isPacked: boolean;
}

/** Ends the name of a folder in `charts/` that stands for the archive that `helm dependency build` would make. */
export const BUILT_DEPENDENCY = ".dependency";

export function hasBuiltDependencies({ subcharts }: Chart): boolean {
  return subcharts.some(({ path }) => path.endsWith(BUILT_DEPENDENCY));
}

/** Helm drops a UTF-8 byte order mark from every file of a chart, and otherwise keeps its bytes. */
export function contentOf(bytes: Uint8Array): Uint8Array {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
}

/** The dependencies that `charts/` lacks. As in Helm, only the top chart's count. */
export function missingDependencies(chart: Chart): Dependency[] {
  const names = new Set(chart.subcharts.map((subchart) => subchart.metadata.name));
  return chart.metadata.dependencies.filter((dependency) => !names.has(dependency.name));
}

export interface FoundChartFile {
  /** The chart or subchart that the file belongs to, and the file's path in that. */
  readonly owner: Chart;
  readonly path: string;
  readonly bytes: Uint8Array;
  /** Its path among the top chart's `files`. A file in a packed subchart has none. */
  readonly pathInTopChart: string | undefined;
}

/** The file behind a `# Source:` name, in which subcharts go by their aliases. */
export function chartFileAt(chart: Chart, source: string): FoundChartFile | undefined {
  return findFile(chart, source.slice(source.indexOf("/") + 1), "");
}

function findFile(owner: Chart, path: string, folder: string | undefined): FoundChartFile | undefined {
  const [, alias, inside] = path.match(/^charts\/([^/]+)\/(.+)$/s) ?? [];
  if (inside === undefined) {
    const bytes = owner.files.get(path);
    return bytes && { owner, path, bytes, pathInTopChart: folder === undefined ? undefined : folder + path };
  }
  const name = owner.metadata.dependencies.find((dependency) => dependency.alias === alias)?.name ?? alias;
  const subchart = owner.subcharts.find(({ metadata }) => metadata.name === name);
  if (!subchart) return undefined;
  return findFile(
    subchart,
    inside,
    folder === undefined || subchart.isPacked ? undefined : `${folder}${subchart.path}/`,
  );
}
