/**
 * As much of `kustomize build` as decides what a release is. The order of its steps is that of `accumulateTarget` and
 * `configureBuiltinTransformers` in kubernetes-sigs/kustomize, api/internal/target.
 */

import { FileError, formatLocation, type Location } from "../../files/files.ts";
import { folderOf, isInside, joinPath } from "../../files/paths.ts";
import { code } from "../../findings/words.ts";
import { LIMITS, orRefusal, Refusal } from "../../limits.ts";
import { groupBy } from "../../value/maps.ts";
import { setAt } from "../../value/update.ts";
import { child, isMapping, type List, listAt, type Mapping, textAt, type Value } from "../../value/value.ts";
import { type FileObject, locationIn, readObjects } from "../repository.ts";
import { notModelled, requireKnown } from "./fields.ts";
import { withGenerators } from "./generators.ts";
import { KUSTOMIZATION } from "./known-fields.ts";
import { patchResources } from "./kustomize-patches.ts";
import { kustomizationIn } from "./manifest-files.ts";
import type { Additions, BuildLog } from "./model.ts";
import { asUnchecked, deploysOthers, metadataOf, type Resource, resourceOf, throughKustomize } from "./resource.ts";
import { markUnmodelled } from "./unmodelled-steps.ts";

const REMOTE = /^([a-z][\w+.-]*:\/\/|git@|github\.com[/:])/i;

/** It is no `Refusal`, so that the kustomizations on the way out try nothing more. */
class EndlessBuild extends Error {}

/** Never throws for an error in the repository: that goes into the log. */
export function buildKustomization(log: BuildLog, file: string, added?: Additions): Resource[] {
  return finishBuild(log, file, () => accumulate(log, file, [], [], added));
}

/** For a folder that has no kustomization, and gets one from Flux. */
export function customize(log: BuildLog, resources: readonly Resource[], added: Additions): Resource[] {
  const generated = { ...added.owner, value: {} };
  return finishBuild(log, added.owner.file, () =>
    runSteps(log, generated, added.folder, resources.map(throughKustomize), [], added),
  );
}

function finishBuild(log: BuildLog, file: string, build: () => Resource[]): Resource[] {
  try {
    return build().filter(
      ({ value }) =>
        (textAt(value, ["metadata", "annotations", "config.kubernetes.io/local-config"]) ?? "false") === "false",
    );
  } catch (error) {
    if (!(error instanceof EndlessBuild)) throw error;
    log.skipped.push(new FileError(error.message, { file, line: 1 }));
    return [];
  }
}

/** A Component is given what came before it. */
function accumulate(
  log: BuildLog,
  file: string,
  given: readonly Resource[],
  ancestors: readonly string[],
  added?: Additions,
): Resource[] {
  log.used.add(file);
  const chain = [...ancestors, file];
  if (ancestors.includes(file))
    throw new EndlessBuild(`Kustomizations form a cycle: ${chain.slice(chain.indexOf(file)).join(" includes ")}.`);
  if (chain.length > LIMITS.folderDepth)
    throw new EndlessBuild(`${file} is included deeper than the limit of ${LIMITS.folderDepth} levels.`);
  if (++log.builds > LIMITS.kustomizations)
    throw new EndlessBuild(
      `${chain[0]} leads past the limit of ${LIMITS.kustomizations.toLocaleString("en")} kustomizations.`,
    );
  const [kustomization] = attempt(log, { file, line: 1 }, () => readObjects(log.repository, file, true));
  if (!kustomization) return [...given];

  const folder = folderOf(file);
  const listed = ["resources", "bases"].flatMap((field) =>
    listAt(kustomization.value, [field]).flatMap((item, index) =>
      attempt(log, locationIn(kustomization, [field, index]), () => include(log, folder, item, [], chain)),
    ),
  );
  const own = resourceOf(kustomization);
  for (const field of ["helmCharts", "generators"])
    if (listAt(own.value, [field]).length > 0)
      log.skipped.push(notModelled(own, [field], "makes objects that kubestamp does not build"));
  const resources = runSteps(
    log,
    kustomization,
    folder,
    withGenerators(kustomization, [...given, ...listed], log.used),
    chain,
    added,
  );
  const unknown = orRefusal(() => requireKnown(own, [], KUSTOMIZATION));
  return markUnchecked(log, resources, unknown || undefined).map((resource) => ({
    ...resource,
    builtBy: [...resource.builtBy, file],
  }));
}

function include(
  log: BuildLog,
  folder: string,
  item: Value,
  into: readonly Resource[],
  chain: readonly string[],
): Resource[] {
  if (typeof item !== "string" || REMOTE.test(item))
    throw new Refusal(`${code(String(item))} is not in the repository.`);
  const path = joinPath(folder, item);
  const inner = kustomizationIn(log.repository, path);
  if (inner) return accumulate(log, inner, into, chain);
  log.used.add(path);
  return [...into, ...readObjects(log.repository, path).map((object) => throughKustomize(resourceOf(object)))];
}

