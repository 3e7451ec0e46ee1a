import type { Input, Manifest } from "../../manifest/model.ts";
import { groupBy } from "../../value/group-by.ts";
import { detectSubcharts } from "../detect.ts";
import { profileIdentity } from "../fit.ts";
import type { ChartIdentity } from "../plan.ts";
import { type ChartProfile, PROFILE_VERSION, type ProfileKey, type ProfileTarget } from "../profile.ts";
import { chartNameOf, isFromCrdsFolder } from "../source.ts";
import { embeddedUnder } from "../spot.ts";
import type { ValuesKey } from "../values-tree.ts";
import type { Landing, Sighting } from "./markers.ts";
import type { Precedence } from "./precedence.ts";

export interface Evidence {
  readonly chart: ChartIdentity;
  readonly release: string | undefined;
  readonly baseline: Input;
  readonly sightings: readonly Sighting[];
  readonly precedence: readonly Precedence[];
}

export function buildProfile({ chart, release, baseline, sightings, precedence }: Evidence): ChartProfile {
  const objects = baseline.objects.filter((object) => chartNameOf(object) === chart.name && !isFromCrdsFolder(object));
  const positions = new Map(objects.map(({ index }, position) => [index, position]));
  return {
    version: PROFILE_VERSION,
    chart,
    subcharts: detectSubcharts(objects),
    objects: objects.map((object) => profileIdentity(object, release)),
    keys: sightings.map((sighting) => {
      const wins = precedence.filter(({ winner }) => winner === sighting);
      const { landings, conditional = [] } = sighting;
      const unsure = targetsOf(conditional, positions).map((target) => ({ ...target, conditional: true as const }));
      return describeKey(sighting, [...targetsOf(landings, positions), ...unsure], wins);
    }),
  };
}

function describeKey(sighting: Sighting, targets: ProfileTarget[], wins: readonly Precedence[]): ProfileKey {
  const { candidate, landings, sideEffect } = sighting;
  // In an embedded Go template the marker's braces read as an action, and say nothing about `tpl`.
  const tpl = agreed(landings.filter(({ object }) => !object.host).map((landing) => landing.tpl));
  const unquoted = agreed(landings.map((landing) => landing.unquoted));
  const losers = (contests: readonly Precedence[]): ValuesKey[] => contests.map(({ loser }) => loser.candidate.key);
  const replaced = wins.filter(({ replaces }) => replaces);
  return {
    key: candidate.key,
    targets,
    ...(candidate.holds.length > 0 && { holds: candidate.holds }),
    ...(candidate.removable.length > 0 && { removable: candidate.removable }),
    ...(candidate.singledOut.length > 0 && { singledOut: candidate.singledOut }),
    ...(wins.length > 0 && { overrides: losers(wins) }),
    ...(replaced.length > 0 && { replaces: losers(replaced) }),
    ...(tpl && { tpl: tpl === -1 ? "mixed" : tpl }),
    ...(unquoted && { unquoted }),
    ...(candidate.text && { text: candidate.text.isUsers || candidate.text.present }),
    ...(candidate.oneEntry && { oneEntry: true }),
    ...(sideEffect && { sideEffect }),
  };
}

function agreed<T>(observed: readonly T[]): T | "mixed" | undefined {
  return new Set(observed).size > 1 ? "mixed" : observed[0];
}

function targetsOf(landings: readonly Landing[], positions: ReadonlyMap<number, number>): ProfileTarget[] {
  const hits = landings.map(({ object, path }) => ({ place: { path, ...placeIn(object) }, object }));
  return [...groupBy(hits, ({ place }) => JSON.stringify(place)).values()].flatMap((group) => {
    const objects = group.flatMap(({ object }) => positions.get(object.index) ?? []).sort((a, b) => a - b);
    return group[0] && objects.length > 0 ? [{ ...group[0].place, objects }] : [];
  });
}

function placeIn({ host, embeddedAt }: Manifest): Pick<ProfileTarget, "embedded"> {
  if (!host || !embeddedAt) return {};
  const { key } = embeddedAt;
  const position = embeddedUnder(host, key).findIndex((held) => held.embeddedAt?.position === embeddedAt.position);
  return { embedded: { key, position } };
}
