/** A kustomization's objects as resources, each with the files that made it. */

import { FileError, type Location } from "../../files/files.ts";
import { folderOf, isInside } from "../../files/paths.ts";
import { type TracedObject, traceKustomization } from "../../kustomize/build.ts";
import { KustomizeCache } from "../../kustomize/cache.ts";
import type { KustomizeError, Origin, Written } from "../../kustomize/place.ts";
import type { TracedPatch } from "../../kustomize/trace.ts";
import { asRefusal, orRefusal, Refusal } from "../../limits.ts";
import { memoize, memoizeByText } from "../../value/memoize.ts";
import { isMapping, mappingAt } from "../../value/value.ts";
import { MissingInput } from "../missing.ts";
import { type FileObject, type Repository, readObjects } from "../repository.ts";
import { isKustomization } from "./manifest-files.ts";
import { type BuildContext, helmFor } from "./remote-charts.ts";
import type { AppliedPatch, Resource } from "./resource.ts";

/** Reads each file as the search does first, so that it counts towards the repository's limits. */
class CountingCache extends KustomizeCache {
  constructor(private readonly repository: Repository) {
    super();
  }

  override documents(...given: Parameters<KustomizeCache["documents"]>) {
    orRefusal(() => documentsIn(this.repository, given[0]));
    return super.documents(...given);
  }
}

const cacheOf = memoize((repository: Repository) => new CountingCache(repository));

export interface Build {
  readonly resources: readonly Resource[];
  /** The files that were read. */
  readonly files: ReadonlySet<string>;
  /** What may add objects, and is not followed. It changes none of the others. */
  readonly gaps: readonly Refusal[];
  /** After this, no object is known to be what is deployed. */
  readonly failure?: Refusal;
}

/** Never rejects for an error in the repository. `given` are files that count as read whatever happens. */
export async function buildResources(
  context: BuildContext,
  folder: string,
  readOwn: () => Written | undefined,
  given: readonly string[],
): Promise<Build> {
  const { repository } = context;
  const looked = new Set<string>();
  const filesRead = () => new Set([...given, ...[...looked].filter((path) => orRefusal(() => repository.read(path)))]);
  try {
    // Flux builds without the restrictor, and Argo CD can be set to.
    const { objects, gaps, failures } = await traceKustomization(repository, folder, {
      kustomization: readOwn(),
      loadRestrictor: "LoadRestrictionsNone",
      helm: helmFor(context),
      cache: cacheOf(repository),
      onRead: (path) => looked.add(path),
    });
    const resources = objects.map((object) => resourceFrom(repository, object));
    return {
      resources,
      files: filesRead(),
      gaps: gaps.map(withMissing),
      failure: failures[0] && describeFailure(failures[0]),
    };
  } catch (error) {
    return { resources: [], files: filesRead(), gaps: [], failure: asRefusal(error) };
  }
}

function withMissing(gap: KustomizeError): Refusal {
  return gap.cause instanceof MissingInput ? new MissingInput(gap.message, gap.cause.missing, gap.location) : gap;
}

function describeFailure({ message, location }: KustomizeError): FileError {
  return new FileError(`Its kustomization cannot be built. ${message}`, location);
}

const documentsIn = memoizeByText((repository: Repository, file: string) => readObjects(repository, file, true));

/** The same document is always the same object. */
export function documentAt(repository: Repository, { file, line }: Location): FileObject {
  const found = documentsIn(repository, file).findLast(({ firstLine }) => firstLine <= line);
  if (found) return found;
  throw new FileError(`${file} holds no object at line ${line}.`, { file, line });
}

/** A document, or an item of the `List` that it is. */
function objectAt(repository: Repository, origin: Origin): FileObject {
  const document = documentAt(repository, origin);
  const item = origin.path[0] === "items" && mappingAt(document.value, origin.path);
  return item ? { ...document, root: origin.path, value: item } : document;
}

function appliedPatch(repository: Repository, { entry, origin, body, ...effect }: TracedPatch): AppliedPatch {
  const kustomization = documentAt(repository, entry);
  const isInline = origin.file === entry.file;
  const source = !isInline && isMapping(body) ? objectAt(repository, origin) : undefined;
  const inlineEntry = isInline && entry.path[0] === "patches" ? mappingAt(kustomization.value, entry.path) : undefined;
  return { ...effect, patch: { body, kustomization, source, inlineEntry } };
}

function resourceFrom(repository: Repository, object: TracedObject): Resource {
  const { value, original, isHashed, originOf } = object;
  const isGenerated = object.isFromChart;
  const base = isGenerated
    ? documentAt(repository, { file: object.layers[0]?.file ?? "", line: Number.POSITIVE_INFINITY })
    : objectAt(repository, object.origin);
  // A patch in an owner that a chart renders is in no file that could be edited.
  const patches = object.patches.flatMap((patch) => {
    const applied = orRefusal(() => appliedPatch(repository, patch));
    return applied instanceof Refusal ? [] : applied;
  });
  const layers = object.layers.filter(({ file }) => isKustomization(file));
  let overlay: Resource["overlay"];
  let outermost: Resource["overlay"];
  for (const layer of layers.filter(({ isComponent }) => !isComponent)) {
    const [kustomization] = documentsIn(repository, layer.file);
    const isOverlay =
      !isInside((overlay?.kustomization ?? base).file, folderOf(layer.file)) ||
      patches.some(({ patch, isShared }) => patch.kustomization === kustomization && !isShared);
    outermost = kustomization && { kustomization, value: layer.value };
    if (outermost && isOverlay) overlay = outermost;
  }
  const builtBy = layers.map(({ file }) => file);
  return {
    value,
    base,
    original,
    builtBy,
    isBuilt: true,
    patches,
    overlay,
    outermost,
    isHashed,
    isGenerated,
    originOf,
  };
}
