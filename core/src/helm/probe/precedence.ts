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

/** One render settles all pairs: both keys of a pair set one entry, each to its own marker. */
export async function findPrecedence({ baseline, render }: Prober, live: readonly Sighting[]): Promise<Precedence[]> {
  const contests = contestsAmong(live.filter(({ sideEffect, candidate }) => !sideEffect && !candidate.oneEntry));
  if (contests.length === 0) return [];
  const markerFor = ({ candidate }: Sighting): string => markerOf(candidate.key);
  const entries = contests.flatMap(({ rivals, entry }) =>
    rivals.flatMap((rival) =>
      [entry, markerFor(rival)].map((name) => ({ key: rival.candidate.key, entry: name, value: markerFor(rival) })),
    ),
  );
  const result = await tryRender(render, valuesOf(entries));
  if (result instanceof RenderFailure) return [];

  const { departures, duplicates } = compareRenders(baseline, result);
  const rendered = new Map(departures.map((departure) => [spotId(departure), departure.after]));
  const twice = new Set(duplicates.map(spotId));
  const at = ({ object, path }: Landing, entry: string): string => spotId({ object, path: [...path, entry] });
  return contests.flatMap(({ rivals, entry, maps }) => {
    if (maps.some((map) => twice.has(spotId(map)) || twice.has(at(map, entry)))) return [];
    const winner = rivals.find((rival) => maps.every((map) => rendered.get(at(map, entry)) === markerFor(rival)));
    const loser = rivals.find((rival) => rival !== winner);
    if (!winner || !loser) return [];
    return [{ winner, loser, replaces: maps.some((map) => !rendered.has(at(map, markerFor(loser)))) }];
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
