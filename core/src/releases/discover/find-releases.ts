import { Refusal } from "../../limits.ts";
import { groupBy } from "../../value/maps.ts";
import type { Path } from "../../value/path.ts";
import type { ReleaseInfo, ReleaseSpec } from "../release.ts";
import { folderOf, isInside, type Location, locationIn, orRefusal, type Repository } from "../repository.ts";
import { type ApplicationSource, argoRelease, argoReleaseName, sourcesOf } from "./argocd.ts";
import { fluxRelease, fluxReleaseName } from "./flux.ts";
import { createLookup, type Lookup } from "./lookup.ts";
import { isKind, metadataOf, type Resource } from "./resource.ts";
import { findTrees, type Tree } from "./trees.ts";

export interface FoundRelease {
  readonly info: ReleaseInfo;
  /** Or why it cannot be rendered. */
  readonly spec: ReleaseSpec | Refusal;
  /** Its HelmRelease or Application, and the path of the part that holds its values. */
  readonly holder?: { readonly resource: Resource; readonly path: Path };
}

interface Unnamed extends Omit<FoundRelease, "info"> {
  readonly info: Omit<ReleaseInfo, "id">;
  readonly tree: Tree;
  /** Tells it from the other sources of its Application. */
  readonly suffix?: string;
}

/** The releases that a file or folder of the repository deploys, with all that may hold more and could not be followed. */
export function findReleases(repository: Repository, path: string): FoundRelease[] {
  const trees = findTrees(repository, path);
  const inPath = trees.flatMap((tree) => tree.resources);
  const found = trees.flatMap((tree): Unnamed[] => [
    ...tree.resources.flatMap((resource) =>
      releasesOf(repository, resource, tree, createLookup(repository, resource, tree, inPath)),
    ),
    ...tree.skipped.map((error) => {
      const location = error.location ?? { file: tree.file, line: 1 };
      const name = `${location.file}:${location.line}`;
      return { info: { ...location, name, namespace: null, kind: "Source", deployer: null }, spec: error, tree };
    }),
  ]);
  // A base's error comes up in each of its overlays.
  const byName = groupBy(found, ({ info }) => info.name);
  return withIds(found.filter((entry) => entry.holder || byName.get(entry.info.name)?.[0] === entry));
}

function releasesOf(repository: Repository, resource: Resource, tree: Tree, lookup: Lookup): Unnamed[] {
  const common = { ...locationOf(resource), kind: String(resource.value.kind) };
  const release = (path: Path, info: Omit<Unnamed["info"], keyof typeof common>, read: () => ReleaseSpec): Unnamed => ({
    info: { ...info, ...common },
    spec: resource.obstacle ? new Refusal(resource.obstacle) : orRefusal(read),
    holder: { resource, path },
    tree,
  });
  if (isKind(resource, "helm.toolkit.fluxcd.io", "HelmRelease")) {
    const info = { ...fluxReleaseName(resource), deployer: "flux-helm" } as const;
    return [release(["spec"], info, () => fluxRelease(repository, resource, lookup))];
  }
  if (isKind(resource, "argoproj.io", "ApplicationSet") || isKind(resource, "fluxcd.controlplane.io", "ResourceSet")) {
    return [
      release([], { name: metadataOf(resource).name, namespace: null, deployer: null }, () => {
        throw new Refusal(`What this ${common.kind} generates is known only in the cluster.`);
      }),
    ];
  }
  const sources = sourcesOf(repository, resource).filter((source) => !holdsReleases(source, tree));
  const charts = sources.filter(({ chart }) => chart).length;
  return sources.map((source) => {
    const info = { ...argoReleaseName(resource, source.path), deployer: "argocd" } as const;
    const isMain = sources.length === 1 || (source.chart && charts === 1);
    return {
      ...release([...source.path, "helm"], info, () => argoRelease(repository, resource, source)),
      suffix: isMain ? "" : ` (source ${Number(source.path.at(-1)) + 1})`,
    };
  });
}

/** Such a source has been followed, and its releases stand for it. */
function holdsReleases({ manifests }: ApplicationSource, { resources }: Tree): boolean {
  if (!manifests) return false;
  return resources.some(
    ({ base, value }) => /^(Application|HelmRelease)/.test(String(value.kind)) && isInside(base.file, manifests),
  );
}

/** At the overlay's patch file for it, if there is one. */
function locationOf({ base, overlay, patches }: Resource): Location {
  const own = patches.findLast(({ patch, isShared }) => patch.kustomization === overlay?.kustomization && !isShared);
  return locationIn(own?.patch.source ?? base);
}

/** Each id is the shortest of these forms that no other release has. */
function withIds(releases: readonly Unnamed[]): FoundRelease[] {
  const placeOf = ({ holder, tree }: Unnamed): string =>
    tree.used.size > 1 ? folderOf(holder?.resource.overlay?.kustomization.file ?? tree.file) || "." : tree.file;
  const forms: ((release: Unnamed, index: number) => string)[] = [
    ({ info }) => info.name,
    ({ info }) => (info.namespace ? `${info.namespace}/${info.name}` : info.name),
    (release) => `${release.info.name} (${placeOf(release)})`,
    ({ info, tree }) => `${info.name} (${folderOf(tree.file) || "."})`,
    ({ info }, index) => `${info.name} #${index + 1}`,
  ];
  const choices = forms.map((form) => {
    const ids = releases.map((release, index) => form(release, index) + (release.suffix ?? ""));
    return { ids, users: groupBy(ids, (id) => id) };
  });
  return releases.map(({ info, spec, holder }, index) => {
    const id = choices.find(({ ids, users }) => users.get(ids[index] ?? "")?.length === 1)?.ids[index] ?? info.name;
    return { info: { id, ...info }, spec, holder };
  });
}
