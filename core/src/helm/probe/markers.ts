import type { Manifest } from "../../manifest/model.ts";
import { groupBy } from "../../value/group-by.ts";
import { toJson } from "../../value/json.ts";
import type { Path } from "../../value/path.ts";
import type { Mapping, Value } from "../../value/value.ts";
import type { Comparison } from "../compare/compare.ts";
import { mapOf, spotId } from "../spot.ts";
import { keyName, type ValuesKey, valuesOf } from "../values-tree.ts";
import type { Candidate } from "./candidates.ts";

/** Made from the key alone, so that a render of an older probe file is not misread. */
export function markerOf(key: ValuesKey): string {
  let hash = 0x811c9dc5;
  for (const character of keyName(key)) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return `kubestamp-${(hash >>> 0).toString(16).padStart(8, "0")}`;
}

const ANY_MARKER = /kubestamp-[0-9a-f]{8}/g;
const TPL_SUFFIX = "-tpl";
const TPL_MARKER = "t{{`{{1}}`}}";

/** That value as it is set, after one pass through `tpl`, and after two. */
const TPL_STAGES: readonly Value[] = [TPL_MARKER, "t{{1}}", "t1"];

/** Two entries per key. One turns into a number if it is printed bare, and the other shows each pass through `tpl`. */
export function markerValues(candidates: readonly Candidate[]): Mapping {
  return valuesOf(
    candidates.flatMap(({ key, oneEntry, plainValues, text }) => [
      { key, entry: markerOf(key), value: plainValues ? "a" : "1", text: text?.present },
      ...(oneEntry ? [] : [{ key, entry: markerOf(key) + TPL_SUFFIX, value: plainValues ? "a" : TPL_MARKER }]),
    ]),
  );
}

/** A map in which a key's marker landed. */
export interface Landing {
  readonly object: Manifest;
  readonly path: Path;
  readonly unquoted: boolean;
  /** Passes through `tpl`, or -1 if the value came out in some other way. */
  readonly tpl: number;
}

/** What one render shows of one key. */
export interface Sighting {
  readonly candidate: Candidate;
  readonly landings: readonly Landing[];
  /** Where it landed only in the company of other keys. */
  readonly conditional?: readonly Landing[];
  readonly sideEffect: boolean;
}

/** The candidates whose marker landed in a map. Objects that the baseline lacks do not count. */
export function findMarkers(candidates: readonly Candidate[], { departures, duplicates }: Comparison): Sighting[] {
  const rendered = new Map(departures.map((departure) => [spotId(departure), departure.after]));
  const byEntry = groupBy(departures, ({ path }) => path.at(-1));
  const sightings = candidates.flatMap((candidate) => {
    const marker = markerOf(candidate.key);
    const landings = (byEntry.get(marker) ?? []).map(({ object, path, after }): Landing => {
      const tpl = rendered.get(spotId({ object, path: path.with(-1, marker + TPL_SUFFIX) }));
      return { object, path: path.slice(0, -1), unquoted: after === 1, tpl: TPL_STAGES.indexOf(tpl ?? null) };
    });
    return landings.length > 0 ? [{ candidate, marker, landings }] : [];
  });

  // What else comes or goes in a map is put down to the narrowest key that landed there.
  const widestFirst = sightings.toSorted((a, b) => b.landings.length - a.landings.length);
  const narrowestIn = new Map(
    widestFirst.flatMap(({ marker, landings }) => landings.map((map) => [spotId(map), marker])),
  );
  const blamed = new Set<string | undefined>();
  for (const departure of departures) {
    const { path, before, after } = departure;
    if (markersIn(path.at(-1)).length > 0) continue;
    for (const marker of markersIn(after)) blamed.add(marker);
    if (before === undefined || after === undefined) blamed.add(narrowestIn.get(spotId(mapOf(departure))));
  }
  for (const spot of duplicates) blamed.add(markersIn(spot.path.at(-1))[0] ?? narrowestIn.get(spotId(spot)));

  return sightings.map(({ candidate, marker, landings }) => ({ candidate, landings, sideEffect: blamed.has(marker) }));
}

function markersIn(value: Value | undefined): string[] {
  return toJson(value ?? null).match(ANY_MARKER) ?? [];
}
