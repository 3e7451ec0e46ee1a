import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { joinPath } from "../../src/files/index.ts";
import {
  type Chart,
  ChartError,
  type ChartFile,
  checkChartSize,
  type FolderFiles,
  LIMITS,
  openChart,
  readChartFolder,
} from "../../src/helm/index.ts";
import { readBytes } from "../files.ts";
import { walkFolder } from "../folders.ts";
import { findGitRoot, pathInside, realPath } from "../git-root.ts";
import { cannot } from "../system-error.ts";
import { gunzip } from "./gunzip.ts";

const SUBCHART_PATH = /^charts\/[^/]+(?:\/charts\/[^/]+)*$/;

export interface LoadOptions {
  /** Follows links wherever they lead, as helm does. */
  readonly isTrusted?: boolean;
}

/** Opens a chart's folder or archive. Rejects with a `Refusal`, which is a `ChartError` if the chart is the cause. */
export async function loadChart(path: string, { isTrusted = false }: LoadOptions = {}): Promise<Chart> {
  const source = statSync(path).isDirectory()
    ? await readFolder(path, isTrusted)
    : await readBytes(path, LIMITS.chartBytes);
  try {
    return await openChart(source, { gunzip });
  } catch (error) {
    const hasNoPlace = error instanceof ChartError && error.file === undefined;
    throw hasNoPlace ? new ChartError(error.code, error.reason, { file: path }) : error;
  }
}

/** Outside git, `file://` dependencies may lie in the current folder, or else beside the chart. */
async function readFolder(given: string, isTrusted: boolean): Promise<ChartFile[]> {
  if (!existsSync(join(given, "Chart.yaml"))) throw new ChartError("invalid-chart", `${given} has no Chart.yaml.`);
  const folder = realPath(given);
  const root = findGitRoot(folder) ?? (pathInside(".", folder) ? "." : dirname(folder));
  return readChartFolder(chartFiles(root, isTrusted), pathInside(root, folder) ?? "").catch((error) => {
    throw cannot(`read the chart ${given}`, error);
  });
}

function chartFiles(root: string, isTrusted: boolean): FolderFiles {
  return {
    read(path) {
      const stats = statSync(join(root, path), { throwIfNoEntry: false });
      if (!stats?.isFile()) return undefined;
      checkChartSize(stats.size);
      return readFileSync(join(root, path));
    },
    list(path, isIgnored) {
      const folder = join(root, path);
      if (!isTrusted && pathInside(root, folder) === undefined)
        throw new ChartError("limit", `The dependency at ${realPath(folder)} lies outside ${realPath(root)}.`);
      const checkLink = isTrusted ? undefined : linkChecker(folder);
      const entries = walkFolder(folder, (_, entry) => {
        if (isIgnored?.(entry.path, entry.isFolder)) return true;
        if (entry.isLink) checkLink?.(entry.path);
        return false;
      });
      return entries.map(({ path: file, isFile }) => {
        if (isFile) return joinPath(path, file);
        throw new ChartError("invalid-chart", "This is not a regular file, nor a link to one.", { file });
      });
    },
  };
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
