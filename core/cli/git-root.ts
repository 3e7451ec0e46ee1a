import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";

/** The nearest folder at or above a path that has a `.git`. */
export function findGitRoot(path: string): string | undefined {
  for (let folder = realPath(resolve(path)); ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/** The git root above a file or folder. Outside git it is the current folder, or else the path's own. */
export function repositoryRootOf(path: string): string {
  const folder = existsSync(path) && statSync(path).isDirectory() ? path : dirname(path);
  return findGitRoot(path) ?? (pathInside(".", path) === undefined ? folder : ".");
}

/** A path from a root, with forward slashes and its links followed. Undefined if it lies outside. */
export function pathInside(root: string, path: string): string | undefined {
  const inside = relative(realPath(resolve(root)), realPath(resolve(path)));
  return inside.split(sep)[0] === ".." || isAbsolute(inside) ? undefined : inside.replaceAll(sep, "/");
}

/** The same with the links inside the root left as they are, since another revision's may lead elsewhere. */
export function pathAsWritten(root: string, path: string): string | undefined {
  const whole = resolve(path);
  const above = dirname(whole) === whole ? undefined : pathAsWritten(root, dirname(whole));
  return above === undefined ? pathInside(root, whole) : posix.join(above, basename(whole));
}

/** The path with its links followed, as far as it exists. */
export function realPath(path: string): string {
  return existsSync(path) || dirname(path) === path
    ? realpathSync(path)
    : join(realPath(dirname(path)), basename(path));
}