/** The steps after the resources are gathered. What is added runs after the file's own list, or replaces its setting. */
function runSteps(
  log: BuildLog,
  kustomization: FileObject,
  folder: string,
  gathered: Resource[],
  chain: readonly string[],
  added: Additions | undefined,
): Resource[] {
  const own = kustomization.value;
  const layers = [{ owner: kustomization, settings: own }, ...(added ? [added] : [])];
  let resources = requireDistinct(log, gathered);
  for (const { owner, settings } of layers) {
    for (const [index, item] of listAt(settings, ["components"]).entries()) {
      if (settings.ignoreMissingComponents && !kustomizationIn(log.repository, joinPath(folder, String(item))))
        continue;
      const result = orRefusal(() => include(log, folder, item, resources, chain));
      if (result instanceof Refusal) {
        // Nobody can tell what it would have done to the others.
        const location = locationIn(owner, ["components", index]);
        resources = markUnchecked(
          log,
          resources,
          new FileError(`A component cannot be used: ${result.message}`, location),
        );
      } else resources = result;
    }
  }

  const patch = (owner: FileObject, items: List): void => {
    resources = patchResources(log, folder, owner, items, resources);
  };
  patch(kustomization, [...listAt(own, ["patchesStrategicMerge"]), ...listAt(own, ["patches"])]);
  if (chain.length > 0 && own.kind !== "Component")
    resources = resources.map((each) => withOverlay(kustomization, each));
  if (added) patch(added.owner, listAt(added.settings, ["patches"]));
  const settings = layers.map((layer) => layer.settings);
  resources = requireDistinct(
    log,
    resources.map((resource) => transform(resource, settings)),
  );
  patch(kustomization, listAt(own, ["patchesJson6902"]));

  return markUnmodelled(log, kustomization, folder, layers, resources);
}

/** kustomize fails the whole build if two resources have one id. One that is not checked may have another name. */
function requireDistinct(log: BuildLog, resources: Resource[]): Resource[] {
  const idOf = (resource: Resource): string => {
    const { name, namespace = "default" } = metadataOf(resource);
    return `${resource.value.apiVersion} ${resource.value.kind} ${namespace} ${name}`;
  };
  const certain = resources.filter(({ unchecked }) => !unchecked);
  const [first, second] = [...groupBy(certain, idOf).values()].find((same) => same.length > 1) ?? [];
  if (!first || !second) return resources;
  const places = [first, second].map(({ base }) => formatLocation(locationIn(base))).join(" and from ");
  const message = `kustomize fails, because it gets the ${first.value.kind} ${code(metadataOf(first).name)} twice: from ${places}.`;
  return markUnchecked(log, resources, new FileError(message, locationIn(second.base)));
}

function withOverlay(kustomization: FileObject, resource: Resource): Resource {
  const takenFrom = resource.overlay?.kustomization ?? resource.base;
  const isOverlay =
    !isInside(takenFrom.file, folderOf(kustomization.file)) ||
    resource.patches.some(({ patch, isShared }) => patch.kustomization === kustomization && !isShared);
  return isOverlay ? { ...resource, overlay: { kustomization, value: resource.value } } : resource;
}

export function attempt<T>(log: BuildLog, location: Location, compute: () => readonly T[]): readonly T[] {
  const result = orRefusal(compute);
  if (!(result instanceof Refusal)) return result;
  const ownLocation = result instanceof FileError ? result.location : undefined;
  log.skipped.push(new FileError(result.message, ownLocation ?? location));
  return [];
}

/** Marks the resources that a problem concerns. If no release is among them to report it, the log does. */
export function markUnchecked(
  log: BuildLog,
  resources: readonly Resource[],
  problem: FileError | undefined,
): Resource[] {
  if (problem && !resources.some(deploysOthers)) log.skipped.push(problem);
  return resources.map((resource) => asUnchecked(resource, problem?.message));
}

function transform(resource: Resource, layers: readonly Mapping[]): Resource {
  const [namespace, prefix = "", suffix = ""] = ["namespace", "namePrefix", "nameSuffix"].map((field) =>
    layers.map((settings) => textAt(settings, [field])).findLast(Boolean),
  );
  let { value } = resource;
  if (namespace) value = setAt(value, ["metadata", "namespace"], namespace);
  if (prefix || suffix) value = setAt(value, ["metadata", "name"], prefix + metadataOf(resource).name + suffix);
  const formerly = value === resource.value ? resource.formerly : [...resource.formerly, resource.value];
  for (const settings of layers) {
    const labels = [...listAt(settings, ["labels"]).map((item) => child(item, "pairs")), settings.commonLabels];
    for (const [field, maps] of Object.entries({ labels, annotations: [settings.commonAnnotations] }))
      for (const [key, text] of maps.filter(isMapping).flatMap(Object.entries))
        value = setAt(value, ["metadata", field, key], text);
  }
  return { ...resource, value, formerly };
}
