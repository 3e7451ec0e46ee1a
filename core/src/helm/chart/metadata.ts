import { orRefusal, Refusal } from "../../limits.ts";
import { decodeBytes } from "../../manifest/decode.ts";
import { child, isMapping, type Value } from "../../value/value.ts";
import { YamlError } from "../../yaml/error.ts";
import { readFirstDocument } from "../first-document.ts";
import { parseVersion, satisfies } from "../functions/semver.ts";
import type { ChartMetadata, Dependency } from "./chart.ts";
import { ChartError } from "./error.ts";
import { StructReader } from "./struct-reader.ts";

/** Helm makes each kind of white space a space, and drops what cannot be printed. */
const sanitized = (text: string): string =>
  /[^ -~]/.test(text) ? text.replace(/\p{White_Space}/gu, " ").replace(/\p{C}/gu, "") : text;

const LOCK_FILES = ["Chart.lock", "requirements.lock"];
export const METADATA_FILES: readonly string[] = ["Chart.yaml", "requirements.yaml", ...LOCK_FILES];

/** `folder` is for errors. */
export function readMetadata(files: ReadonlyMap<string, Uint8Array>, folder: string): ChartMetadata {
  const refuse = (reason: string): never => {
    throw new ChartError("invalid-chart", reason, { file: `${folder}Chart.yaml` });
  };
  const chart = readStruct(files, folder, "Chart.yaml") ?? refuse("the file is missing, so this is not a chart");
  const requirements = readStruct(files, folder, "requirements.yaml");
  // Helm fails on a lock file that it cannot read, such as one with a merge conflict.
  for (const lock of LOCK_FILES) readStruct(files, folder, lock);
  const withDependencies = requirements?.value("dependencies") ? requirements : chart;
  const line = (name: string): string => sanitized(chart.text(name));
  const metadata: ChartMetadata = {
    name: line("name"),
    home: line("home"),
    sources: chart.texts("sources").map(sanitized),
    version: chart.text("version"),
    description: line("description"),
    keywords: chart.texts("keywords").map(sanitized),
    maintainers: chart.structs("maintainers").map((maintainer) => ({
      name: sanitized(maintainer.text("name")),
      email: sanitized(maintainer.text("email")),
      url: sanitized(maintainer.text("url")),
    })),
    icon: line("icon"),
    apiVersion: chart.text("apiVersion") || "v1",
    condition: line("condition"),
    tags: line("tags"),
    appVersion: line("appVersion"),
    deprecated: chart.flag("deprecated"),
    annotations: chart.textMap("annotations"),
    kubeVersion: line("kubeVersion"),
    dependencies: withDependencies.structs("dependencies").map(readDependency),
    type: chart.text("type"),
  };
  const problem = problemOf(metadata);
  return problem === undefined ? metadata : refuse(problem);
}

/** The dependencies, each with the exact version of a lock file. None if the files cannot be read: opening the chart says why. */
export function lockedDependencies(files: ReadonlyMap<string, Uint8Array>): Dependency[] {
  const found = orRefusal(() => {
    const locked = LOCK_FILES.flatMap((lock) => readStruct(files, "", lock)?.structs("dependencies") ?? []).map(
      readDependency,
    );
    return readMetadata(files, "").dependencies.map((declared) => {
      const lock = locked.find(
        ({ name, version }) => name === declared.name && isInRange(version, declared.version || "*"),
      );
      const isLocked = lock && !/^(file:|$)/.test(declared.repository);
      return isLocked
        ? { ...declared, version: lock.version, repository: lock.repository || declared.repository }
        : declared;
    });
  });
  return found instanceof Refusal ? [] : found;
}

function readStruct(files: ReadonlyMap<string, Uint8Array>, folder: string, path: string): StructReader | undefined {
  const fail = (reason: string, line?: number): never => {
    throw new ChartError("invalid-chart", reason, { file: folder + path, line });
  };
  const bytes = files.get(path);
  try {
    return bytes && new StructReader(readFirstDocument(decodeBytes(bytes)).value, fail);
  } catch (error) {
    if (error instanceof YamlError) fail(error.message, error.line);
    throw error;
  }
}

function readDependency(dependency: StructReader): Dependency {
  return {
    name: sanitized(dependency.text("name")),
    version: sanitized(dependency.text("version")),
    repository: sanitized(dependency.text("repository")),
    condition: sanitized(dependency.text("condition")),
    tags: dependency.texts("tags").map(sanitized),
    enabled: dependency.flag("enabled"),
    importValues: dependency.list("import-values").flatMap(readImport),
    alias: dependency.text("alias"),
  };
}

function readImport(entry: Value): Dependency["importValues"] {
  if (typeof entry === "string") return [{ child: `exports.${entry}`, parent: "." }];
  const path = (key: string): string => String(child(entry, key) ?? "<nil>");
  return isMapping(entry) ? [{ child: path("child"), parent: path("parent") }] : [];
}

function problemOf({ name, version, type, dependencies }: ChartMetadata): string | undefined {
  if (name === "") return "name is required";
  if (name === "." || name === ".." || name.includes("/")) return `the name ${JSON.stringify(name)} is not allowed`;
  if (version === "") return "version is required";
  if (!isVersion(version)) return `the version ${JSON.stringify(version)} is not a semantic version`;
  if (!["", "application", "library"].includes(type)) return "type must be application or library";
  const names = new Set<string>();
  for (const dependency of dependencies) {
    const used = dependency.alias || dependency.name;
    if (!/^[\w-]*$/.test(dependency.alias))
      return `the alias ${JSON.stringify(used)} has characters that are not allowed`;
    if (names.has(used)) return `more than one dependency has the name or alias ${JSON.stringify(used)}`;
    names.add(used);
  }
  return undefined;
}

function isVersion(text: string): boolean {
  try {
    return Boolean(parseVersion(text));
  } catch {
    return false;
  }
}

/** False too where either cannot be read, as in Helm. */
export function isInRange(version: string, constraint: string): boolean {
  try {
    return satisfies(constraint, version);
  } catch {
    return false;
  }
}
