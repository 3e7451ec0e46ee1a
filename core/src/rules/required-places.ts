import type { KindCatalog } from "../kinds/catalog.ts";
import type { PlaceName } from "../kinds/place.ts";
import { mapsAt, type PlaceSpec, pathsOf, specAt, unreachablePathsOf } from "../kinds/place-spec.ts";
import { formatPath, type Path } from "../value/path.ts";
import { type CurrentObject, placesFor } from "./filter.ts";
import type { MetadataField, Rule } from "./model.ts";

/** A map of labels or annotations on which requirements are tested. It need not exist. */
export interface RequiredMap {
  readonly place: PlaceName;
  readonly path: Path;
  /** The map that counts for a key which this one lacks. */
  readonly inherited?: Path;
  /** The object does not settle what is made from it, so a miss here proves nothing. */
  readonly isUncertain?: boolean;
}

/**
 * Where a rule's requirements are tested. That is more than it could edit, since no pod may escape a policy:
 * pods whose template is missing count too, and so does what only looks like a place.
 */
export function requiredMaps(
  rule: Rule,
  object: CurrentObject,
  field: MetadataField,
  catalog: KindCatalog,
): RequiredMap[] {
  const { builtIn, table = [] } = catalog.knownPlacesOf(object);
  const places = placesFor(rule, object, catalog);
  const edited = places.flatMap(({ name, [field]: path }) => (path ? { place: name, path } : []));
  if (builtIn) return edited;

  const mapAt = (place: PlaceName, parent: Path, isUncertain = false): RequiredMap[] => {
    const path = mapsAt(parent)[field];
    return path ? [{ place, path, isUncertain }] : [];
  };
  const guessed = catalog.possiblePlacesOf(object).flatMap(({ path, guesses, caution, inPolicy }) => {
    const place = guesses.find((name) => rule.places.includes(name));
    return place && !inPolicy ? mapAt(place, path, caution === undefined) : [];
  });
  const ofPods = (spec: PlaceSpec): RequiredMap[] => {
    if (spec.reachesPods) return pathsOf(spec, object.value).flatMap((path) => mapAt("pods", path));
    if (spec.name !== "pods") return [];
    return unreachablePathsOf(spec, object.value).flatMap(({ path }) => mapAt("pods", path, spec.mayComeFromElsewhere));
  };
  const maps: RequiredMap[] = [...edited, ...guessed, ...(rule.places.includes("pods") ? table.flatMap(ofPods) : [])];
  // The kind has pods, but no such field for them.
  if (places.some(({ name }) => name === "pods") && !maps.some(({ place }) => place === "pods")) {
    return [...maps, { place: "pods", path: ["spec", field], isUncertain: true }];
  }
  return withInheritance(maps, table, field);
}

function withInheritance(
  maps: readonly RequiredMap[],
  table: readonly PlaceSpec[],
  field: MetadataField,
): RequiredMap[] {
  const baseOf = (spec: PlaceSpec | undefined): Path | undefined =>
    spec?.inherits === undefined ? undefined : mapsAt(spec.inherits.split("."))[field];
  const present = new Set(maps.map(({ path }) => specAt(table, path)));
  // Where every sort of pod has a place of its own, the common one counts only through those.
  const isOnlyInherited = ({ place, path }: RequiredMap): boolean => {
    const heirs = table.filter((spec) => formatPath(baseOf(spec) ?? []) === formatPath(path));
    return place !== "object" && heirs.length > 0 && heirs.every((spec) => present.has(spec));
  };
  return maps
    .filter((map) => !isOnlyInherited(map))
    .map((map) => ({ ...map, inherited: baseOf(specAt(table, map.path)) }));
}
