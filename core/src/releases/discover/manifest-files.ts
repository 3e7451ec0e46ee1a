import { Refusal } from "../../limits.ts";
import { memoize } from "../../value/memoize.ts";
import { folderOf, nameOf, orRefusal, type Repository, readObjects, readText } from "../repository.ts";
import { KUSTOMIZATION_NAMES } from "./kustomization.ts";
import { type Resource, resourceOf } from "./resource.ts";

const MANIFEST_NAME = /\.(ya?ml|json)$/i;

/** A file without one of these words is not worth parsing. */
const KINDS_OF_INTEREST =
  /\b(Helm(Release|Repository|Chart)|(OCI|Git)Repository|Application(Set)?|ResourceSet|ArtifactGenerator|Kustomization|ConfigMap)\b/;
const HOLDS_RELEASES = /\bkind"?\s*:\s*["']?(HelmRelease|Application|ApplicationSet|Kustomization)\b/;

export function isKustomization(file: string): boolean {
  return KUSTOMIZATION_NAMES.includes(nameOf(file));
}

/** The objects of a file that may matter to a release. Throws a `Refusal` only if what it cannot read may be a release. */
export function resourcesIn(repository: Repository, file: string): Resource[] {
  const text = readText(repository, file) ?? "";
  const objects = orRefusal(() => (KINDS_OF_INTEREST.test(text) ? readObjects(repository, file) : []));
  if (!(objects instanceof Refusal)) return objects.map((object) => resourceOf(object));
  if (HOLDS_RELEASES.test(text)) throw objects;
  return [];
}

/** Those of the whole repository, as their files have them. */
export const objectsAnywhere = memoize((repository: Repository): Resource[] =>
  manifestFiles(repository, "").flatMap((file) => {
    const resources = orRefusal(() => resourcesIn(repository, file));
    return resources instanceof Refusal ? [] : resources;
  }),
);

/**
 * The kustomizations in a folder, and the files that are under none, as `scanManifests` in fluxcd/pkg finds them.
 * Flux leaves a kustomization's subfolders to it. A search for releases also looks at the kustomizations in those.
 */
export function entryPoints(repository: Repository, folder: string, withNested: boolean): string[] {
  const files = manifestFiles(repository, folder);
  const built = new Set(files.filter(isKustomization).map(folderOf));
  return files.filter((file) => {
    const above = foldersAbove(file, folder).filter((each) => built.has(each));
    if (!isKustomization(file)) return above.length === 0;
    const objects = orRefusal(() => readObjects(repository, file, true));
    return (withNested || above.length === 1) && (objects instanceof Refusal || objects[0]?.value.kind !== "Component");
  });
}

/** A chart's templates and hidden folders hold no manifests. */
function manifestFiles(repository: Repository, folder: string): string[] {
  const files = repository.list(folder);
  const charts = new Set(files.filter((file) => nameOf(file) === "Chart.yaml").map(folderOf));
  return files.filter(
    (file) =>
      (MANIFEST_NAME.test(file) || isKustomization(file)) &&
      !/(^|\/)\.(?!\.\/)/.test(file.slice(folder.length)) &&
      !foldersAbove(file, folder).some((above) => charts.has(above)),
  );
}

/** The folders above a file, from its own up to `top`. */
function foldersAbove(file: string, top: string): string[] {
  const steps = file.split("/");
  return steps.map((_, depth) => steps.slice(0, -1 - depth).join("/")).filter((folder) => folder.length >= top.length);
}
