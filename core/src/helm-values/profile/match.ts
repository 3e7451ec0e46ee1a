import { embeddedUnder, fieldId } from "../../helm/compare/field-ref.ts";
import { type Identity, pairObjects } from "../../helm/compare/pairing.ts";
import { detectChart, detectSubcharts } from "../../manifest/detect-release.ts";
import { chartNameOf, isFromCrdsFolder, sourceInChart, subchartPath } from "../../manifest/helm-source.ts";
import type { Input, Manifest } from "../../manifest/model.ts";
import { mappingAt, valueAt } from "../../value/value.ts";
import type { MatchedKey, MetadataMap } from "./matched-key.ts";
import { type LearnedChart, type ProfileTarget, RELEASE_PLACEHOLDER } from "./profile.ts";

/** A profile laid over a render. */
export interface ProfileMatch {
  readonly keys: readonly MatchedKey[];
  /** Rendered objects of which the profile knows nothing. */
  readonly unseen: readonly Manifest[];
  /** Sentences, one for each chart or subchart that the render has in another version. */
  readonly otherVersions: readonly string[];
}

const MIN_SHARED_TEMPLATES = 2 / 3;

/** How far a profile's templates are the render's, from 0 to 1. It is 0 for another vendor's chart of the same name. */
export function similarity(profile: LearnedChart, input: Input): number {
  if (detectChart(input)?.name !== profile.chart.name) return 0;
  const [known, rendered] = [
    profile.objects.map(({ source }) => source),
    templatedBy(profile, input).map(sourceInChart),
  ];
  // Subcharts come and go with values, so they count only for an umbrella that has nothing else.
  const isOwn = (source: string): boolean => subchartPath(source).length === 0;
  const counts = known.some(isOwn) && rendered.some(isOwn) ? isOwn : (): boolean => true;
  const [these, those] = [new Set(known.filter(counts)), new Set(rendered.filter(counts))];
  const shared = [...these].filter((source) => those.has(source)).length;
  if (shared === 0 || shared < Math.min(these.size, those.size) * MIN_SHARED_TEMPLATES) return 0;
  return shared / Math.max(these.size, those.size);
}

export function matchProfile(profile: LearnedChart, input: Input, release: string | undefined): ProfileMatch {
  const rendered = templatedBy(profile, input).map((manifest) => ({ ...profileIdentity(manifest, release), manifest }));
  const pairs = pairObjects(profile.objects, rendered);
  const manifests = profile.objects.map((object) => pairs.get(object)?.manifest);
  const seen = new Set(manifests);
  const mapsOf = ({ path, embedded, objects }: ProfileTarget): MetadataMap[] =>
    objects.flatMap((position) => {
      const host = manifests[position];
      const object = host && embedded ? embeddedUnder(host, embedded.key)[embedded.position] : host;
      return object ? [{ object, path }] : [];
    });
  const keys = profile.keys.map(({ targets, ...traits }) => ({
    ...traits,
    maps: targets.filter(({ conditional }) => !conditional).flatMap(mapsOf),
    conditionalMaps: targets.filter(({ conditional }) => conditional).flatMap(mapsOf),
  }));
  return {
    keys: profile.entries ? withUsersEntries(keys, new Set(profile.entries)) : keys,
    unseen: input.objects.filter((object) => !seen.has(object) && !isFromCrdsFolder(object)),
    otherVersions: otherVersions(profile, input),
  };
}

/** An entry that the chart does not write comes from the user's values: from the widest key that has it in all of its maps. */
function withUsersEntries(keys: readonly MatchedKey[], chartEntries: ReadonlySet<string>): MatchedKey[] {
  const explained = new Set<string>();
  const usersEntries = ({ maps }: MatchedKey): string[] =>
    Object.entries(mappingAt(maps[0]?.object.value, maps[0]?.path ?? []) ?? {}).flatMap(([name, value]) => {
      if (chartEntries.has(name)) return [];
      const fields = maps.map(({ object, path }) => ({ object, path: [...path, name] }));
      if (fields.some((field) => valueAt(field.object.value, field.path) !== value || explained.has(fieldId(field))))
        return [];
      for (const field of fields) explained.add(fieldId(field));
      return name;
    });
  const widestFirst = keys.toSorted((a, b) => b.maps.length - a.maps.length);
  const found = new Map(widestFirst.map((key) => [key, usersEntries(key)]));
  return keys.map((key) => ({ ...key, assumed: found.get(key) }));
}

/** An object as a profile names it. */
export function profileIdentity(object: Manifest, release: string | undefined): Identity {
  const name = `-${object.name ?? ""}-`.replace(`-${release ?? RELEASE_PLACEHOLDER}-`, `-${RELEASE_PLACEHOLDER}-`);
  return { source: sourceInChart(object), kind: object.kind, name: name.slice(1, -1) };
}

export function templatedBy({ chart }: Pick<LearnedChart, "chart">, input: Input): Manifest[] {
  return input.objects.filter((object) => chartNameOf(object) === chart.name && !isFromCrdsFolder(object));
}

function otherVersions(profile: LearnedChart, input: Input): string[] {
  const rendered = [detectChart(input), ...detectSubcharts(templatedBy(profile, input))];
  return [profile.chart, ...profile.subcharts].flatMap(({ name, version }) => {
    const found = rendered.find((chart) => chart?.name === name)?.version;
    if (!found || !version || found === version) return [];
    return [`The profile was learned from ${name} ${version}, but this render is of version ${found}.`];
  });
}
