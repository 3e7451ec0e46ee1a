/**
 * As much of `kustomize build` as decides what a release is. The order of its steps is that of `accumulateTarget` and
 * `configureBuiltinTransformers` in kubernetes-sigs/kustomize, api/internal/target.
 */
import { code } from "../../findings/words.ts";
import { Refusal } from "../../limits.ts";
import { setAt } from "../../value/update.ts";
import { child, isMapping, listAt, type Mapping, mappingAt, textAt, type Value } from "../../value/value.ts";
import { applyPatch, parsePatches, selects } from "../patches.ts";
import {
  type FileObject,
  folderOf,
  isInside,
  joinPath,
  locationIn,
  nameOf,
  orRefusal,
  type Repository,
  RepositoryError,
  readObjects,
  readText,
} from "../repository.ts";
import { type ListedPatch, metadataOf, type Resource, resourceOf } from "./resource.ts";

export const KUSTOMIZATION_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/** What a build meets beside its resources. */
export interface BuildLog {
  readonly repository: Repository;
  /** The files that were read. */
  readonly used: Set<string>;
  /** What could not be followed, and may hold releases. */
  readonly skipped: RepositoryError[];
}

const REMOTE = /^([a-z][\w+.-]*:\/\/|git@|github\.com[/:])/i;

export function kustomizationIn(repository: Repository, folder: string): string | undefined {
  return KUSTOMIZATION_NAMES.map((name) => joinPath(folder, name)).find((file) => repository.read(file));
}

/** Never throws for an error in the repository: that goes into the log. A Component is given what came before it. */
export function buildKustomization(
  log: BuildLog,
  file: string,
  given: readonly Resource[] = [],
  ancestors: readonly string[] = [],
): Resource[] {
  log.used.add(file);
  const [kustomization] = attempt(log, { file, line: 1 }, () => {
    if (ancestors.includes(file)) throw new Refusal(`${file} includes itself.`);
    return readObjects(log.repository, file, true);
  });
  if (!kustomization) return [...given];
  const folder = folderOf(file);
  const eachOf = <T>(field: string, read: (item: Value) => readonly T[]): T[] =>
    listAt(kustomization.value, [field]).flatMap((item, index) =>
      attempt(log, locationIn(kustomization, [field, index]), () => read(item)),
    );
  const include = (item: Value, into: readonly Resource[]): Resource[] => {
    if (typeof item !== "string" || REMOTE.test(item))
      throw new Refusal(`${code(String(item))} is not in the repository.`);
    const path = joinPath(folder, item);
    const inner = kustomizationIn(log.repository, path);
    if (inner) return buildKustomization(log, inner, into, [...ancestors, file]);
    log.used.add(path);
    return [...into, ...readObjects(log.repository, path).map((object) => resourceOf(object))];
  };

  let resources = [...given, ...["resources", "bases"].flatMap((field) => eachOf(field, (item) => include(item, [])))];
  eachOf("helmCharts", (item) => {
    throw new Refusal(
      `kustomize renders the chart ${code(textAt(item, ["name"]) ?? "")} itself. Check what it builds.`,
    );
  });
  for (const generated of eachOf("configMapGenerator", (item) => [generate(log, kustomization, item)])) {
    resources = withGenerated(resources, generated);
  }
  eachOf("components", (item) => {
    resources = include(item, resources);
    return [];
  });

  const patched = patchResources(log, kustomization, kustomization.value, resources, [
    "patchesStrategicMerge",
    "patches",
  ]);
  const marked = patched.map((resource): Resource => {
    const takenFrom = resource.overlay?.kustomization ?? resource.base;
    const isOverlay =
      !isInside(takenFrom.file, folder) ||
      resource.patches.some(({ patch, isShared }) => patch.kustomization === kustomization && !isShared);
    const isComponent = kustomization.value.kind === "Component";
    return isOverlay && !isComponent ? { ...resource, overlay: { kustomization, value: resource.value } } : resource;
  });
  const moved = marked.map((resource) =>
    transform(resource, kustomization.value, textAt(kustomization.value, ["namespace"])),
  );
  return patchResources(log, kustomization, kustomization.value, moved, ["patchesJson6902"]).map((resource) =>
    withReplacements(log, kustomization, resource),
  );
}

export function attempt<T>(
  log: BuildLog,
  location: RepositoryError["location"],
  compute: () => readonly T[],
): readonly T[] {
  const result = orRefusal(compute);
  if (!(result instanceof Refusal)) return result;
  const ownLocation = result instanceof RepositoryError ? result.location : undefined;
  log.skipped.push(new RepositoryError(result.message, ownLocation ?? location));
  return [];
}

/** `settings` has the lists of patches. A Flux Kustomization keeps them under `spec`. */
export function patchResources(
  log: BuildLog,
  kustomization: FileObject,
  settings: Mapping,
  resources: readonly Resource[],
  fields: readonly string[],
): Resource[] {
  let current = [...resources];
  for (const item of fields.flatMap((field) => listAt(settings, [field]))) {
    const failure = orRefusal(() => {
      for (const patch of readPatches(log, kustomization, item)) current = applyToAll(patch, current);
    });
    // Nobody can tell which resources a patch that cannot be read was meant for.
    const obstacle = failure && `A patch in ${kustomization.file} cannot be used: ${failure.message}`;
    if (obstacle) current = current.map((resource) => ({ obstacle, ...resource }));
  }
  return current;
}

