import { code, shellQuote } from "../findings/words.ts";
import type { ChartFile } from "../helm/chart/chart.ts";
import { isIgnoredPath, readHelmignore } from "../helm/chart/helmignore.ts";
import { compareVersions, parseVersion, satisfies } from "../helm/functions/semver.ts";
import { Refusal } from "../limits.ts";
import { child, listAt, textAt, type Value } from "../value/value.ts";
import type { ChartReference, RemoteChart } from "./release.ts";
import { joinPath, nameOf, orRefusal, type Repository, readObjects, readText } from "./repository.ts";

/** A chart that is not open yet: an archive, or the files of a folder with its dependencies. */
export type ChartPackage = Uint8Array | readonly ChartFile[];

/** Where the charts come from that a repository only names. */
export interface ChartStore {
  /** Archives that are named `NAME-VERSION.tgz`. */
  readonly archives: Repository;
  /** Fetches a chart that no archive has, or else rejects with a `MissingChart`. */
  pull(chart: RemoteChart): Promise<Uint8Array>;
}

const MAX_NESTING = 10;

/** A remote chart is not to be had, and the user can mend that by downloading it. */
export class MissingChart extends Refusal {
  constructor(
    message: string,
    readonly chart: RemoteChart,
  ) {
    super(message);
  }
}

/** Rejects with a `Refusal` if the chart, or one of its dependencies, is not to be had. */
export async function readChart(
  repository: Repository,
  store: ChartStore,
  reference: ChartReference,
  depth = 0,
): Promise<ChartPackage> {
  if (!("path" in reference)) {
    const archive = findArchive(store.archives.list(""), reference);
    return (archive !== undefined && store.archives.read(archive)) || store.pull(reference);
  }
  const folder = reference.path;
  const archive = folder.endsWith(".tgz") && repository.read(folder);
  if (archive) return archive;
  if (!repository.read(joinPath(folder, "Chart.yaml"))) {
    const source = reference.repo ? ` The release takes it from ${reference.repo}, which is not fetched.` : "";
    throw new Refusal(`There is no chart at ${folder || "."}, from the repository's root.${source}`);
  }
  if (depth > MAX_NESTING) throw new Refusal(`The chart at ${folder} depends on itself.`);

  const isIgnored = readHelmignore(readText(repository, joinPath(folder, ".helmignore")) ?? "");
  const files = repository.list(folder).flatMap((file): ChartFile[] => {
    const path = file.slice(folder === "" ? 0 : folder.length + 1);
    const bytes = !isIgnoredPath(isIgnored, path) && repository.read(file);
    return bytes ? [{ path, bytes }] : [];
  });
  // Both Flux and Argo CD fetch the dependencies that `charts/` lacks, so repositories rarely commit them.
  for (const [name, dependency] of dependenciesOf(repository, folder)) {
    const isPresent = ({ path }: ChartFile): boolean =>
      path.startsWith(`charts/${name}/`) || (path.startsWith("charts/") && versionIn(path, name) !== undefined);
    if (files.some(isPresent)) continue;
    const found = await readChart(repository, store, dependency, depth + 1);
    if (found instanceof Uint8Array) files.push({ path: `charts/${name}-0.0.0.tgz`, bytes: found });
    else files.push(...found.map(({ path, bytes }) => ({ path: `charts/${name}/${path}`, bytes })));
  }
  return files;
}

/** By name. A lock file gives the exact versions. */
function dependenciesOf(repository: Repository, folder: string): Map<string, ChartReference> {
  const listedIn = (...names: string[]): Value[] =>
    names
      .map((name) => joinPath(folder, name))
      .filter((file) => repository.read(file))
      .flatMap((file) => listAt(readObjects(repository, file, true)[0]?.value, ["dependencies"]));
  const locked = listedIn("Chart.lock", "requirements.lock");
  const dependencies = new Map<string, ChartReference>();
  for (const declared of listedIn("Chart.yaml", "requirements.yaml")) {
    const name = textAt(declared, ["name"]);
    const dependency = locked.find((each) => child(each, "name") === name) ?? declared;
    const repo = textAt(dependency, ["repository"]);
    if (!name || !repo) continue;
    if (repo.startsWith("file://")) dependencies.set(name, { path: joinPath(folder, repo.slice("file://".length)) });
    else dependencies.set(name, { name, repo, version: String(child(dependency, "version") ?? "*") });
  }
  return dependencies;
}

function versionIn(path: string, chart: string): string | undefined {
  const name = nameOf(path);
  const version = name.startsWith(`${chart}-`) && name.endsWith(".tgz") && name.slice(chart.length + 1, -".tgz".length);
  return version && /^v?\d+\.\d+\.\d+([-+].*)?$/.test(version) ? version : undefined;
}

/** The newest that is in the range, as Helm, Flux and Argo CD choose from an index. A digest can only go by its tag. */
function findArchive(paths: readonly string[], { name, version, digest }: RemoteChart): string | undefined {
  if (digest && version === "*") return undefined;
  // A registry's tag cannot hold `+`, so it has `_`.
  const range = version.replace("_", "+");
  try {
    return paths
      .flatMap((path) => {
        const found = versionIn(path, nameOf(name));
        return found && satisfies(range, found) ? { path, version: parseVersion(found) } : [];
      })
      .sort((a, b) => compareVersions(b.version, a.version))[0]?.path;
  } catch {
    throw new Refusal(`The version ${code(version)} of its chart is neither a version nor a range.`);
  }
}

/** The same for all releases that use one chart, however each of them spells it. */
export function chartId({ archives }: ChartStore, reference: ChartReference): string {
  if ("path" in reference) return `path ${reference.path}`;
  const archive = orRefusal(() => findArchive(archives.list(""), reference));
  return typeof archive === "string" ? `archive ${archive}` : remoteId(reference);
}

export function remoteId({ repo, name, version, digest }: RemoteChart): string {
  return JSON.stringify([repo?.replace(/\/+$/, ""), name, digest ?? version]);
}

/** Such as "redis-20.1.0.tgz". */
export function archiveName({ name, version }: RemoteChart): string {
  const isExact = /^v?\d+\.\d+\.\d+\S*$/.test(version);
  return `${nameOf(name)}-${isExact ? version : "VERSION"}.tgz`;
}

/** What `helm pull` takes. Undefined if the repository does not say where the chart comes from. */
export function pullArguments(
  chart: RemoteChart,
): { reference: string; repo?: string; chartVersion?: string } | undefined {
  const { name, version, repo = "", digest } = chart;
  if (!/^(https?|oci):\/\/./.test(repo) || name.startsWith("-")) return undefined;
  const chartVersion = version === "*" || digest ? undefined : version;
  if (!repo.startsWith("oci://")) return { reference: name, repo, chartVersion };
  return { reference: `${repo.replace(/\/+$/, "")}/${name}${digest ? `@${digest}` : ""}`, chartVersion };
}

/** The command that downloads the archive that is missing. A chart that has only a digest matches no archive. */
export function pullCommand(chart: RemoteChart): string | undefined {
  const found = pullArguments(chart);
  if (!found || (chart.digest && chart.version === "*")) return undefined;
  const { reference, repo, chartVersion } = found;
  const flags = [...(repo ? ["--repo", repo] : []), ...(chartVersion ? ["--version", chartVersion] : [])];
  return ["helm", "pull", reference, ...flags].map(shellQuote).join(" ");
}
