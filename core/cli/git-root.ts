import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { realPath } from "./write-files.ts";

/** The nearest folder at or above a path that has a `.git`. */
export function findGitRoot(path: string): string | undefined {
  for (let folder = realPath(resolve(path)); ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/** A path from a root, with forward slashes and its links followed. Undefined if it lies outside. */
export function pathInside(root: string, path: string): string | undefined {
  const inside = relative(realPath(resolve(root)), realPath(resolve(path)));
  return inside.split(sep)[0] === ".." || isAbsolute(inside) ? undefined : inside.replaceAll(sep, "/");
}