function readPatches(log: BuildLog, kustomization: FileObject, item: Value): ListedPatch[] {
  const target = mappingAt(item, ["target"]);
  const isPath = typeof item === "string" && !item.includes("\n");
  const path = isPath ? item : textAt(item, ["path"]);
  if (path === undefined) {
    const inlineEntry = isMapping(item) ? item : undefined;
    const text = typeof item === "string" ? item : (textAt(item, ["patch"]) ?? "");
    return parsePatches(text, target).map((patch) => ({ ...patch, kustomization, inlineEntry }));
  }
  const file = joinPath(folderOf(kustomization.file), path);
  log.used.add(file);
  const merges = readObjects(log.repository, file, true).map((source) => ({ body: source.value, target, source }));
  const patches = merges.length > 0 ? merges : parsePatches(readText(log.repository, file) ?? "", target);
  return patches.map((patch) => ({ ...patch, kustomization }));
}

function applyToAll(patch: ListedPatch, resources: readonly Resource[]): Resource[] {
  const selected = new Set(resources.filter(({ value, original }) => selects(patch, value, original)));
  return resources.flatMap((resource) => {
    if (!selected.has(resource)) return resource;
    const after = orRefusal(() => applyPatch(patch, resource.value));
    if (after instanceof Refusal) {
      return { obstacle: `A patch in ${patch.kustomization.file} cannot be applied: ${after.message}`, ...resource };
    }
    if (!after) return [];
    const applied = { patch, before: resource.value, after, isShared: selected.size > 1 };
    return { ...resource, value: after, patches: [...resource.patches, applied] };
  });
}

export function transform(resource: Resource, settings: Mapping, namespace: string | undefined): Resource {
  const [prefix = "", suffix = ""] = [textAt(settings, ["namePrefix"]), textAt(settings, ["nameSuffix"])];
  let { value } = resource;
  if (namespace) value = setAt(value, ["metadata", "namespace"], namespace);
  if (prefix || suffix) value = setAt(value, ["metadata", "name"], prefix + metadataOf(resource).name + suffix);
  const labels = [child(settings, "commonLabels"), ...listAt(settings, ["labels"]).map((item) => child(item, "pairs"))];
  for (const [key, text] of labels.filter(isMapping).flatMap(Object.entries)) {
    value = setAt(value, ["metadata", "labels", key], text);
  }
  return { ...resource, value };
}

/** `replacements` and `transformers` are not carried out, so a resource whose kind they name is not known for sure. */
function withReplacements(log: BuildLog, { file, value }: FileObject, resource: Resource): Resource {
  const field = ["replacements", "transformers"].find((name) =>
    listAt(value, [name]).some((item) => {
      const path = typeof item === "string" ? item : textAt(item, ["path"]);
      const inFile = path && orRefusal(() => readText(log.repository, joinPath(folderOf(file), path)));
      const text = typeof inFile === "string" ? inFile : JSON.stringify(child(item, "targets") ?? item, stringifyAny);
      return text.split(/\W+/).includes(String(resource.value.kind));
    }),
  );
  return field
    ? { obstacle: `The \`${field}\` in ${file} change it, and are not carried out.`, ...resource }
    : resource;
}

function stringifyAny(_key: string, value: unknown): unknown {
  return typeof value === "bigint" ? String(value) : value;
}

interface Generated extends Resource {
  readonly behavior: string | undefined;
}

/** It keeps its name without the hash, as the HelmRelease spells it. */
function generate(log: BuildLog, kustomization: FileObject, item: Value): Generated {
  const pairs = (field: string): (readonly [string | undefined, string])[] =>
    listAt(item, [field]).map((entry) => {
      const [, key, rest = ""] = /^(?:([^=]*)=)?(.*)$/s.exec(String(entry)) ?? [];
      return [key, rest];
    });
  const files = pairs("files").map(
    ([key, path]) => [key ?? nameOf(path), joinPath(folderOf(kustomization.file), path)] as const,
  );
  for (const [, file] of files) log.used.add(file);
  const literals = pairs("literals").map(([key = "", text]) => [key, text.replace(/^(["'])(.*)\1$/s, "$2")]);
  const metadata = { name: textAt(item, ["name"]) ?? "", namespace: textAt(item, ["namespace"]) ?? "" };
  return {
    ...resourceOf(kustomization, { apiVersion: "v1", kind: "ConfigMap", metadata, data: Object.fromEntries(literals) }),
    generatedFrom: Object.fromEntries(files),
    behavior: textAt(item, ["behavior"]),
  };
}

function withGenerated(resources: readonly Resource[], { behavior, ...generated }: Generated): Resource[] {
  const isSame = (resource: Resource): boolean =>
    resource.value.kind === "ConfigMap" &&
    [resource.value, resource.original].some((value) => metadataOf({ value }).name === metadataOf(generated).name);
  if (behavior !== "merge" && behavior !== "replace") return [...resources, generated];
  return resources.map((resource) => {
    if (!isSame(resource)) return resource;
    const kept = behavior === "merge" ? resource : undefined;
    const literals = mappingAt(generated.value, ["data"]) ?? {};
    const keptFiles = Object.entries(kept?.generatedFrom ?? {}).filter(([key]) => !Object.hasOwn(literals, key));
    return {
      ...resource,
      value: { ...resource.value, data: { ...mappingAt(kept?.value, ["data"]), ...literals } },
      generatedFrom: { ...Object.fromEntries(keptFiles), ...generated.generatedFrom },
    };
  });
}
