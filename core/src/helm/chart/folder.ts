/** The one reader of a chart's folder, for the command, the page and a repository's releases. */
import type { Files } from "../../files/files.ts";
import { joinPath, pathFrom } from "../../files/paths.ts";
import { megabytes, orRefusal, Refusal } from "../../limits.ts";
import { decodeBytes } from "../../manifest/decode.ts";
import { LIMITS } from "../template/limits.ts";
import { BUILT_DEPENDENCY, type ChartFile, type Dependency } from "./chart.ts";
import { ChartError } from "./error.ts";
import { readHelmignore } from "./helmignore.ts";
import { isInRange, lockedDependencies, METADATA_FILES, readMetadata } from "./metadata.ts";

/** A browser reads a file only asynchronously. */
export interface FolderFiles extends Pick<Files, "list"> {
  read(path: string): Uint8Array | undefined | Promise<Uint8Array | undefined>;
}

/** Gives the archive of a dependency that is in no folder. `path` is where a `file://` one was looked for. */
export type FetchDependency = (dependency: Dependency, path: string | undefined) => Promise<Uint8Array | undefined>;

/**
 * The files that Helm loads, with the dependencies that `charts/` lacks, as `helm dependency build` would add them.
 * What `.helmignore` names is often private, and is never read. Rejects with a `Refusal`.
 */
export async function readChartFolder(
  files: FolderFiles,
  folder: string,
  fetch?: FetchDependency,
  parents: readonly string[] = [],
): Promise<ChartFile[]> {
  if (parents.includes(folder) || parents.length > LIMITS.subchartDepth)
    throw new ChartError("invalid-chart", `The chart at ${folder || "."} depends on itself.`);
  const helmignore = await files.read(joinPath(folder, ".helmignore"));
  const found: ChartFile[] = [];
  let size = 0;
  const add = (path: string, bytes: Uint8Array | undefined): void => {
    size += bytes?.length ?? 0;
    checkChartSize(size);
    if (bytes) found.push({ path, bytes });
  };
  for (const file of files.list(folder, readHelmignore(helmignore ? decodeBytes(helmignore) : ""))) {
    add(pathFrom(folder, file), await files.read(file));
  }

  const present = subchartNames(found);
  const added = new Set<string>();
  for (const dependency of lockedDependencies(await readMetadataFiles(files, folder))) {
    const { name, version, repository } = dependency;
    if (!repository || present.has(name)) continue;
    const path = localPathOf(dependency, folder);
    const local = path === undefined ? undefined : await readMetadataFiles(files, path);
    const given = local?.has("Chart.yaml") ? readMetadata(local, `${path}/`).version : undefined;
    if (given && version && !isInRange(given, version)) {
      const reason = `It depends on ${name} ${version}, and ${repository} holds version ${given}.`;
      throw new ChartError("invalid-chart", reason, { file: joinPath(parents.length > 0 ? folder : "", "Chart.yaml") });
    }
    // A chart may depend on one chart under several aliases, or on two versions of one.
    const id = `${name} ${path ?? `${repository} ${version}`}`;
    if (added.has(id)) continue;
    const place = `charts/${name.replace(/\W+/g, "-")}-${added.add(id).size}`;
    if (path === undefined || !given) add(`${place}.tgz`, await fetch?.(dependency, path));
    else {
      for (const file of await readChartFolder(files, path, fetch, [...parents, folder]))
        add(`${place}${BUILT_DEPENDENCY}/${file.path}`, file.bytes);
    }
  }
  return found;
}

export function checkChartSize(bytes: number): void {
  if (bytes > LIMITS.chartBytes)
    throw new ChartError("limit", `The chart is larger than the limit of ${megabytes(LIMITS.chartBytes)}.`);
}

/** The folder or archive that a `file://` dependency names. */
export function localPathOf({ repository }: Dependency, folder: string): string | undefined {
  return repository.startsWith("file://") ? joinPath(folder, repository.slice("file://".length)) : undefined;
}

async function readMetadataFiles(files: FolderFiles, folder: string): Promise<Map<string, Uint8Array>> {
  const found = new Map<string, Uint8Array>();
  for (const name of METADATA_FILES) {
    const bytes = await files.read(joinPath(folder, name));
    if (bytes) found.set(name, bytes);
  }
  return found;
}

/** An archive goes by its file's name here, since unpacking it is most of the work of opening a chart. */
function subchartNames(files: readonly ChartFile[]): Set<string> {
  return new Set(
    files.flatMap(({ path, bytes }) => {
      if (!/^charts\/[^/]+\/Chart\.yaml$/.test(path))
        return /^charts\/([^/]+?)(-v?\d+\.\d+[^/]*)?\.tgz$/.exec(path)?.[1] ?? [];
      const metadata = orRefusal(() => readMetadata(new Map([["Chart.yaml", bytes]]), ""));
      return metadata instanceof Refusal ? [] : metadata.name;
    }),
  );
}
