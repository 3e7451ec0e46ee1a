import {
  findAll,
  findSettablePaths,
  formatForEveryItem,
  type PathPattern,
  parsePathPattern,
} from "../match/path-pattern.ts";
import type { Path } from "../value/path.ts";
import { isMapping, type Mapping, valueAt } from "../value/value.ts";
import type { MetadataPlaceName, Place, PlaceOrigin } from "./place.ts";

/** A place as a table or a rule file states it, before it has met an object. */
export interface PlaceSpec {
  readonly name: MetadataPlaceName;
  /** Names the mapping that holds `labels` and `annotations`, or one such map itself, as `podAnnotations` does. */
  readonly path: string;
  readonly pattern: PathPattern;
  /** The parent is a whole pod template, with a pod's `spec` beside this `metadata`. */
  readonly isPodTemplate?: boolean;
  /** A `children` place whose metadata goes to the pods too. */
  readonly reachesPods?: boolean;
  /** These pods are passing helpers, which do not make the object a workload. */
  readonly helperPods?: boolean;
  /** Whether the place has any effect in this object. */
  readonly when?: (parent: Mapping) => boolean;
  readonly sideEffect?: string;
  /** Edited only if `customPlaces` names it. */
  readonly optIn?: boolean;
  /** What happens if the template around this place changes in a deployed object. */
  readonly onChange?: { readonly check: "refused-later" | "side-effect"; readonly reason: string };
  /** The keys that the operator sets or drops here, whatever the object says. `*` ends a prefix. */
  readonly reserved?: { readonly labels: readonly string[]; readonly annotations?: readonly string[] };
  /** The operator refuses keys that start with this. */
  readonly refusedPrefix?: string;
  /** The operator expands templates such as `{{workflow.name}}` in the values here. */
  readonly expands?: boolean;
  /** The part of the object that makes these children even when the place's parent is missing. */
  readonly createdBy?: string;
  /** The place whose labels and annotations these pods get too, unless this place sets the same key. */
  readonly inherits?: string;
  /** Without this place, the pods may take their metadata from another object. */
  readonly mayComeFromElsewhere?: boolean;
}

export type PlaceOptions = Omit<PlaceSpec, "name" | "path" | "pattern">;

export function placeSpec(name: MetadataPlaceName, path: string, options: PlaceOptions = {}): PlaceSpec {
  return { name, path, pattern: parsePathPattern(path), ...options };
}

/** The paths at which a spec can be edited in an object. The last step may be missing; nothing above it is. */
export function pathsOf(spec: PlaceSpec, value: Mapping): Path[] {
  return findSettablePaths(value, spec.pattern).filter((path) => {
    const parent = valueAt(value, path.slice(0, -1));
    return !spec.when || (isMapping(parent) && spec.when(parent));
  });
}

/** The paths of a spec that lack their parent, in an object that makes these children all the same. */
export function unreachablePathsOf({ pattern, createdBy }: PlaceSpec, value: Mapping): { maker: Path; path: Path }[] {
  if (createdBy === undefined) return [];
  const maker = parsePathPattern(createdBy);
  return findAll(value, maker)
    .filter((found) => isMapping(found.value))
    .map((found) => ({ maker: found.path, path: [...found.path, ...pattern.slice(maker.length).map(String)] }))
    .filter(({ path }) => !valueAt(value, path.slice(0, -1)));
}

/** The table's row for a map of labels or annotations. */
export function specAt(table: readonly PlaceSpec[] | undefined, map: Path): PlaceSpec | undefined {
  return table?.find(({ path }) => [map, map.slice(0, -1)].some((each) => formatForEveryItem(each) === path));
}

export function isReserved({ reserved }: PlaceSpec, field: "labels" | "annotations", key: string): boolean {
  return (
    reserved?.[field]?.some((each) => (each.endsWith("*") ? key.startsWith(each.slice(0, -1)) : key === each)) ?? false
  );
}

/** The maps that a path stands for: the labels and annotations under it, or the one that it names. */
export function mapsAt(path: Path): Pick<Place, "labels" | "annotations"> {
  const key = String(path.at(-1));
  const namesLabels = /^labels|Labels/.test(key);
  const namesAnnotations = /^annotations|Annotations/.test(key);
  if (namesLabels && !namesAnnotations && /labels$/i.test(key)) return { labels: path };
  if (namesAnnotations && !namesLabels && /annotations$/i.test(key)) return { annotations: path };
  return { labels: [...path, "labels"], annotations: [...path, "annotations"] };
}

export function placeAt(name: MetadataPlaceName, path: Path, origin: PlaceOrigin, sideEffect?: string): Place {
  return { name, ...mapsAt(path), origin, ...(sideEffect === undefined ? {} : { sideEffect }) };
}
