import { embeddedUnder } from "../../helm/compare/field-ref.ts";
import { isOutsideLists, type ValuesKey } from "../../helm/values-file.ts";
import { type ChartIdentity, detectSubcharts } from "../../manifest/detect-release.ts";
import type { Input, Manifest } from "../../manifest/model.ts";
import { groupBy } from "../../value/maps.ts";
import { mappingAt } from "../../value/value.ts";
import type { MarkerHit, ProbeResult } from "./markers.ts";
import { profileIdentity, templatedBy } from "./match.ts";
import type { Precedence } from "./precedence.ts";
import {
  type ChartProfile,
  type LearnedChart,
  type LearnedKey,
  PROFILE_VERSION,
  type ProfileTarget,
} from "./profile.ts";

export interface ProbedChart {
  readonly chart: ChartIdentity;
  readonly release: string | undefined;
  readonly baseline: Input;
  readonly results: readonly ProbeResult[];
  readonly precedence: readonly Precedence[];
}

export function describeChart({ chart, release, baseline, results, precedence }: ProbedChart): LearnedChart {
  const objects = templatedBy({ chart }, baseline);
  const positions = new Map(objects.map(({ index }, position) => [index, position]));
  return {
    version: PROFILE_VERSION,
    chart,
    subcharts: detectSubcharts(objects),
    objects: objects.map((object) => profileIdentity(object, release)),
    entries: [...new Set(results.flatMap(({ hits }) => hits.flatMap(entriesIn)))].sort(),
    keys: results.map((result) => {
      const wins = precedence.filter(({ winner }) => winner === result);
      const { hits, conditional = [] } = result;
      const unsure = targetsOf(conditional, positions).map((target) => ({ ...target, conditional: true as const }));
      return describeKey(result, [...targetsOf(hits, positions), ...unsure], wins);
    }),
  };
}

/** A profile holds none of the user's values, so it cannot repeat a list. It leaves out the keys that need that. */
export function toProfile(learned: LearnedChart): ChartProfile {
  const keys = learned.keys.flatMap(({ key, targets, items, overrides, replaces, ...traits }) => {
    if (items || !isOutsideLists(key)) return [];
    return {
      key,
      targets,
      ...traits,
      ...(overrides && { overrides: overrides.filter(isOutsideLists) }),
      ...(replaces && { replaces: replaces.filter(isOutsideLists) }),
    };
  });
  return { ...learned, keys };
}

function describeKey(result: ProbeResult, targets: ProfileTarget[], wins: readonly Precedence[]): LearnedKey {
  const { candidate, hits, sideEffect } = result;
  // In an embedded Go template the marker's braces read as an action, and say nothing about `tpl`.
  const tpl = agreed(hits.filter(({ object }) => !object.host).map((hit) => hit.tpl));
  const unquoted = agreed(hits.map((hit) => hit.unquoted));
  const losers = (pairs: readonly Precedence[]): ValuesKey[] => pairs.map(({ loser }) => loser.candidate.key);
  const replaced = wins.filter(({ replaces }) => replaces);
  return {
    key: candidate.key,
    targets,
    ...(candidate.holds.length > 0 && { holds: candidate.holds }),
    ...(candidate.removable.length > 0 && { removable: candidate.removable }),
    ...(candidate.childrenRead.length > 0 && { singledOut: candidate.childrenRead }),
    ...(wins.length > 0 && { overrides: losers(wins) }),
    ...(replaced.length > 0 && { replaces: losers(replaced) }),
    ...(tpl && { tpl: tpl === -1 ? "mixed" : tpl }),
    ...(unquoted && { unquoted }),
    ...(candidate.text && { text: candidate.text.isUsers || candidate.text.present }),
    ...(candidate.items && { items: candidate.items }),
    ...(candidate.oneEntry && { oneEntry: true }),
    ...(sideEffect && { sideEffect }),
  };
}

function entriesIn({ object, path }: MarkerHit): string[] {
  return Object.keys(mappingAt(object.value, path) ?? {});
}

function agreed<T>(observed: readonly T[]): T | "mixed" | undefined {
  return new Set(observed).size > 1 ? "mixed" : observed[0];
}

function targetsOf(hits: readonly MarkerHit[], positions: ReadonlyMap<number, number>): ProfileTarget[] {
  const placed = hits.map(({ object, path }) => ({ place: { path, ...placeIn(object) }, object }));
  return [...groupBy(placed, ({ place }) => JSON.stringify(place)).values()].flatMap((group) => {
    const objects = group.flatMap(({ object }) => positions.get(object.index) ?? []).sort((a, b) => a - b);
    return objects.length > 0 ? [{ ...group[0].place, objects }] : [];
  });
}

function placeIn({ host, embeddedAt }: Manifest): Pick<ProfileTarget, "embedded"> {
  if (!host || !embeddedAt) return {};
  const { key } = embeddedAt;
  const position = embeddedUnder(host, key).findIndex((held) => held.embeddedAt?.position === embeddedAt.position);
  return { embedded: { key, position } };
}
