import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, join, resolve } from "node:path";

const EXTENSIONS = process.platform === "win32" ? [".exe", ".cmd", ""] : [""];

/**
 * The full path of a program, given as a path or as a name to look up on PATH.
 * @param {string | undefined} name
 * @returns {string | undefined}
 */
export function findProgram(name) {
  if (!name) return undefined;
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const paths = basename(name) === name ? folders.map((folder) => join(folder, name)) : [name];
  return paths.flatMap((path) => EXTENSIONS.map((extension) => resolve(path + extension))).find(isExecutable);
}

/**
 * @param {string} path
 * @returns {boolean}
 */
function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
