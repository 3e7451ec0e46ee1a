import { findAll, findSettablePaths, parsePathPattern } from "../match/path-pattern.ts";
import { type Path, startsWith } from "../value/path.ts";
import { isMapping, type Mapping, valueAt } from "../value/value.ts";
import { discoverPodTemplates, schemaDropsMetadata } from "./discover.ts";
import type { Place } from "./place.ts";
import { type PlaceSpec, pathsOf, placeAt } from "./place-spec.ts";

/** What is known about where a kind keeps metadata. */
export interface KindPlaces {
  readonly builtIn: boolean;
  /** Undefined for a kind that our tables do not know. */
  readonly table: readonly PlaceSpec[] | undefined;
  readonly custom: readonly PlaceSpec[];
}

const OBJECT_PLACE = placeAt("object", ["metadata"], "built-in");
const EPHEMERAL_CLAIMS = parsePathPattern("spec.volumes[].ephemeral.volumeClaimTemplate.metadata");
const DROPPED_BY_SCHEMA =
  "The CRD's schema has no `labels` in this template's `metadata`, so the API server drops or refuses what is put there.";

export function findPodTemplates(value: Mapping, known: KindPlaces, schema: Mapping | undefined): Path[] {
  if (!known.table) return discoverPodTemplates(value, schema).map(({ path }) => path);
  return known.table
    .filter((spec) => spec.isPodTemplate)
    .flatMap((spec) => findAll(value, spec.pattern.slice(0, -1)))
    .filter((template) => isMapping(template.value))
    .map(({ path }) => path);
}

export function findPlaces(value: Mapping, known: KindPlaces, schema: Mapping | undefined): Place[] {
  const origin = known.builtIn ? "built-in" : "table";
  const places = [OBJECT_PLACE];
  for (const spec of known.table ?? []) {
    if (spec.optIn) continue;
    for (const path of pathsOf(spec, value)) places.push(placeAt(spec.name, path, origin, spec.sideEffect));
  }
  if (!known.table && known.custom.length === 0) {
    for (const template of discoverPodTemplates(value, schema)) {
      const sideEffect = schemaDropsMetadata(template) ? DROPPED_BY_SCHEMA : undefined;
      places.push(
        placeAt(
          "pods",
          [...template.path, "metadata"],
          template.podTemplate === "schema" ? "schema" : "structure",
          sideEffect,
        ),
      );
    }
  }
  for (const template of findPodTemplates(value, known, schema)) {
    for (const path of findSettablePaths(valueAt(value, template) ?? null, EPHEMERAL_CLAIMS)) {
      places.push(placeAt("volumeClaims", [...template, ...path], known.table ? origin : "structure"));
    }
  }
  return known.custom.length === 0 ? places : withCustomPlaces(places, value, known);
}

/** An entry of `customPlaces` adds to what is known, and keeps the side effect that the table knows for its path. */
function withCustomPlaces(places: readonly Place[], value: Mapping, known: KindPlaces): Place[] {
  const sideEffectAt = (path: Path): string | undefined =>
    known.table?.find(
      (spec) => spec.sideEffect && pathsOf(spec, value).some((metadataPath) => startsWith(path, metadataPath)),
    )?.sideEffect;
  const custom = known.custom.flatMap((spec) =>
    pathsOf(spec, value).map((path) => placeAt(spec.name, path, "customPlaces", sideEffectAt(path))),
  );
  const identity = (place: Place): string => JSON.stringify([place.name, place.labels, place.annotations]);
  return [...new Map([...places, ...custom].map((place) => [identity(place), place])).values()];
}
