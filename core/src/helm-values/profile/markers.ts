import type { Comparison } from "../../helm/compare/compare.ts";
import { fieldId, mapOf } from "../../helm/compare/field-ref.ts";
import { keyName, type ValuesKey } from "../../helm/values-file.ts";
import { toJson } from "../../value/json.ts";
import { groupBy } from "../../value/maps.ts";
import type { Mapping, Value } from "../../value/value.ts";
import type { Candidate } from "./candidates.ts";
import type { MetadataMap } from "./matched-key.ts";
import { type KeyEntry, writeEntries } from "./write-entries.ts";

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
export function markerValues(candidates: readonly Candidate[], current: Mapping): Mapping {
  const entries = candidates.flatMap((candidate) => {
    const { key, oneEntry, plainValues } = candidate;
    const first = entryUnder(candidate, markerOf(key), plainValues ? "a" : "1");
    return oneEntry ? [first] : [first, entryUnder(candidate, first.name + TPL_SUFFIX, plainValues ? "a" : TPL_MARKER)];
  });
  return writeEntries(entries, current);
}

export function entryUnder({ key, items, text }: Candidate, name: string, value: string): KeyEntry {
  return { key, items, text: text?.present, name, value };
}

/** A map in which a key's marker landed. */
export interface MarkerHit extends MetadataMap {
  readonly unquoted: boolean;
  /** Passes through `tpl`, or -1 if the value came out in some other way. */
  readonly tpl: number;
}

/** What one render shows of one key. */
export interface ProbeResult {
  readonly candidate: Candidate;
  readonly hits: readonly MarkerHit[];
  /** Where it landed only in the company of other keys. */
  readonly conditional?: readonly MarkerHit[];
  readonly sideEffect: boolean;
}

/** The candidates whose marker landed in a map. Objects that the baseline lacks do not count. */
export function findMarkers(candidates: readonly Candidate[], { differences, duplicates }: Comparison): ProbeResult[] {
  const rendered = new Map(differences.map((difference) => [fieldId(difference), difference.after]));
  const byEntry = groupBy(differences, ({ path }) => path.at(-1));
  const results = candidates.flatMap((candidate) => {
    const marker = markerOf(candidate.key);
    const hits = (byEntry.get(marker) ?? []).map(({ object, path, after }): MarkerHit => {
      const tpl = rendered.get(fieldId({ object, path: path.with(-1, marker + TPL_SUFFIX) }));
      return { object, path: path.slice(0, -1), unquoted: after === 1, tpl: TPL_STAGES.indexOf(tpl ?? null) };
    });
    return hits.length > 0 ? [{ candidate, marker, hits }] : [];
  });

  // What else comes or goes in a map is put down to the narrowest key that landed there.
  const widestFirst = results.toSorted((a, b) => b.hits.length - a.hits.length);
  const narrowestIn = new Map(widestFirst.flatMap(({ marker, hits }) => hits.map((map) => [fieldId(map), marker])));
  const blamed = new Set<string | undefined>();
  for (const difference of differences) {
    const { path, before, after } = difference;
    if (markersIn(path.at(-1)).length > 0) continue;
    for (const marker of markersIn(after)) blamed.add(marker);
    if (before === undefined || after === undefined) blamed.add(narrowestIn.get(fieldId(mapOf(difference))));
  }
  for (const field of duplicates) blamed.add(markersIn(field.path.at(-1))[0] ?? narrowestIn.get(fieldId(field)));

  return results.map(({ candidate, marker, hits }) => ({ candidate, hits, sideEffect: blamed.has(marker) }));
}

function markersIn(value: Value | undefined): string[] {
  return toJson(value ?? null).match(ANY_MARKER) ?? [];
}
