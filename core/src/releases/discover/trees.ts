import { valueAt } from "../../value/value.ts";
import { folderOf, locationIn, type Repository, type RepositoryError } from "../repository.ts";
import { sourcesOf } from "./argocd.ts";
import { customize, deployedFolder, isFluxKustomization } from "./flux-kustomization.ts";
import { attempt, type BuildLog, buildKustomization, kustomizationIn } from "./kustomization.ts";
import { entryPoints, isKustomization, resourcesIn } from "./manifest-files.ts";
import type { Resource } from "./resource.ts";

/** All that one file leads to, such as a cluster's kustomization. */
export interface Tree {
  readonly file: string;
  readonly resources: readonly Resource[];
  readonly skipped: readonly RepositoryError[];
  readonly used: ReadonlySet<string>;
}

/** The trees that start at a file or in a folder. A base that an overlay uses is a part of the overlay's, and no tree of its own. */
export function findTrees(repository: Repository, path: string): Tree[] {
  const own = kustomizationIn(repository, path) ?? (repository.read(path) && path);
  const trees = (own ? [own] : entryPoints(repository, path, true)).map((file): Tree => {
    const log: BuildLog = { repository, used: new Set(), skipped: [] };
    const resources = follow(log, build(log, file), [file]);
    return { file, resources, skipped: log.skipped, used: log.used };
  });
  const used = new Set<string>();
  const outermost = new Set(
    trees
      .toSorted((a, b) => b.used.size - a.used.size)
      .filter((tree) => {
        if (used.has(tree.file)) return false;
        for (const file of tree.used) used.add(file);
        return true;
      }),
  );
  return trees.filter((tree) => outermost.has(tree));
}

function build(log: BuildLog, file: string): readonly Resource[] {
  if (isKustomization(file)) return buildKustomization(log, file);
  log.used.add(file);
  return attempt(log, { file, line: 1 }, () => resourcesIn(log.repository, file));
}

/** A folder that a Flux Kustomization or an Application deploys. */
interface Deployed {
  readonly folder: string;
  readonly isRecursive: boolean;
}

/** Adds what Flux Kustomizations, and Applications that name a folder of manifests, deploy in their turn. */
function follow(log: BuildLog, resources: readonly Resource[], ancestors: readonly string[]): Resource[] {
  const { repository } = log;
  const deploy = (owner: Resource, { folder, isRecursive }: Deployed): Resource[] => {
    const own = kustomizationIn(repository, folder);
    const files = (own ? [own] : entryPoints(repository, folder, false)).filter(
      (file) => !ancestors.includes(file) && (isRecursive || folderOf(file) === folder),
    );
    const built = files.flatMap((file) => build(log, file));
    const customized = isFluxKustomization(owner) ? customize(log, owner, folder, built) : built;
    return follow(log, customized, [...ancestors, ...files]);
  };
  return resources.flatMap((resource) => [
    resource,
    ...attempt(log, locationIn(resource.base), () =>
      deployedBy(repository, resource).flatMap((deployed) => deploy(resource, deployed)),
    ),
  ]);
}

function deployedBy(repository: Repository, resource: Resource): Deployed[] {
  if (isFluxKustomization(resource)) return [{ folder: deployedFolder(repository, resource), isRecursive: true }];
  return sourcesOf(repository, resource).flatMap(({ path, manifests: folder }) =>
    folder ? { folder, isRecursive: valueAt(resource.value, [...path, "directory", "recurse"]) === true } : [],
  );
}
