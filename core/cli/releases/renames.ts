/** Where a file or folder of the work tree was at a revision. */

import { join } from "node:path";
import { folderOf, hasPath, isInside, nameOf, pathFrom } from "../../src/files/index.ts";
import { enumerate } from "../../src/findings/index.ts";
import type { LinkedFiles } from "../../src/kustomize/index.ts";
import { Refusal } from "../../src/limits.ts";
import { pathInside } from "../git-root.ts";
import { runGit } from "./git.ts";

/** By the old side's own links, or by a rename, which git finds by the content. Or else it is where the path leads now. */
export function earlierPath(root: string, ref: string | undefined, old: LinkedFiles, path: string): string {
  if (hasPath(old, path)) return old.realPath?.(path) ?? path;
  const args = ["diff-index", "-M", "--diff-filter=R", "--name-status", "-z", "--end-of-options"];
  const listing = ref && runGit(root, [...args, ref, "--"])?.toString();
  const changes = [...(listing ?? "").matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)];
  const renamed = changes.flatMap(([, from = "", to = ""]) => {
    const rest = to === path ? "" : `/${pathFrom(path, to)}`;
    return isInside(`${to}/`, path) && from.endsWith(rest) ? from.slice(0, from.length - rest.length) : [];
  });
  const [only, ...others] = new Set(renamed);
  return only && others.length === 0 ? only : (pathInside(root, join(root, path)) ?? path);
}

/** The archives and folders of the charts that are no part of another. */
export function chartsAmong(files: readonly string[]): string[] {
  const folders = files.filter((file) => nameOf(file) === "Chart.yaml").map(folderOf);
  const all = [...folders, ...files.filter((file) => file.endsWith(".tgz"))];
  return all.filter((chart) => !folders.some((folder) => folder !== chart && isInside(chart, folder)));
}

/** An input that may replace something is never called new, which would let a refused upgrade pass. */
export function requireNew(given: string, candidates: readonly string[]): void {
  if (candidates.length === 0) return;
  const advice = "To compare with one of those, name its manifests with --against.";
  throw new Refusal(`The revision has no ${given}, which may replace ${enumerate(candidates, 3)}. ${advice}`);
}
