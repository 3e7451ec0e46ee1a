import { define, type FunctionTable } from "../template/function.ts";

/** The shortest path that names the same file, as Go's `path.Clean` gives it. */
export function cleanPath(path: string): string {
  const isAbsolute = path.startsWith("/");
  const kept: string[] = [];
  for (const name of path.split("/")) {
    if (name === "" || name === ".") continue;
    if (name === ".." && kept.length > 0 && kept.at(-1) !== "..") kept.pop();
    else if (name !== ".." || !isAbsolute) kept.push(name);
  }
  return (isAbsolute ? "/" : "") + kept.join("/") || ".";
}

export const baseName = (path: string): string =>
  path === "" ? "." : (path.split("/").findLast((name) => name !== "") ?? "/");

const base = define(["string"], baseName);
const clean = define(["string"], cleanPath);
const dir = define(["string"], (path) => cleanPath(path.slice(0, path.lastIndexOf("/") + 1)));
const isAbs = define(["string"], (path) => path.startsWith("/"));
const ext = define(["string"], (path) => {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") ? path.slice(dot) : "";
});

/** The `os` functions answer as they do on Linux and macOS. */
export const PATH_FUNCTIONS: FunctionTable = {
  base,
  clean,
  dir,
  ext,
  isAbs,
  osBase: base,
  osClean: clean,
  osDir: dir,
  osExt: ext,
  osIsAbs: isAbs,
};
