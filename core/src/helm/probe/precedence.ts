import { groupBy } from "../../value/group-by.ts";
import { compareRenders } from "../compare/compare.ts";
import { RenderFailure, tryRender } from "../render.ts";
import { spotId } from "../spot.ts";
import { valuesOf } from "../values-tree.ts";
import { type Landing, markerOf, type Sighting } from "./markers.ts";
import type { Prober } from "./rounds.ts";

/** Of two keys that share maps, the one whose value stands in all of them, once. */
export interface Precedence {
  readonly winner: Sighting;
  readonly loser: Sighting;
  /** Whether the loser's other entries are gone too. */
  readonly replaces: boolean;
}

interface Contest {
  readonly rivals: readonly [Sighting, Sighting];
  readonly entry: string;
  readonly maps: readonly Landing[];
}

interface Result extends Precedence {
  readonly contest: Contest;
}

const FURTHER_RENDERS = 2;

export async function findPrecedence(prober: Prober, live: readonly Sighting[]): Promise<Precedence[]> {
  const contests = contestsAmong(live.filter(({ sideEffect, candidate }) => !sideEffect && !candidate.oneEntry));
  const results = await hold(prober, contests);
  // Where three keys meet and one is gone, either of the others may have replaced it.
  const isDoubtful = ({ contest, replaces }: Result): boolean => replaces && !isDuel(contest, contests);
  const groups: Contest[][] = Array.from({ length: FURTHER_RENDERS }, () => []);
  for (const { contest } of results.filter(isDoubtful)) {
    const staysApart = (group: Contest[]): boolean => [...group, contest].every((one, _, all) => isDuel(one, all));
    groups.find(staysApart)?.push(contest);
  }
  const repeated = await Promise.all(groups.map((group) => hold(prober, group)));
  return [...results.filter((result) => !isDoubtful(result)), ...repeated.flat()];
}

/** Whether no third key of a render lands in the maps that two rivals share. */
function isDuel({ rivals, maps }: Contest, rendered: readonly Contest[]): boolean {
  const shared = new Set(maps.map(spotId));
  const others = new Set(rendered.flatMap((contest) => contest.rivals).filter((key) => !rivals.includes(key)));
  return ![...others].some(({ landings }) => landings.some((map) => shared.has(spotId(map))));
}

/** One render holds many contests: both rivals set one entry, each to its own marker. */
async function hold({ baseline, render }: Prober, contests: readonly Contest[]): Promise<Result[]> {
  if (contests.length === 0) return [];
  const markerFor = ({ candidate }: Sighting): string => markerOf(candidate.key);
  const entries = contests.flatMap(({ rivals, entry }) =>
    rivals.flatMap((rival) => {
      const { key, text } = rival.candidate;
      return [entry, markerFor(rival)].map((name) => ({
        key,
        text: text?.present,
        entry: name,
        value: markerFor(rival),
      }));
    }),
  );
  const result = await tryRender(render, valuesOf(entries));
  if (result instanceof RenderFailure) return [];

  const { departures, duplicates } = compareRenders(baseline, result);
  const rendered = new Map(departures.map((departure) => [spotId(departure), departure.after]));
  const twice = new Set(duplicates.map(spotId));
  const at = ({ object, path }: Landing, entry: string): string => spotId({ object, path: [...path, entry] });
  return contests.flatMap((contest) => {
    const { rivals, entry, maps } = contest;
    if (maps.some((map) => twice.has(spotId(map)) || twice.has(at(map, entry)))) return [];
    const winner = rivals.find((rival) => maps.every((map) => rendered.get(at(map, entry)) === markerFor(rival)));
    const loser = rivals.find((rival) => rival !== winner);
    if (!winner || !loser) return [];
    return [{ contest, winner, loser, replaces: maps.some((map) => !rendered.has(at(map, markerFor(loser)))) }];
  });
}

function contestsAmong(live: readonly Sighting[]): Contest[] {
  const landings = live.flatMap((sighting, index) => sighting.landings.map((map) => ({ sighting, index, map })));
  const meetings = [...groupBy(landings, ({ map }) => spotId(map)).values()].flatMap((present) =>
    present.flatMap((one, position) => present.slice(position + 1).map((other) => ({ one, other }))),
  );
  const byPair = groupBy(meetings, ({ one, other }) => `kubestamp-pair-${one.index}-${other.index}`);
  return [...byPair].flatMap(([entry, [first, ...others]]): Contest[] => {
    if (!first) return [];
    const maps = [first, ...others].map(({ one }) => one.map);
    return [{ rivals: [first.one.sighting, first.other.sighting], entry, maps }];
  });
}
