/** How Argo CD reads a source: `mergeSourceParameters`, `GetAppSourceType` and `findManifests` in its reposerver/repository. */

import type { ChartReference } from "../../apps/model.ts";
import { readText } from "../../files/files.ts";
import { folderOf, joinPath, pathFrom } from "../../files/paths.ts";
import { code, enumerate } from "../../findings/words.ts";
import { filesGlob } from "../../helm/chart/glob.ts";
import { mergeValues } from "../../helm/values-file.ts";
import { orRefusal, Refusal } from "../../limits.ts";
import { memoize } from "../../value/memoize.ts";
import type { Path } from "../../value/path.ts";
import { child, isMapping, listAt, type Mapping, mappingAt, textAt, valueAt } from "../../value/value.ts";
import { type Repository, readObjects } from "../repository.ts";
import { assumedOfBranch, isPinned, OTHER_REVISION, requireThisRepository } from "./checkout.ts";
import { notModelled, requireKnown } from "./fields.ts";
import { APPLICATION, APPLICATION_SOURCE } from "./known-fields.ts";
import { entryPoints, filesWith, isKustomization, kustomizationIn, peekText } from "./manifest-files.ts";
import type { Deployed } from "./model.ts";
import { isApplication, metadataOf, type Resource, resourceOf } from "./resource.ts";
import { substituted } from "./variables.ts";

const TOOLS = ["helm", "kustomize", "directory", "plugin"];

export type ApplicationSource =
  { readonly chart: ChartReference; readonly helm: Mapping } | { readonly deployed: Deployed };

/** Without those that only lend their files to the others. `sources` wins over `source`. */
export function sourcePaths(resource: Resource): Path[] {
  if (!isApplication(resource)) return [];
  const several = listAt(resource.value, ["spec", "sources"]).map((_, index) => ["spec", "sources", index]);
  return (several.length > 0 ? several : [["spec", "source"]]).filter((path) => {
    const source = mappingAt(resource.value, path);
    return !source?.ref || source.path || source.chart;
  });
}

/** The folders of manifests that it deploys. A source that cannot be read is reported as a release. */
export function deployedByArgo(repository: Repository, application: Resource): Deployed[] {
  return sourcePaths(application).flatMap((path) => {
    const source = orRefusal(() => readSource(repository, application, path));
    return "deployed" in source ? source.deployed : [];
  });
}

/** Throws a `Refusal` for what the repository alone cannot tell. */
export function readSource(repository: Repository, given: Resource, path: Path): ApplicationSource {
  const filled = orRefusal(() => substituted(given));
  const application = filled instanceof Refusal ? given : filled;
  const own = mappingAt(application.value, path) ?? {};
  const remote = remoteChart(own);
  const folder = joinPath(textAt(own, ["path"]) ?? "");
  const overrides = remote ? [] : overridesIn(repository, folder, metadataOf(application).name);
  const problem = orRefusal(() => {
    if (filled instanceof Refusal) throw filled;
    requireKnown(application, ["spec"], APPLICATION);
    requireKnown(application, path, APPLICATION_SOURCE);
    for (const override of overrides) requireKnown(override, [], APPLICATION_SOURCE);
    if (!remote) requireCheckedOut(application, path);
  });
  if (!remote && own.path === undefined) throw problem ?? new Refusal("It names no chart and no path.");
  if (!remote) requireThisRepository(repository, textAt(own, ["repoURL"]), `Its source ${code(folder || ".")}`);

  const source = overrides.reduce((merged, { value }) => mergeValues(merged, value), own);
  const [stated, ...others] = TOOLS.filter((tool) => isMapping(source[tool]));
  if (others.length > 0)
    throw new Refusal(`Its source has ${enumerate([stated ?? "", ...others].map(code))}, of which Argo CD allows one.`);
  if (stated === "plugin") {
    const override = overrides.findLast(({ value }) => value.plugin);
    throw notModelled(
      override ?? application,
      [...(override ? [] : path), "plugin"],
      "makes its objects, and kubestamp runs no plugin",
    );
  }
  const plugin = !stated && discoveringPlugin(repository);
  if (plugin) throw new Refusal(`Its source names no tool, so the plugin in ${plugin} may be what makes its objects.`);
  const kustomization = remote ? undefined : kustomizationIn(repository, folder);
  const isChart = remote || repository.read(joinPath(folder, "Chart.yaml"));
  const tool = stated ?? (kustomization ? "kustomize" : isChart ? "helm" : "directory");

  if (tool === "helm") {
    if (problem) throw problem;
    return { chart: remote ?? { path: folder }, helm: mappingAt(source, ["helm"]) ?? {} };
  }
  if (remote) throw notModelled(application, [...path, tool]);
  if (repository.list(folder).length === 0) throw new Refusal(`Its source ${code(folder)} is not in the repository.`);
  const common = { folder, unchecked: problem?.message, assumptions: assumedOfBranch(repository, own.targetRevision) };
  if (tool === "directory") return { deployed: { ...common, ...directoryFiles(repository, folder, source) } };
  if (!kustomization) throw new Refusal(`Its source ${code(folder)} has no kustomization.`);
  return {
    deployed: { ...common, files: [kustomization], leftOut: [], settings: mappingAt(source, ["kustomize"]) ?? {} },
  };
}

