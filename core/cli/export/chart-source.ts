import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, relative, resolve, sep } from "node:path";
import type { ChartSource } from "../../src/export/index.ts";
import { type Chart, hasBuiltDependencies } from "../../src/helm/index.ts";
import { Refusal } from "../../src/limits.ts";
import { findGitRoot, pathInside, realPath } from "../git-root.ts";
import { isUrl } from "../helm/values-files.ts";
import type { InputOptions } from "../options.ts";

const REGISTRY_REFERENCE = /^(oci:\/\/.+)\/([^/:@]+)(?::([^@]+))?(?:@(.+))?$/;

/** A path as a GitOps tool needs it. Where the export's folder is in no git repository, the current folder counts as one. */
export function inRepositoryOf(folder: string, path: string): string | undefined {
  return pathInside(findGitRoot(folder) ?? ".", path);
}

/** Only helm fetches a values file by its URL, so an export could not hold it. */
export function requireLocalValues({ values = [] }: InputOptions): void {
  const url = values.find(isUrl);
  if (url) throw new Refusal(`The export must hold the values of ${url}. Save them to a file, and name that.`);
}

/** Where a deployer finds the chart that the options name. `folder` is where the export goes. */
export function chartSourceOf(opened: Chart, options: InputOptions, folder: string): ChartSource {
  const { metadata, files } = opened;
  const { name } = metadata;
  const { chart: reference = name, chartVersion: version = metadata.version } = options;
  if (options.repo) return { name: reference, version, repo: options.repo };
  const [, repo, image, tag, digest] = REGISTRY_REFERENCE.exec(reference) ?? [];
  // kustomize can neither pull a chart by its digest nor read an archive, so it gets a copy.
  if (image) return { name: image, version: tag ?? version, repo, ...(digest && { digest, files }) };
  if (!existsSync(reference)) return { name, version };
  if (statSync(reference).isFile()) return { name, version, files };

  // kustomize follows links before it follows `..`, so the path must lead from one real place to the other.
  const chart = realpathSync(reference);
  const path = relative(realPath(resolve(folder)), chart).replaceAll(sep, "/");
  const pathInRepository = inRepositoryOf(folder, chart);
  return {
    name,
    version,
    folder: path.split("/").at(-1) === basename(chart) ? path : `${path || "."}/../${basename(chart)}`,
    pathInRepository: pathInRepository === "" ? "." : pathInRepository,
    // kustomize puts the folder's name into a `--values` flag, which helm splits at commas.
    // Nor does it build dependencies.
    files: /[,"]/.test(basename(chart)) || hasBuiltDependencies(opened) ? files : undefined,
  };
}
