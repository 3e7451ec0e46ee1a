/** Finds the objects that a release refers to. */

import { folderOf, isInside, nameOf } from "../../files/paths.ts";
import { code } from "../../findings/words.ts";
import { Refusal } from "../../limits.ts";
import { getOrCreate } from "../../value/maps.ts";
import { memoize } from "../../value/memoize.ts";
import { equal, textAt, type Value } from "../../value/value.ts";
import type { Repository } from "../repository.ts";
import { FLUX_SYSTEM } from "./checkout.ts";
import { filesWith, isKustomization, objectsAnywhere, resourcesIn } from "./manifest-files.ts";
import { homeOf, metadataOf, nearestTo, type Resource, resourceOf, titleOf } from "./resource.ts";

/** Throws a `Refusal` if two fit equally well and differ. */
export type Lookup = (kind: string, name: string, namespace?: string, isOptional?: boolean) => Resource | undefined;

interface Entry {
  readonly resource: Resource;
  /** The file at which the search that found it started. */
  readonly start: string;
}

const HOLDS_DATA = ["ConfigMap", "Secret"];

const outsideObjects = memoize((repository: Repository): Resource[] =>
  (repository.outside ?? []).flatMap((file) => resourcesIn(repository, file)),
);

/** The objects that have been found to be deployed. */
export class DeployedObjects {
  private readonly entries = new Map<string, Entry[]>();

  constructor(private readonly repository: Repository) {}

  add(start: string, resources: readonly Resource[]): void {
    for (const resource of resources) {
      const names = new Set([resource.value, resource.original].map((value) => metadataOf({ value }).name));
      for (const key of ["", ...names])
        getOrCreate(this.entries, `${resource.value.kind} ${key}`, () => []).push({ resource, start });
    }
  }

  has(start: string, kind: string, name: string): boolean {
    return this.entries.get(`${kind} ${name}`)?.some((entry) => entry.start === start) ?? false;
  }

  /** Those of the cluster itself come first. Each name counts once. */
  clusterSecrets(start: string): Resource[] {
    const deployed = (this.entries.get("Secret ") ?? []).flatMap((entry) =>
      entry.start === start ? entry.resource : [],
    );
    const all = [
      ...outsideObjects(this.repository),
      ...deployed,
      ...objectsAnywhere(this.repository, "Secret", "argocd.argoproj.io/secret-type"),
    ];
    const secrets = all.filter(
      ({ value }) => textAt(value, ["metadata", "labels", "argocd.argoproj.io/secret-type"]) === "cluster",
    );
    return secrets.filter(
      (each, index) => secrets.findIndex((other) => metadataOf(other).name === metadataOf(each).name) === index,
    );
  }

  /**
   * Looks among the objects of the cluster itself, then among those from the same start and those `beside` the release,
   * then among all that is deployed, and last in every file. `onGuess` hears of a look that had to go that far.
   */
  lookup(start: string, release: Resource, beside: readonly Resource[] = [], onGuess?: () => void): Lookup {
    const { repository } = this;
    const home = homeOf(release);
    return (kind, name, namespace, isOptional) => {
      const among = (resources: readonly Resource[]): Resource[] | undefined => {
        const found = resources.filter(
          (resource) =>
            resource.value.kind === kind &&
            [resource.value, resource.original].some((value) => metadataOf({ value }).name === name) &&
            (!namespace || (metadataOf(resource).namespace ?? namespace) === namespace),
        );
        return found.length > 0 ? found : undefined;
      };
      const entries = this.entries.get(`${kind} ${name}`) ?? [];
      const guess = (): Resource[] => {
        onGuess?.();
        const isBuilt = release.isBuilt || release.deployedBy;
        // An optional object that a kustomization leaves out is most likely another cluster's.
        const mayServe = (file: string): boolean =>
          (!isOptional || !isBuilt || isInside(file, folderOf(home))) &&
          !(HOLDS_DATA.includes(kind) && isOfAnotherCluster(repository, start, file));
        const deployed = entries.filter((entry) => mayServe(isOptional ? entry.resource.base.file : entry.start));
        const written = () => objectsAnywhere(repository, kind, name).filter(({ base }) => mayServe(base.file));
        return (
          among(deployed.map(({ resource }) => resource)) ??
          among(written())?.map((each) => asUndeployed(each, start)) ??
          []
        );
      };
      const candidates =
        among(outsideObjects(repository)) ??
        among(entries.flatMap((entry) => (entry.start === start ? entry.resource : []))) ??
        among(beside) ??
        guess();

      const [nearest, ...others] = nearestTo(home, candidates);
      const competing = nearest && others.find((other) => !equal(contentOf(other), contentOf(nearest)));
      if (competing)
        throw new Refusal(`The ${kind} ${code(name)} is in both ${nearest.base.file} and ${competing.base.file}.`);
      return nearest;
    };
  }
}

/** Whether a file is in a folder beside that of the start, which has Flux Kustomizations of its own. */
function isOfAnotherCluster(repository: Repository, start: string, file: string): boolean {
  const own = nameOf(folderOf(start)) === FLUX_SYSTEM ? folderOf(folderOf(start)) : folderOf(start);
  const parent = folderOf(own);
  if (own === "" || parent === "" || isInside(file, own) || !isInside(file, parent)) return false;
  const other = file.split("/", own.split("/").length).join("/");
  return filesWith(repository, "Kustomization").some((each) => isInside(each, other) && !isKustomization(each));
}

/** Patches and variables may change its values on their way to the cluster. What applies the start applies its neighbours. */
function asUndeployed(resource: Resource, start: string): Resource {
  const { file } = resource.base;
  if (!HOLDS_DATA.includes(String(resource.value.kind)) || folderOf(file) === folderOf(start)) return resource;
  const assumption = `The ${titleOf(resource)} is read as ${file} has it, though nothing that was searched deploys it.`;
  return { ...resourceOf(resource.base), assumptions: [assumption] };
}

function contentOf({ value }: Resource): Value {
  return [value.data ?? null, value.stringData ?? null, value.spec ?? null];
}
