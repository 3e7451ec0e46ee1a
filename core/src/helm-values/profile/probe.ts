import { compareRenders } from "../../helm/compare/compare.ts";
import { fieldId } from "../../helm/compare/field-ref.ts";
import type { TrialRender } from "../../helm/compare/read-render.ts";
import { Refusal } from "../../limits.ts";
import type { Input } from "../../manifest/model.ts";
import { memoize } from "../../value/memoize.ts";
import { overlaps, startsWith } from "../../value/path.ts";
import type { Mapping } from "../../value/value.ts";
import { chartErrorOf, splitSuspects } from "../fields/failures.ts";
import type { Candidate } from "./candidates.ts";
import { findMarkers, markerValues, type ProbeResult } from "./markers.ts";

export interface Prober {
  readonly baseline: Input;
  /** The coalesced values from which the baseline was rendered. */
  readonly values: Mapping;
  readonly render: TrialRender;
}

/** A component's key can hide a chart-wide one, which can hide a global one. */
const RETRIES_OF_SILENT_KEYS = 2;
const SEPARATE_RENDERS = 3;

/** The candidates that have any effect. All get their marker at once; those that others may have hidden, again. */
export async function findEffectiveKeys(prober: Prober, candidates: readonly Candidate[]): Promise<ProbeResult[]> {
  const outermost = candidates.filter(({ parent }) => !parent);
  const declared = outermost.filter((candidate) => candidate.declared);
  const undeclared = outermost.filter((candidate) => !candidate.declared);
  const probeRepeatedly = async (keys: readonly Candidate[], retries: number): Promise<ProbeResult[]> => {
    const { seen, silent } = await probe(prober, keys);
    return seen.length > 0 && retries > 0 ? [...seen, ...(await probeRepeatedly(silent, retries - 1))] : seen;
  };
  const rounds = [probeRepeatedly(declared, RETRIES_OF_SILENT_KEYS), probeRepeatedly(undeclared, 1)];
  const live = (await Promise.all(rounds)).flat().filter(takesMetadata);
  const isInLiveKey = ({ key }: Candidate): boolean => live.some(({ candidate }) => startsWith(key, candidate.key));
  const inner = candidates.filter((candidate) => candidate.parent && !isInLiveKey(candidate));
  const asMaps = outermost.flatMap((key) => (key.mayBeMap && !isInLiveKey(key) ? { ...key, items: undefined } : []));
  return [...live, ...(await probeRepeatedly([...inner, ...asMaps], 1)).filter(takesMetadata)];
}

/** An undeclared key that lands anywhere else is rather a list, such as `targetLabels`, that was printed as given. */
function takesMetadata({ candidate, hits }: ProbeResult): boolean {
  return candidate.declared || hits.some(({ path }) => path.at(-1) === "labels" || path.at(-1) === "annotations");
}

/** Keys interact, so this looks again, keeping those that may meet in different renders as far as a few allow. */
export async function probeSeparately(prober: Prober, live: readonly ProbeResult[]): Promise<ProbeResult[]> {
  const groups: ProbeResult[][] = Array.from({ length: SEPARATE_RENDERS }, () => []);
  const friction = (wider: ProbeResult, narrower: ProbeResult): number => {
    const [a, b] = [reachOf(wider), reachOf(narrower)];
    if (intersects(b.maps, a.maps)) return 10;
    // A key that is below the other's parent and fills the same sort of map may take its place.
    return overlaps(a.parent, b.parent) && intersects(b.sorts, a.sorts) ? 1 : 0;
  };
  for (const result of live.toSorted((a, b) => b.hits.length - a.hits.length)) {
    const costs = groups.map((group) => group.reduce((sum, member) => sum + friction(member, result), 0));
    groups[costs.indexOf(Math.min(...costs))]?.push(result);
  }
  const candidatesOf = (group: ProbeResult[]): Candidate[] => group.map(({ candidate }) => candidate);
  const rounds = await Promise.all(groups.map((group) => probe(prober, candidatesOf(group))));
  const again = new Map(rounds.flatMap(({ seen }) => seen).map((result) => [result.candidate, result]));
  return live.map((first) => {
    const second = again.get(first.candidate) ?? first;
    const confirmed = new Set(second.hits.map(fieldId));
    return { ...second, conditional: first.hits.filter((map) => !confirmed.has(fieldId(map))) };
  });
}

const reachOf = memoize(({ candidate, hits }: ProbeResult) => ({
  parent: candidate.key.slice(0, -1).filter((step) => step !== "global"),
  maps: new Set(hits.map(fieldId)),
  sorts: new Set(hits.map(({ object, path }) => `${object.kind} ${path.join(".")}`)),
}));

function intersects(few: ReadonlySet<string>, many: ReadonlySet<string>): boolean {
  for (const item of few) if (many.has(item)) return true;
  return false;
}

/** A render that fails is split until it passes. A key that fails on its own is neither seen nor silent. */
async function probe(
  prober: Prober,
  keys: readonly Candidate[],
): Promise<{ seen: ProbeResult[]; silent: Candidate[] }> {
  if (keys.length === 0) return { seen: [], silent: [] };
  const result = await prober.render(markerValues(keys, prober.values));
  if (result instanceof Refusal) {
    const parts = await Promise.all(split(keys, result).map((part) => probe(prober, part)));
    return { seen: parts.flatMap(({ seen }) => seen), silent: parts.flatMap(({ silent }) => silent) };
  }
  const seen = findMarkers(keys, compareRenders(prober.baseline, result));
  return { seen, silent: keys.filter((key) => !seen.some(({ candidate }) => candidate === key)) };
}

/** Markers that a schema refuses get plain values first, and a single key gets one more try, with one entry. */
function split(keys: readonly Candidate[], failure: Refusal): Candidate[][] {
  const { violations = [], file, includeChain = [] } = chartErrorOf(failure) ?? {};
  const isRefused = ({ key, plainValues }: Candidate): boolean =>
    !plainValues && violations.some(({ valuesPath: path }) => path.length > key.length && startsWith(path, key));
  if (keys.some(isRefused)) return [keys.map((key) => (isRefused(key) ? { ...key, plainValues: true } : key))];
  const [first] = keys;
  if (first && keys.length === 1) return first.oneEntry ? [] : [[{ ...first, oneEntry: true }]];
  const templates = [file, ...includeChain.map((caller) => caller.file)];
  const isInTemplate = ({ readIn }: Candidate): boolean => readIn.some((template) => templates.includes(template));
  return splitSuspects(keys, (key) => [key], failure, [isInTemplate]);
}
