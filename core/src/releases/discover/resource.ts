import { deploysObjects, isGitOpsObject } from "../../checks/gitops-objects.ts";
import type { Location } from "../../files/files.ts";
import { code } from "../../findings/words.ts";
import { groupOf } from "../../kinds/kind.ts";
import type { Origin } from "../../kustomize/place.ts";
import type { Refusal } from "../../limits.ts";
import { isEncrypted } from "../../manifest/sops.ts";
import { fromBase64 } from "../../secrets/encodings.ts";
import type { SecretText } from "../../secrets/masker.ts";
import type { Path } from "../../value/path.ts";
import { type Mapping, mappingAt, textAt, type Value } from "../../value/value.ts";
import { asKustomizeReads } from "../../yaml/kustomize-typing.ts";
import { type FileObject, locationIn } from "../repository.ts";

/** An object of the repository as it reaches the cluster, and all that made it so. */
export interface Resource {
  readonly value: Mapping;
  /** What kustomize gave, if Flux then filled in variables or set its `commonMetadata`. */
  readonly built?: Mapping;
  /** For one that names none. */
  readonly defaultNamespace?: string;
  /** Whether a chart or an ApplicationSet makes it, so that no file holds it. */
  readonly isGenerated?: boolean;
  /** Its ApplicationSet. */
  readonly generatedBy?: Resource;
  /** Where it was first written. For one that is generated or rendered, the object or kustomization that has it made. */
  readonly base: FileObject;
  /** Its value before anything patched, renamed or moved it. */
  readonly original: Mapping;
  /** The kustomizations that it went through, from the innermost. */
  readonly builtBy: readonly string[];
  /** Whether kustomize reads it, if only for a Flux Kustomization. */
  readonly isBuilt?: boolean;
  /** What wrote a field, if a kustomization built it. */
  readonly originOf?: (path: Path) => Origin;
  readonly patches: readonly AppliedPatch[];
  /** The outermost kustomization that takes it from another folder, or has a patch for it alone. */
  readonly overlay?: {
    readonly kustomization: FileObject;
    /** The resource after that kustomization's `patches`. */
    readonly value: Mapping;
  };
  /** The same for the last kustomization that it went through. */
  readonly outermost?: Resource["overlay"];
  /** Whether its name ends with a generator's hash. */
  readonly isHashed?: boolean;
  /** The Flux Kustomization or Application that deploys it, and from which folder. */
  readonly deployedBy?: { readonly owner: Resource; readonly folder: string };
  /** The Flux Kustomization whose `postBuild` fills in its variables. */
  readonly substitutedBy?: Resource;
  /** Why its value may not be what the cluster gets. */
  readonly unchecked?: Refusal;
  readonly assumptions?: readonly string[];
  /** The values of Secrets that were filled into it. */
  readonly secrets?: readonly SecretText[];
}

export interface ListedPatch {
  /** A strategic merge, or JSON Patch operations. */
  readonly body: Value;
  readonly kustomization: FileObject;
  /** Its own file, if it is a strategic merge that has one. */
  readonly source?: FileObject;
  /** Its item in the kustomization's `patches`, if it is written there. */
  readonly inlineEntry?: Mapping;
}

export interface AppliedPatch {
  readonly patch: ListedPatch;
  readonly before: Mapping;
  readonly after: Mapping;
  /** Whether it applies to other resources too. */
  readonly isShared: boolean;
}

export function resourceOf(base: FileObject): Resource {
  return { value: base.value, base, original: base.value, builtBy: [], patches: [] };
}

/** The first build that a resource enters decides what its unquoted values mean. */
export function throughKustomize(resource: Resource): Resource {
  if (resource.isBuilt || resource.value !== resource.base.value) return resource;
  const value = mappingAt(asKustomizeReads(resource.base.document).value, resource.base.root) ?? resource.value;
  return { ...resource, value, original: value, isBuilt: true };
}

export function isKind({ value }: { readonly value: Mapping }, group: string, kind: string): boolean {
  return value.kind === kind && groupOf(textAt(value, ["apiVersion"]) ?? "") === group;
}

export function isFluxKustomization(resource: Resource): boolean {
  return isKind(resource, "kustomize.toolkit.fluxcd.io", "Kustomization");
}

export function isApplication(resource: Resource): boolean {
  return isKind(resource, "argoproj.io", "Application");
}

/** Whether Flux or Argo CD deploys other objects for it. */
export function deploysOthers({ value }: Resource): boolean {
  return deploysObjects({ apiVersion: String(value.apiVersion), kind: String(value.kind) });
}

export function isGitOpsResource({ value }: Resource): boolean {
  return isGitOpsObject({ apiVersion: String(value.apiVersion), kind: String(value.kind) });
}

/** The first reason stays. */
export function asUnchecked(resource: Resource, unchecked: Refusal | undefined): Resource {
  return unchecked && !resource.unchecked ? { ...resource, unchecked } : resource;
}

export function metadataOf({ value, defaultNamespace }: Pick<Resource, "value" | "defaultNamespace">): {
  name: string;
  namespace: string | undefined;
} {
  return {
    name: textAt(value, ["metadata", "name"]) ?? "",
    namespace: textAt(value, ["metadata", "namespace"]) || defaultNamespace,
  };
}

/** Such as "ConfigMap `settings`". */
export function titleOf(resource: Resource): string {
  return `${resource.value.kind} ${code(metadataOf(resource).name)}`;
}

/** The entries of a ConfigMap or a Secret. One that SOPS has encrypted has no text. */
export function dataOf({ value, base }: Resource): Map<string, string | undefined> {
  const isSecret = value.kind === "Secret";
  const entries = (isSecret ? ["data", "stringData"] : ["data"]).flatMap((field) =>
    Object.entries(mappingAt(value, [field]) ?? {}).map(([key, given]): [string, string | undefined] => {
      const text = String(given ?? "");
      if (isEncrypted(base.value) && text.startsWith("ENC[")) return [key, undefined];
      const plain = isSecret && field === "data" && text !== "" ? fromBase64(text) : text;
      return [key, plain?.startsWith("ENC[") ? undefined : plain];
    }),
  );
  return new Map(entries);
}

/** At the overlay's patch file for it, if there is one. */
export function locationOf(resource: Resource): Location {
  const { base, overlay, patches, isGenerated } = resource;
  if (isGenerated) return originOf(resource, []);
  const own = patches.findLast(({ patch, isShared }) => patch.kustomization === overlay?.kustomization && !isShared);
  return locationIn(own?.patch.source ?? base);
}

/** The file of its overlay, or else its own. */
export function homeOf({ overlay, base }: Resource): string {
  return (overlay?.kustomization ?? base).file;
}

/** Those that have the most folders in common with a file. Clusters often have objects of one name, each its own. */
export function nearestTo(file: string, resources: readonly Resource[]): Resource[] {
  const folders = file.split("/").slice(0, -1);
  const depths = resources.map((resource) => {
    const steps = homeOf(resource).split("/");
    const depth = folders.findIndex((folder, index) => folder !== steps[index]);
    return depth === -1 ? folders.length : depth;
  });
  const deepest = Math.max(...depths);
  return resources.filter((_, index) => depths[index] === deepest);
}

/** Where the value at a path was written: in a patch, a generator's file or the base. */
export function originOf(resource: Resource, path: Path): Location {
  const { file, line } = resource.originOf?.(path) ?? locationIn(resource.base, path);
  return { file, line };
}
