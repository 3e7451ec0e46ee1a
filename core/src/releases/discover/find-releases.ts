import { type FileError, formatLocation, type Location } from "../../files/files.ts";
import { folderOf } from "../../files/paths.ts";
import type { Finding } from "../../findings/finding.ts";
import { orRefusal, Refusal } from "../../limits.ts";
import { groupBy } from "../../value/maps.ts";
import type { Path } from "../../value/path.ts";
import { equal } from "../../value/value.ts";
import { chartsNeeded, rivalsAmong } from "../charts.ts";
import type { ReleaseInfo, ReleaseSpec } from "../model.ts";
import { locationIn, type Repository } from "../repository.ts";
import { argoRelease, argoReleaseName } from "./argocd.ts";
import { readSource, sourcePaths } from "./argocd-source.ts";
import { fluxRelease, fluxReleaseName } from "./flux.ts";
import { createLookup, type Lookup } from "./lookup.ts";
import type { RootBuild } from "./model.ts";
import {
  describePlainObjects,
  notesAbout,
  otherSources,
  plainFolders,
  plainObjectTest,
  undeployedTest,
} from "./passed-over.ts";
import {
  deploysOthers,
  isApplication,
  isFluxKustomization,
  isHelmRelease,
  metadataOf,
  type Resource,
  throughKustomize,
} from "./resource.ts";
import { findRootBuilds } from "./root-builds.ts";
import { substituted } from "./variables.ts";

export interface DiscoveredApp {
  readonly info: ReleaseInfo;
  /** Or why it cannot be rendered. */
  readonly spec: ReleaseSpec | Refusal;
  /** Its HelmRelease or Application, and the path of the part that holds its values. */
  readonly definition?: { readonly resource: Resource; readonly path: Path };
}

interface Unnamed extends Omit<DiscoveredApp, "info"> {
  readonly info: Omit<ReleaseInfo, "id" | "key">;
  readonly rootBuild: Pick<RootBuild, "file" | "used">;
  /** Tells it from the other sources of its Application. */
  readonly suffix?: string;
}

/** The releases that a file or folder of the repository deploys, with all else that it deploys and that is not checked. */
export function findReleases(repository: Repository, path: string): DiscoveredApp[] {
  return searchRepository(repository, path).releases;
}

/** The same, with the notes that are about no one release. */
export function searchRepository(
  repository: Repository,
  path: string,
): { releases: DiscoveredApp[]; notes: Finding[] } {
  const all = findRootBuilds(repository, path);
  const isUndeployed = undeployedTest(repository, path, all);
  const rootBuilds = all.filter((rootBuild) => !isUndeployed(rootBuild));
  const inPath = rootBuilds.flatMap((rootBuild) => rootBuild.resources);
  const isPlain = plainObjectTest(inPath);
  const plain = inPath.filter(isPlain);

  const found = rootBuilds.flatMap((rootBuild): Unnamed[] => {
    const own = rootBuild.resources.filter(isPlain);
    return [
      ...rootBuild.resources
        .filter(deploysOthers)
        .flatMap((resource) =>
          releasesOf(repository, resource, rootBuild, createLookup(repository, resource, rootBuild, inPath), own),
        ),
      ...rootBuild.skipped.map((error) => sourceOf(error, rootBuild)),
    ];
  });
  const charts = found.flatMap(({ spec }) => (spec instanceof Refusal ? [] : chartsNeeded(repository, spec.chart)));
  const folders = charts.flatMap((chart) => ("path" in chart ? chart.path : []));
  const others = otherSources(repository, path, folders).map((error) => sourceOf(error));
  const ofFolders = plainFolders(plain.filter(({ deployedBy }) => !deployedBy || !isApplication(deployedBy.owner)));
  const isGitOps = found.length + others.length > 0 || inPath.some(deploysOthers);
  const entries = [
    ...found,
    ...others,
    ...(isGitOps ? [...ofFolders] : []).map(([name, error]) => sourceOf(error, undefined, name)),
  ];

  // A base's error comes up in each of its overlays.
  const byName = groupBy(entries, ({ info }) => `${info.kind} ${info.name}`);
  const rivals = rivalsAmong(charts);
  const releases = withIds(
    entries.filter((entry) => entry.definition || byName.get(`Source ${entry.info.name}`)?.[0] === entry),
  );
  const undeployed = all
    .filter(isUndeployed)
    .filter(
      ({ resources, skipped }) => skipped.length > 0 || resources.some((each) => isPlain(each) || deploysOthers(each)),
    );
  return {
    releases: releases.map(({ spec, ...rest }) => ({
      ...rest,
      spec: spec instanceof Refusal || rivals.length === 0 ? spec : { ...spec, chart: { ...spec.chart, rivals } },
    })),
    notes: notesAbout(undeployed, inPath),
  };
}

function sourceOf(error: FileError, rootBuild?: RootBuild, name?: string): Unnamed {
  const location = error.location ?? { file: rootBuild?.file ?? "", line: 1 };
  return {
    info: { ...location, name: name ?? formatLocation(location), namespace: null, kind: "Source", deployer: null },
    spec: error,
    rootBuild: rootBuild ?? { file: location.file, used: new Set() },
  };
}

