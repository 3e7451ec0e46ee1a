import { findSlots, type PathPattern, parsePathPattern } from "../match/path-pattern.ts";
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
  readonly incidental?: boolean;
  /** Whether the place has any effect in this object. */
  readonly when?: (parent: Mapping) => boolean;
  readonly sideEffect?: string;
  /** Edited only if `customPlaces` names it. */
  readonly onRequest?: boolean;
  /** Labels that the operator sets here, whatever the object says. */
  readonly reservedLabels?: readonly string[];
  /** The part of the object that makes these children even when the place's parent is missing. */
  readonly madeBy?: string;
}

export type PlaceTraits = Omit<PlaceSpec, "name" | "path" | "pattern">;

export function placeSpec(name: MetadataPlaceName, path: string, traits: PlaceTraits = {}): PlaceSpec {
  return { name, path, pattern: parsePathPattern(path), ...traits };
}

/** The paths at which a spec can be edited in an object. The last step may be missing; nothing above it is. */
export function slotsOf(spec: PlaceSpec, value: Mapping): Path[] {
  return findSlots(value, spec.pattern).filter((path) => {
    const parent = valueAt(value, path.slice(0, -1));
    return !spec.when || (isMapping(parent) && spec.when(parent));
  });
}

/** The maps that a path stands for: both of a holder's, or the one that it names. */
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
