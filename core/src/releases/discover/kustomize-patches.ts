import { applyPatch, describeMiss, parsePatches, selects } from "../../apps/patches.ts";
import { formatLocation, readText } from "../../files/files.ts";
import { joinPath } from "../../files/paths.ts";
import { orRefusal, Refusal } from "../../limits.ts";
import type { Path } from "../../value/path.ts";
import { removeAt } from "../../value/update.ts";
import { isMapping, type List, type Mapping, mappingAt, textAt, type Value } from "../../value/value.ts";
import { locate } from "../../yaml/document.ts";
import { asKustomizeReads } from "../../yaml/kustomize-typing.ts";
import { type FileObject, locationIn, readObjects } from "../repository.ts";
import type { BuildLog } from "./model.ts";
import { asUnchecked, type ListedPatch, type Resource, resourceOf, throughKustomize } from "./resource.ts";

/** Applies one list of patches. `kustomization` may be the Flux Kustomization or the Application that adds them. */
export function patchResources(
  log: BuildLog,
  folder: string,
  kustomization: FileObject,
  items: List,
  resources: readonly Resource[],
): Resource[] {
  let current = [...resources];
  for (const item of items) {
    const failure = orRefusal(() => {
      for (const patch of readPatches(log, folder, kustomization, item)) current = applyToAll(log, patch, current);
    });
    // It fails the whole build.
    const unchecked = failure ? `A patch in ${placeOf(kustomization)} cannot be used: ${failure.message}` : undefined;
    current = current.map((resource) => asUnchecked(resource, unchecked));
  }
  return current;
}

function placeOf(kustomization: FileObject): string {
  return formatLocation(locationIn(kustomization, kustomization.value.spec ? ["spec", "patches"] : ["patches"]));
}

function readPatches(log: BuildLog, folder: string, kustomization: FileObject, item: Value): ListedPatch[] {
  const target = mappingAt(item, ["target"]);
  const isPath = typeof item === "string" && !item.includes("\n");
  const path = isPath ? item : textAt(item, ["path"]);
  if (path === undefined) {
    const inlineEntry = isMapping(item) ? item : undefined;
    const text = typeof item === "string" ? item : (textAt(item, ["patch"]) ?? "");
    return parsePatches(text, target).map((patch) => ({ ...patch, kustomization, inlineEntry }));
  }
  const file = joinPath(folder, path);
  log.used.add(file);
  const merges = readObjects(log.repository, file, true).map((source) => ({
    body: throughKustomize(resourceOf(source)).value,
    target,
    source,
  }));
  const patches = merges.length > 0 ? merges : parsePatches(readText(log.repository, file) ?? "", target);
  return patches.map((patch) => ({ ...patch, kustomization }));
}

function applyToAll(log: BuildLog, patch: ListedPatch, resources: readonly Resource[]): Resource[] {
  const selected = new Set(resources.filter(({ value, formerly }) => selects(patch, value, formerly)));
  // Its object may be in what could not be followed.
  if (!patch.target && selected.size === 0 && log.skipped.length === 0) throw new Refusal(describeMiss(patch));
  return resources.flatMap((resource) => {
    if (!selected.has(resource)) return resource;
    const isFirstMerge = isMapping(patch.body) && resource.patches.length === 0;
    const after = orRefusal(() => applyPatch(patch, isFirstMerge ? withoutBareNulls(resource) : resource.value));
    if (after instanceof Refusal)
      return asUnchecked(resource, `A patch in ${placeOf(patch.kustomization)} cannot be applied: ${after.message}`);
    if (!after) return [];
    const applied = { patch, before: resource.value, after, isShared: selected.size > 1 };
    return { ...resource, value: after, patches: [...resource.patches, applied] };
  });
}

/** A merge drops each null that is written as nothing, except in lists. An earlier JSON patch has spelt them out. */
function withoutBareNulls({ value, base: { document, root } }: Resource): Mapping {
  const find = (inner: Value, path: Path): Path[] => {
    if (isMapping(inner)) return Object.entries(inner).flatMap(([key, item]) => find(item, [...path, key]));
    if (inner !== null) return [];
    const { node } = locate(asKustomizeReads(document), [...root, ...path]);
    return document.layout.start(node) === document.layout.end(node) ? [path] : [];
  };
  return find(value, []).reduce<Mapping>((rest, path) => removeAt(rest, path), value);
}
