import { code } from "../../findings/words.ts";
import { Refusal } from "../../limits.ts";
import { listAt, mappingAt, textAt, type Value } from "../../value/value.ts";
import { isInside, joinPath, type Repository } from "../repository.ts";
import { type BuildLog, buildKustomization, kustomizationIn, patchResources, transform } from "./kustomization.ts";
import { objectsAnywhere } from "./manifest-files.ts";
import { homeOf, isKind, metadataOf, nearestTo, type Resource } from "./resource.ts";

export function isFluxKustomization(resource: Resource): boolean {
  return isKind(resource, "kustomize.toolkit.fluxcd.io", "Kustomization");
}

/** The folder that a Flux Kustomization deploys. Throws a `Refusal` if the repository does not have it. */
export function deployedFolder(repository: Repository, owner: Resource): string {
  const path = joinPath(textAt(owner.value, ["spec", "path"]) ?? "");
  const [kind, source] = ["kind", "name"].map((field) => textAt(owner.value, ["spec", "sourceRef", field]));
  // Any repository has a root. `flux bootstrap` gives the name `flux-system` to the one that holds the cluster.
  const own = path !== "" || source === "flux-system" ? [path] : [];
  const candidates = kind === "ExternalArtifact" ? originsInArtifact(repository, owner, source, path) : own;
  const folder = candidates.findLast((each) => repository.list(each).length > 0);
  if (folder !== undefined) return folder;
  const cause = path.includes("${")
    ? ", which Flux fills in later"
    : ` of the ${kind} ${code(source ?? "")}, which was not found here`;
  throw new Refusal(`The Kustomization ${code(metadataOf(owner).name)} deploys ${code(path || ".")}${cause}.`);
}

/** Where an ArtifactGenerator may have copied a folder from: docs/spec/v1beta1 of fluxcd/source-watcher. */
function originsInArtifact(repository: Repository, owner: Resource, name: string | undefined, path: string): string[] {
  const copiesOf = (resource: Resource): readonly Value[] =>
    listAt(resource.value, ["spec", "artifacts"])
      .filter((artifact) => resource.value.kind === "ArtifactGenerator" && textAt(artifact, ["name"]) === name)
      .flatMap((artifact) => listAt(artifact, ["copy"]));
  const generators = objectsAnywhere(repository).filter((resource) => copiesOf(resource).length > 0);
  return nearestTo(homeOf(owner), generators)
    .flatMap(copiesOf)
    .flatMap((copy) => {
      const from = /^@[^/]+((?:\/[^*/]+)*)\/\*\*$/.exec(textAt(copy, ["from"]) ?? "")?.[1];
      const to = joinPath((textAt(copy, ["to"]) ?? "").replace(/^@artifact/, ""));
      return from !== undefined && isInside(`${path}/`, to) ? joinPath(from, path.slice(to.length)) : [];
    });
}

/** What a Flux Kustomization adds to the kustomization in its folder: `GenerateManifest` in fluxcd/pkg, kustomize/. */
export function customize(log: BuildLog, owner: Resource, folder: string, built: readonly Resource[]): Resource[] {
  const spec = mappingAt(owner.value, ["spec"]) ?? {};
  const withComponents = listAt(spec, ["components"]).reduce((resources, path) => {
    const component = kustomizationIn(log.repository, joinPath(folder, String(path)));
    return component ? buildKustomization(log, component, resources) : resources;
  }, built);
  return patchResources(log, owner.base, spec, withComponents, ["patches"]).map((resource) =>
    withPostBuild(owner, transform(resource, spec, textAt(spec, ["targetNamespace"]))),
  );
}

function withPostBuild(owner: Resource, resource: Resource): Resource {
  const isExempt = ["labels", "annotations"].some(
    (field) => textAt(resource.value, ["metadata", field, "kustomize.toolkit.fluxcd.io/substitute"]) === "disabled",
  );
  return mappingAt(owner.value, ["spec", "postBuild"]) && !isExempt ? { ...resource, substitutedBy: owner } : resource;
}
