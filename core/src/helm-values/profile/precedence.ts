import { compareRenders } from "../../helm/compare/compare.ts";
import { fieldId } from "../../helm/compare/field-ref.ts";
import { Refusal } from "../../limits.ts";
import { groupBy } from "../../value/maps.ts";
import { entryUnder, type MarkerHit, markerOf, type ProbeResult } from "./markers.ts";
import type { Prober } from "./probe.ts";
import { writeEntries } from "./write-entries.ts";

/** Of two keys that share maps, the one whose value ends up in all of them, with no duplicate. */
export interface Precedence {
  readonly winner: ProbeResult;
  readonly loser: ProbeResult;
  /** Whether the loser's other entries are gone too. */
  readonly replaces: boolean;
}

interface KeyPair {
  readonly keys: readonly [ProbeResult, ProbeResult];
  readonly entry: string;
  readonly maps: readonly MarkerHit[];
}

interface Result extends Precedence {
  readonly pair: KeyPair;
}

const FURTHER_RENDERS = 2;

export async function findPrecedence(prober: Prober, live: readonly ProbeResult[]): Promise<Precedence[]> {
  const pairs = overlappingPairs(live.filter(({ sideEffect, candidate }) => !sideEffect && !candidate.oneEntry));
  const results = await testPairs(prober, pairs);
  // Where three keys meet and one is gone, either of the others may have replaced it.
  const isDoubtful = ({ pair, replaces }: Result): boolean => replaces && !isIsolated(pair, pairs);
  const groups: KeyPair[][] = Array.from({ length: FURTHER_RENDERS }, () => []);
  for (const { pair } of results.filter(isDoubtful)) {
    const staysApart = (group: KeyPair[]): boolean => [...group, pair].every((one, _, all) => isIsolated(one, all));
    groups.find(staysApart)?.push(pair);
  }
  const repeated = await Promise.all(groups.map((group) => testPairs(prober, group)));
  return [...results.filter((result) => !isDoubtful(result)), ...repeated.flat()];
}

/** Whether no third key of a render lands in the maps that two keys share. */
function isIsolated({ keys, maps }: KeyPair, rendered: readonly KeyPair[]): boolean {
  const shared = new Set(maps.map(fieldId));
  const others = new Set(rendered.flatMap((pair) => pair.keys).filter((key) => !keys.includes(key)));
  return ![...others].some(({ hits }) => hits.some((map) => shared.has(fieldId(map))));
}

/** One render holds many pairs: both keys set one entry, each to its own marker. */
async function testPairs({ baseline, values, render }: Prober, pairs: readonly KeyPair[]): Promise<Result[]> {
  if (pairs.length === 0) return [];
  const markerFor = ({ candidate }: ProbeResult): string => markerOf(candidate.key);
  const entries = pairs.flatMap(({ keys, entry }) =>
    keys.flatMap((member) =>
      [entry, markerFor(member)].map((name) => entryUnder(member.candidate, name, markerFor(member))),
    ),
  );
  const result = await render(writeEntries(entries, values));
  if (result instanceof Refusal) return [];

  const { differences, duplicates } = compareRenders(baseline, result);
  const rendered = new Map(differences.map((difference) => [fieldId(difference), difference.after]));
  const twice = new Set(duplicates.map(fieldId));
  const at = ({ object, path }: MarkerHit, entry: string): string => fieldId({ object, path: [...path, entry] });
  return pairs.flatMap((pair) => {
    const { keys, entry, maps } = pair;
    if (maps.some((map) => twice.has(fieldId(map)) || twice.has(at(map, entry)))) return [];
    const winner = keys.find((member) => maps.every((map) => rendered.get(at(map, entry)) === markerFor(member)));
    const loser = keys.find((member) => member !== winner);
    if (!winner || !loser) return [];
    return [{ pair, winner, loser, replaces: maps.some((map) => !rendered.has(at(map, markerFor(loser)))) }];
  });
}

function overlappingPairs(live: readonly ProbeResult[]): KeyPair[] {
  const hits = live.flatMap((result, index) => result.hits.map((map) => ({ result, index, map })));
  const meetings = [...groupBy(hits, ({ map }) => fieldId(map)).values()].flatMap((present) =>
    present.flatMap((one, position) => present.slice(position + 1).map((other) => ({ one, other }))),
  );
  const byPair = groupBy(meetings, ({ one, other }) => `kubestamp-pair-${one.index}-${other.index}`);
  return [...byPair].map(([entry, group]) => {
    const [{ one, other }] = group;
    return { keys: [one.result, other.result], entry, maps: group.map(({ one }) => one.map) };
  });
}