/** `plain` has the objects of the root build that no release renders. */
function releasesOf(
  repository: Repository,
  resource: Resource,
  rootBuild: RootBuild,
  find: Lookup,
  plain: readonly Resource[],
): Unnamed[] {
  const common = { ...locationOf(resource), kind: String(resource.value.kind) };
  const assumed = new Set(resource.assumptions);
  const hasOwner = resource.deployedBy !== undefined || resource.isDeployedFromOutside;
  if (!hasOwner && !equal(throughKustomize(resource).value.spec, resource.value.spec))
    assumed.add(
      "An unquoted date or word such as `no` is read as kubectl reads it, since no kustomization was found that builds its file.",
    );
  const lookup: Lookup = (...reference) => {
    const found = find(...reference);
    for (const assumption of found?.assumptions ?? []) assumed.add(assumption);
    return found;
  };
  const release = (
    path: Path,
    info: Omit<Unnamed["info"], keyof typeof common>,
    read: (resource: Resource) => ReleaseSpec | Refusal,
  ): Unnamed => {
    const spec = resource.unchecked ? new Refusal(resource.unchecked) : orRefusal(() => read(substituted(resource)));
    const completed = (own: ReleaseSpec): ReleaseSpec => ({
      ...own,
      mayBeSubstituted: isHelmRelease(resource) && !hasOwner,
      assumptions: [...new Set([...assumed, ...(own.assumptions ?? [])])],
    });
    return {
      info: { ...info, ...common },
      spec: spec instanceof Refusal ? spec : completed(spec),
      definition: { resource, path },
      rootBuild,
    };
  };
  if (isFluxKustomization(resource)) return [];
  if (isHelmRelease(resource)) {
    const info = { ...fluxReleaseName(resource), deployer: "flux-helm" } as const;
    return [release(["spec"], info, (filled) => fluxRelease(repository, filled, lookup))];
  }
  if (!isApplication(resource)) {
    const info = { name: metadataOf(resource).name, namespace: null, deployer: null };
    return [release([], info, () => new Refusal(`kubestamp does not work out what this ${common.kind} generates.`))];
  }

  const sources = sourcePaths(resource).flatMap((path) => {
    const source = orRefusal(() => readSource(repository, resource, path));
    if (!("deployed" in source)) return { path, source };
    // The releases in its folder stand for themselves.
    const objects = plain.filter(
      ({ deployedBy }) =>
        deployedBy?.owner.base.value === resource.base.value && deployedBy.folder === source.deployed.folder,
    );
    return objects.length > 0 ? { path, source: new Refusal(describePlainObjects(objects)) } : [];
  });
  const charts = sources.filter(({ source }) => "chart" in source).length;
  return sources.map(({ path, source }) => {
    const info = { ...argoReleaseName(resource, path), deployer: "argocd" } as const;
    const isMain = sources.length === 1 || ("chart" in source && charts === 1);
    const read = (filled: Resource) =>
      "chart" in source ? argoRelease(repository, filled, path, source, lookup) : source;
    return { ...release([...path, "helm"], info, read), suffix: isMain ? "" : ` (source ${Number(path.at(-1)) + 1})` };
  });
}

/** At the overlay's patch file for it, if there is one. */
function locationOf({ base, overlay, patches }: Resource): Location {
  const own = patches.findLast(({ patch, isShared }) => patch.kustomization === overlay?.kustomization && !isShared);
  return locationIn(own?.patch.source ?? base);
}

/** The object that defines it, and the file that its build starts from. Neither depends on another release. */
function keyOf({ info, definition, rootBuild }: Unnamed): string {
  if (!definition) return `${info.kind} ${info.name}`;
  const { name, namespace } = metadataOf(definition.resource);
  const index = definition.path.find((step) => typeof step === "number");
  const source = index ? ` source ${index + 1}` : "";
  return `${info.kind} ${namespace ? `${namespace}/` : ""}${name}${source} in ${rootBuild.file}`;
}

/** Each id is the shortest of these forms that no other release has. */
function withIds(releases: readonly Unnamed[]): DiscoveredApp[] {
  const placeOf = ({ definition, rootBuild }: Unnamed): string =>
    rootBuild.used.size > 1
      ? folderOf(definition?.resource.overlay?.kustomization.file ?? rootBuild.file) || "."
      : rootBuild.file;
  const forms: ((release: Unnamed, index: number) => string)[] = [
    ({ info }) => info.name,
    ({ info }) => (info.namespace ? `${info.namespace}/${info.name}` : info.name),
    (release) => `${release.info.name} (${placeOf(release)})`,
    ({ info, rootBuild }) => `${info.name} (${folderOf(rootBuild.file) || "."})`,
    ({ info }, index) => `${info.name} #${index + 1}`,
  ];
  const choices = forms.map((form) => {
    const ids = releases.map((release, index) => form(release, index) + (release.suffix ?? ""));
    return { ids, users: groupBy(ids, (id) => id) };
  });
  const byKey = groupBy(releases, keyOf);
  return releases.map((release, index) => {
    const { info, spec, definition } = release;
    const earlier = byKey.get(keyOf(release))?.indexOf(release);
    const key = keyOf(release) + (earlier ? ` #${earlier + 1}` : "");
    const id = choices.find(({ ids, users }) => users.get(ids[index] ?? "")?.length === 1)?.ids[index] ?? info.name;
    return { info: { id, key, ...info }, spec, definition };
  });
}
