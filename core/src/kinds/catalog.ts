import { getOrCreate } from "../value/maps.ts";
import { memoize } from "../value/memoize.ts";
import type { Path } from "../value/path.ts";
import { child, listAt, type Mapping, mappingAt, textAt } from "../value/value.ts";
import { canonicalKindId, type GroupKind, type KindedObject, kindId } from "./kind.ts";
import { compileKindPattern, pluralOf } from "./names.ts";
import type { CustomPlace, Place } from "./place.ts";
import { pathsOf, placeSpec } from "./place-spec.ts";
import { PLACE_TABLE } from "./place-table.ts";
import { findPlaces, findPodTemplates, type KindPlaces } from "./places.ts";
import { findPossiblePlaces, type PossiblePlace } from "./possible-places.ts";
import { RESOURCES } from "./resources.ts";

/** What is known about kinds: our tables, the CRDs in the input and the rule set's `customPlaces`. */
export interface KindCatalog {
  /** The last CRD in the input that defines the kind. */
  crdOf(group: string, kind: string): Mapping | undefined;
  /** That CRD's `openAPIV3Schema` for the version. */
  schemaOf(apiVersion: string, kind: string): Mapping | undefined;
  /** True for a kind that nobody knows, since most are. */
  isNamespaced(group: string, kind: string): boolean;
  pluralOf(group: string, kind: string): string;
  /** Compiles one item of a filter's `kinds`. */
  kindMatcher(pattern: string): (object: KindedObject) => boolean;
  /** The object's own metadata first. A bare Pod has that twice, as `object` and as `pods`. */
  placesOf(object: KindedObject): readonly Place[];
  /** The mappings that hold a pod's `metadata` and `spec`. For a bare Pod that is the object itself. */
  podTemplatesOf(object: KindedObject): readonly Path[];
  /** What looks like a place in a custom resource, and is not among `placesOf`. */
  possiblePlacesOf(object: KindedObject): readonly PossiblePlace[];
  knownPlacesOf(type: GroupKind): KindPlaces;
}

/**
 * Gives the same catalog while the objects and the custom places stay the same, so that results can be cached by it.
 * Throws a `Refusal` if the path of a custom place cannot be read.
 */
export function createCatalog(objects: readonly KindedObject[], customPlaces: readonly CustomPlace[]): KindCatalog {
  return rememberedCatalog(objects, JSON.stringify(customPlaces));
}

const rememberedCatalog = memoize((objects: readonly KindedObject[], customPlaces: string) =>
  buildCatalog(objects, JSON.parse(customPlaces)),
);

function buildCatalog(objects: readonly KindedObject[], customPlaces: readonly CustomPlace[]): KindCatalog {
  const crds = indexCrds(objects);
  const custom = customPlaces.map(({ kind, path, place }) => ({
    matches: compileKindPattern(kind),
    spec: placeSpec(place, path),
  }));

  const crdOf = (group: string, kind: string): Mapping | undefined =>
    crds.size > 0 ? crds.get(kindId({ group, kind })) : undefined;

  const schemaOf = (apiVersion: string, kind: string): Mapping | undefined => {
    if (crds.size === 0) return undefined;
    const [group = "", version] = apiVersion.split("/");
    const crd = crdOf(group, kind);
    const served = listAt(crd, ["spec", "versions"]).find((entry) => child(entry, "name") === version);
    return (
      mappingAt(served, ["schema", "openAPIV3Schema"]) ?? mappingAt(crd, ["spec", "validation", "openAPIV3Schema"])
    );
  };

  const knownPlacesOf = oncePerKind((type): KindPlaces => {
    const builtIn = RESOURCES.get(canonicalKindId(type))?.builtIn ?? false;
    const crd = crdOf(type.group, type.kind);
    return {
      builtIn,
      table: PLACE_TABLE.get(canonicalKindId(type)) ?? (builtIn ? [] : undefined),
      custom: custom.filter(({ matches }) => matches(type, crd)).map(({ spec }) => spec),
    };
  });

  const inspect =
    <T>(find: (value: Mapping, known: KindPlaces, schema: Mapping | undefined) => T) =>
    (object: KindedObject): T => {
      const known = knownPlacesOf(object);
      const schema = known.table ? undefined : schemaOf(textAt(object.value, ["apiVersion"]) ?? "", object.kind);
      return find(object.value, known, schema);
    };

  const hasPods = inspect(
    (value, known, schema) =>
      [...(known.table ?? []), ...known.custom].some(
        (spec) => spec.name === "pods" && !spec.helperPods && pathsOf(spec, value).length > 0,
      ) || findPodTemplates(value, known, schema).length > 0,
  );

  return {
    crdOf,
    schemaOf,
    knownPlacesOf,
    placesOf: inspect(findPlaces),
    possiblePlacesOf: inspect(findPossiblePlaces),
    podTemplatesOf: inspect(findPodTemplates),
    pluralOf: (group, kind) => pluralOf(kind, crdOf(group, kind)),
    isNamespaced(group, kind) {
      const scope = textAt(crdOf(group, kind), ["spec", "scope"]);
      return scope ? scope !== "Cluster" : (RESOURCES.get(canonicalKindId({ group, kind }))?.namespaced ?? true);
    },
    kindMatcher(pattern) {
      if (pattern.trim().toLowerCase() === "workloads")
        return (object) => kindId(object) !== "Pod.core" && hasPods(object);
      const matches = compileKindPattern(pattern);
      return oncePerKind((type) => matches(type, crdOf(type.group, type.kind)));
    },
  };
}

function indexCrds(objects: readonly KindedObject[]): Map<string, Mapping> {
  const crds = new Map<string, Mapping>();
  for (const object of objects) {
    if (object.kind !== "CustomResourceDefinition" || object.group !== "apiextensions.k8s.io") continue;
    const group = textAt(object.value, ["spec", "group"]);
    const kind = textAt(object.value, ["spec", "names", "kind"]);
    if (group && kind) crds.set(kindId({ group, kind }), object.value);
  }
  return crds;
}

/** Asked once per object and rule, so it avoids building a key for each call. */
function oncePerKind<T>(compute: (type: GroupKind) => T): (type: GroupKind) => T {
  const byGroup = new Map<string, Map<string, T>>();
  return (type) => {
    const known = byGroup.get(type.group)?.get(type.kind);
    if (known !== undefined) return known;
    const byKind = getOrCreate(byGroup, type.group, () => new Map<string, T>());
    return getOrCreate(byKind, type.kind, () => compute(type));
  };
}