export function requireCheckedOut(application: Resource, source: Path): void {
  const path = [...source, "targetRevision"];
  if (isPinned(String(valueAt(application.value, path) ?? ""))) throw notModelled(application, path, OTHER_REVISION);
}

/** A registry of charts is named without its scheme, and a single OCI artifact with it. */
function remoteChart(source: Mapping): ChartReference | undefined {
  const [name, url = "", folder = ""] = ["chart", "repoURL", "path"].map((field) => textAt(source, [field]));
  const version = String(source.targetRevision || "*");
  if (name) return { name, version, repo: url.includes("://") ? url : `oci://${url}` };
  if (!url.startsWith("oci://")) return undefined;
  if (joinPath(folder))
    throw new Refusal(`Its source is the folder ${code(folder)} of an OCI artifact, which is not fetched.`);
  const pin = version.startsWith("sha256:") ? { version: "*", digest: version } : { version };
  return { name: url.slice(url.lastIndexOf("/") + 1), repo: url.slice(0, url.lastIndexOf("/")), ...pin };
}

/** Argo CD Image Updater keeps its parameters in these files. */
function overridesIn(repository: Repository, folder: string, name: string): Resource[] {
  const overrides = ["", `-${name}`]
    .map((suffix) => joinPath(folder, `.argocd-source${suffix}.yaml`))
    .flatMap((file) => (repository.read(file) ? readObjects(repository, file, true) : []))
    .map((object) => resourceOf(object));
  for (const override of overrides) {
    const field = ["values", "valuesObject", "releaseName", "namespace"].find((key) =>
      valueAt(override.value, ["helm", key]),
    );
    if (field) throw notModelled(override, ["helm", field]);
  }
  return overrides;
}

/** The file of a plugin that claims folders by its own rule. */
const discoveringPlugin = memoize((repository: Repository): string | undefined =>
  filesWith(repository, "ConfigManagementPlugin").find((file) =>
    /^\s*discover:/m.test(readText(repository, file) ?? ""),
  ),
);

function directoryFiles(repository: Repository, folder: string, source: Mapping): Pick<Deployed, "files" | "leftOut"> {
  const directory = child(source, "directory");
  // In these patterns a star crosses slashes.
  const [included, excluded] = ["include", "exclude"].map((field) => {
    const pattern = textAt(directory, [field]);
    return pattern ? filesGlob(pattern.replace(/\*+/g, "**")) : undefined;
  });
  const all = [
    // Unlike Flux, Argo CD leaves out no CI files.
    ...entryPoints(repository, folder, "").filter((file) => !isKustomization(file)),
    ...repository.list(folder).filter((file) => file.endsWith(".jsonnet")),
  ].filter((file) => child(directory, "recurse") === true || folderOf(file) === folder);
  const isLeftOut = (file: string): boolean => {
    const path = pathFrom(folder, file);
    if (excluded?.(path) || included?.(path) === false) return true;
    return orRefusal(() => peekText(repository, file).includes("+argocd:skip-file-rendering")) === true;
  };
  const leftOut = all.filter(isLeftOut);
  return { files: all.filter((file) => !leftOut.includes(file)), leftOut };
}
