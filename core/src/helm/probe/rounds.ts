import type { Input } from "../../manifest/model.ts";
import { startsWith } from "../../value/path.ts";
import { compareRenders } from "../compare/compare.ts";
import { type Render, RenderFailure, tryRender } from "../render.ts";
import { spotId } from "../spot.ts";
import { keyName } from "../values-tree.ts";
import type { Candidate } from "./candidates.ts";
import { findMarkers, markerOf, markerValues, type Sighting } from "./markers.ts";

export interface Prober {
  readonly baseline: Input;
  readonly render: Render;
}

/** A component's key can hide a chart-wide one, which can hide a global one. */
const RETRIES_OF_SILENT_KEYS = 2;
const SEPARATE_RENDERS = 3;

/** The candidates that have any effect. All get their marker at once; those that others may have hidden, again. */
export async function findLiveKeys(prober: Prober, candidates: readonly Candidate[]): Promise<Sighting[]> {
  const declared = candidates.filter((candidate) => candidate.declared);
  const undeclared = candidates.filter((candidate) => !candidate.declared);
  const probeRepeatedly = async (keys: readonly Candidate[], retries: number): Promise<Sighting[]> => {
    const { seen, silent } = await probe(prober, keys);
    return seen.length > 0 && retries > 0 ? [...seen, ...(await probeRepeatedly(silent, retries - 1))] : seen;
  };
  const rounds = [probeRepeatedly(declared, RETRIES_OF_SILENT_KEYS), probeRepeatedly(undeclared, 1)];
  return (await Promise.all(rounds)).flat().filter(takesMetadata);
}

/** An undeclared key that lands anywhere else is rather a list, such as `targetLabels`, that was printed as given. */
function takesMetadata({ candidate, landings }: Sighting): boolean {
  return candidate.declared || landings.some(({ path }) => path.at(-1) === "labels" || path.at(-1) === "annotations");
}

/** Keys interact, so this looks again, keeping those that may meet in different renders as far as a few allow. */
export async function probeApart(prober: Prober, live: readonly Sighting[]): Promise<Sighting[]> {
  const groups: Sighting[][] = Array.from({ length: SEPARATE_RENDERS }, () => []);
  const mapsOf = new Map(live.map((sighting) => [sighting, new Set(sighting.landings.map(spotId))]));
  const friction = (wider: Sighting, narrower: Sighting): number => {
    if (narrower.landings.some((map) => mapsOf.get(wider)?.has(spotId(map)))) return 10;
    return mayHide(narrower, wider) || mayHide(wider, narrower) ? 1 : 0;
  };
  for (const sighting of live.toSorted((a, b) => b.landings.length - a.landings.length)) {
    const costs = groups.map((group) => group.reduce((sum, member) => sum + friction(member, sighting), 0));
    groups[costs.indexOf(Math.min(...costs))]?.push(sighting);
  }
  const candidatesOf = (group: Sighting[]): Candidate[] => group.map(({ candidate }) => candidate);
  const rounds = await Promise.all(groups.map((group) => probe(prober, candidatesOf(group))));
  const again = new Map(rounds.flatMap(({ seen }) => seen).map((sighting) => [sighting.candidate, sighting]));
  return live.map((first) => {
    const second = again.get(first.candidate) ?? first;
    const confirmed = new Set(second.landings.map(spotId));
    return { ...second, conditional: first.landings.filter((map) => !confirmed.has(spotId(map))) };
  });
}

/** Whether one key stands below the other's parent and fills the same sort of map, so that it may take its place. */
function mayHide(inner: Sighting, outer: Sighting): boolean {
  const scopeOf = ({ candidate }: Sighting): string[] => candidate.key.slice(0, -1).filter((step) => step !== "global");
  const sortOf = ({ object, path }: Sighting["landings"][number]): string => `${object.kind} ${path.join(".")}`;
  const sorts = new Set(outer.landings.map(sortOf));
  return startsWith(scopeOf(inner), scopeOf(outer)) && inner.landings.some((map) => sorts.has(sortOf(map)));
}

/** A render that fails is split until it passes. A key that fails on its own is neither seen nor silent. */
async function probe(prober: Prober, keys: readonly Candidate[]): Promise<{ seen: Sighting[]; silent: Candidate[] }> {
  if (keys.length === 0) return { seen: [], silent: [] };
  const result = await tryRender(prober.render, markerValues(keys));
  if (result instanceof RenderFailure) {
    const parts = await Promise.all(split(keys, result.message).map((part) => probe(prober, part)));
    return { seen: parts.flatMap(({ seen }) => seen), silent: parts.flatMap(({ silent }) => silent) };
  }
  const seen = findMarkers(keys, compareRenders(prober.baseline, result));
  return { seen, silent: keys.filter((key) => !seen.some(({ candidate }) => candidate === key)) };
}

/**
 * Sets apart the keys that Helm's message names, or whose template it names; failing that, halves them.
 * Markers that a schema names get plain values first, and a single key gets one more try, with one entry.
 */
function split(keys: readonly Candidate[], message: string): Candidate[][] {
  const isRefused = ({ key, plainValues }: Candidate): boolean =>
    !plainValues && message.includes("schema") && message.includes(markerOf(key));
  if (keys.some(isRefused)) return [keys.map((key) => (isRefused(key) ? { ...key, plainValues: true } : key))];
  const [first] = keys;
  if (first && keys.length === 1) return first.oneEntry ? [] : [[{ ...first, oneEntry: true }]];
  const clues = [
    ({ key }: Candidate): boolean => message.includes(keyName(key)) || message.includes(key.join("/")),
    ({ readIn }: Candidate): boolean => readIn.some((template) => message.includes(template)),
    (_: Candidate, index: number): boolean => index < keys.length / 2,
  ];
  const suspects = clues.map((clue) => keys.filter(clue)).find(({ length }) => length > 0 && length < keys.length);
  return suspects ? [suspects, keys.filter((key) => !suspects.includes(key))] : [];
}
