import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Chart, ChartFile } from "../../src/helm/chart/chart.ts";
import { ChartError } from "../../src/helm/chart/error.ts";
import { portableGunzip } from "../../src/helm/chart/gunzip.ts";
import { readHelmignore } from "../../src/helm/chart/helmignore.ts";
import { openChart } from "../../src/helm/chart/open.ts";
import { LIMITS } from "../../src/helm/template/limits.ts";
import { megabytes, Refusal } from "../../src/limits.ts";
import { decodeBytes } from "../../src/manifest/decode.ts";
import { readBytes } from "../files.ts";
import { walkFolder } from "../folders.ts";
import { findGitRoot, pathInside } from "../git-root.ts";
import { causeOf, errorCode } from "../system-error.ts";

const SUBCHART_PATH = /^charts\/[^/]+(?:\/charts\/[^/]+)*$/;

export interface LoadOptions {
  /** Follows links wherever they lead, as helm does. */
  readonly isTrusted?: boolean;
}

/** Opens a chart's folder or archive. Rejects with a `Refusal`, which is a `ChartError` if the chart is the cause. */
export async function loadChart(path: string, { isTrusted = false }: LoadOptions = {}): Promise<Chart> {
  const source = statSync(path).isDirectory() ? readFolder(path, isTrusted) : await readBytes(path, LIMITS.chartBytes);
  try {
    return await openChart(source, { gunzip });
  } catch (error) {
    const hasNoPlace = error instanceof ChartError && error.file === undefined;
    throw hasNoPlace ? new ChartError(error.code, error.reason, { file: path }) : error;
  }
}

/** Ten times as fast as the engine's own. */
function gunzip(archive: Uint8Array, maxOutputLength: number): Uint8Array | undefined {
  try {
    return gunzipSync(archive, { maxOutputLength, chunkSize: 2 ** 20 });
  } catch (error) {
    if (errorCode(error) === "ERR_BUFFER_TOO_LARGE") return undefined;
    // zlib refuses bytes after the end, which helm ignores.
    return portableGunzip(archive, maxOutputLength);
  }
}

/** What `.helmignore` leaves out is not read, and does not count against the limit. */
function readFolder(folder: string, isTrusted: boolean): ChartFile[] {
  if (!existsSync(join(folder, "Chart.yaml"))) throw new ChartError("invalid-chart", `${folder} has no Chart.yaml.`);
  try {
    const helmignore = join(folder, ".helmignore");
    const hasHelmignore = statSync(helmignore, { throwIfNoEntry: false })?.isFile();
    const isIgnored = readHelmignore(hasHelmignore ? decodeBytes(readFileSync(helmignore)) : "");
    const checkLink = isTrusted ? undefined : linkChecker(folder);
    const entries = walkFolder(folder, (_, { path, isFolder, isLink }) => {
      if (isIgnored(path, isFolder)) return true;
      if (isLink) checkLink?.(path);
      return false;
    });
    let size = 0;
    return entries.map(({ path, isFile }) => {
      if (!isFile)
        throw new ChartError("invalid-chart", "This is not a regular file, nor a link to one.", { file: path });
      size += statSync(join(folder, path)).size;
      if (size <= LIMITS.chartBytes) return { path, bytes: readFileSync(join(folder, path)) };
      throw new ChartError("limit", `The chart is larger than the limit of ${megabytes(LIMITS.chartBytes)}.`);
    });
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`Cannot read the chart ${folder}: ${causeOf(error)}.`);
  }
}

/** A link could put any file of the user's into a manifest. So it must stay in the chart's repository, or be a subchart. */
function linkChecker(folder: string): (path: string) => void {
  const bounds = [findGitRoot(folder) ?? folder];
  return (path) => {
    const link = join(folder, path);
    const isChart = path.endsWith(".tgz") || existsSync(join(link, "Chart.yaml"));
    if (isChart && SUBCHART_PATH.test(path)) bounds.push(link);
    const isInside = (bound: string): boolean => pathInside(bound, link)?.split("/").includes(".git") === false;
    if (bounds.some(isInside)) return;
    const reason = "This link leaves the chart. Put a copy in its place, or list it in .helmignore.";
    throw new ChartError("limit", reason, { file: path });
  };
}
