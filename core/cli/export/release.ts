import { createReadStream, existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { unpackTar } from "modern-tar/fs";
import { WRAPPER } from "../../src/export/kustomize.ts";
import type { Chart, Release } from "../../src/export/model.ts";
import { releaseIn } from "../../src/export/release.ts";
import { mergeValues, readValues } from "../../src/helm/values-tree.ts";
import { Refusal } from "../../src/limits.ts";
import type { Run } from "../../src/run.ts";
import type { Mapping } from "../../src/value/value.ts";
import { readTextFile } from "../files.ts";
import { DEFAULT_RELEASE } from "../helm/render.ts";
import type { InputOptions } from "../options.ts";
import { causeOf } from "../system-error.ts";

const UNPACKED = `${WRAPPER}/charts`;

/** What the options say of the release, and else what its manifests do. `folder` is where the export goes. */
export async function releaseOf(run: Run, options: InputOptions, folder: string): Promise<Release> {
  const detected = releaseIn(run);
  const { chart, release, kubeVersion, apiVersions } = options;
  if (chart === undefined) return { ...detected, name: release ?? detected.name };
  return {
    name: release ?? DEFAULT_RELEASE,
    namespace: options.namespace,
    chart: locate(chart, detected.chart, options, folder),
    values: await readOwnValues(options.values ?? []),
    kubeVersion,
    apiVersions,
  };
}

async function readOwnValues(paths: readonly string[]): Promise<Mapping> {
  let values: Mapping = {};
  for (const path of paths) {
    // The render has already emptied a pipe, and only helm fetches a URL.
    if (!isFile(path))
      throw new Refusal(`The export must hold the values of ${path}. Save them to a file, and name that.`);
    values = mergeValues(values, readValues((await readTextFile(path)).text, path));
  }
  return values;
}

function locate(reference: string, detected: Chart | undefined, options: InputOptions, folder: string): Chart {
  const name = detected?.name ?? basename(reference);
  const version = options.chartVersion ?? detected?.version;
  if (options.repo) return { name: reference, version, repo: options.repo };
  const [, registry, image, tag] = /^(oci:\/\/.+)\/([^/:@]+)(?::([^@]+))?/.exec(reference) ?? [];
  if (image) return { name: image, version: tag ?? version, repo: registry };
  if (!existsSync(reference)) return { name, version };
  if (isFile(reference)) return { name, version, folder: `${UNPACKED}/${name}` };

  const chart = realpathSync(reference);
  const above = relative(realPath(resolve(folder)), dirname(chart));
  return { name, version, folder: join(above, basename(chart)).replaceAll(sep, "/") };
}

/** kustomize follows links before it follows `..`, so relative paths must start from the real place. */
function realPath(path: string): string {
  return existsSync(path) || dirname(path) === path
    ? realpathSync(path)
    : join(realPath(dirname(path)), basename(path));
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** kustomize reads no chart archive, so the export gets an unpacked copy. */
export async function unpackIfArchive(reference: string, folder: string, chart: Chart | undefined): Promise<void> {
  if (!isFile(reference) || !chart?.folder) return;
  try {
    // Templates of the copy from an earlier export would be rendered too.
    const copy = join(folder, chart.folder);
    if (existsSync(join(copy, "Chart.yaml"))) rmSync(copy, { recursive: true });
    await pipeline(createReadStream(reference), createGunzip(), unpackTar(join(folder, UNPACKED)));
  } catch (error) {
    throw new Refusal(`Cannot unpack ${reference}: ${causeOf(error)}.`);
  }
}
