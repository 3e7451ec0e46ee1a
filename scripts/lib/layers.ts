import { posix } from "node:path";
import { parseSync } from "vite";
import core from "../../core/package.json";

/** The parts of `core/src`, from the top. Each may import only those after it. */
const LAYERS = [
  "index.ts",
  "export",
  "report",
  "share",
  "review",
  "helm-values.ts",
  "preview.ts",
  "helm",
  "run.ts",
  "run",
  "run",
  "checks",
  "rules",
  "server",
  "patch",
  "relations",
  "manifest",
  "kinds",
  "match",
  "yaml",
  "findings",
  "value",
  "limits.ts",
];

const ENGINE = "core/src/";

/** What each program may import of the project. */
const REACH = new Map([
  [ENGINE, [ENGINE]],
  ["core/cli/", ["core/cli/", ENGINE, "package.json"]],
  ["web/", ["web/", ENGINE, "package.json"]],
]);

export const CHECKED_FOLDERS = [...REACH.keys()];

/** What is wrong with one source file's imports. The path starts at the project's root. */
export function importFaults(path: string, text: string): string[] {
  if (path.startsWith(ENGINE) && layerOf(path) === -1)
    return [`${path}: its part of the engine is not listed in LAYERS`];
  return importsOf(path, text).flatMap((specifier) => {
    const fault = faultOf(path, specifier);
    return fault ? [`${path}: imports ${specifier}, ${fault}`] : [];
  });
}

function importsOf(path: string, text: string): string[] {
  const { staticImports, staticExports, dynamicImports } = parseSync(path, text).module;
  const statements = [...staticImports, ...staticExports.flatMap((statement) => statement.entries)];
  const calls = dynamicImports.map(({ moduleRequest }) => text.slice(moduleRequest.start + 1, moduleRequest.end - 1));
  return [...new Set([...statements.flatMap(({ moduleRequest }) => moduleRequest?.value ?? []), ...calls])];
}

function faultOf(path: string, specifier: string): string | undefined {
  const inEngine = path.startsWith(ENGINE);
  if (!/^[.#]/.test(specifier)) {
    return inEngine && !isEngineLibrary(specifier)
      ? "which is not among the libraries in core/package.json"
      : undefined;
  }
  const target = specifier.startsWith("#")
    ? specifier.replace("#core/", ENGINE)
    : posix.join(posix.dirname(path), specifier);
  const reach = [...REACH].find(([folder]) => path.startsWith(folder))?.[1] ?? [];
  if (!reach.some((allowed) => target.startsWith(allowed))) return `which is outside ${reach.join(", ")}`;
  return inEngine && layerOf(target) < layerOf(path) ? "which is in a higher layer" : undefined;
}

function layerOf(path: string): number {
  return LAYERS.indexOf(path.slice(ENGINE.length).split("/")[0] ?? "");
}

export function isEngineLibrary(specifier: string): boolean {
  const names = Object.keys({ ...core.dependencies, ...core.devDependencies }).map((name) =>
    name.replace("@types/", ""),
  );
  return names.some((name) => `${specifier}/`.startsWith(`${name}/`));
}
