import { joinPath } from "../../files/paths.ts";
import { define, type FunctionTable } from "../template/function.ts";

/** The shortest path that names the same file, as Go's `path.Clean` gives it. */
export function cleanPath(path: string): string {
  const clean = joinPath(path);
  // Nothing lies above the root.
  return path.startsWith("/") ? `/${clean.replace(/^(?:\.\.(?:\/|$))+/, "")}` : clean || ".";
}

const base = define(["string"], (path) => (path === "" ? "." : (path.split("/").findLast(Boolean) ?? "/")));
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
