import type { Input, Manifest } from "../manifest/model.ts";
import type { BoundKey, Site } from "./choose/bound-key.ts";
import { type Identity, pairObjects } from "./compare/pairing.ts";
import { detectChart, detectRelease, detectSubcharts } from "./detect.ts";
import { type ChartProfile, type ProfileTarget, RELEASE_PLACEHOLDER } from "./profile.ts";
import { chartNameOf, isFromCrdsFolder, sourceInChart, subchartPath } from "./source.ts";
import { embeddedUnder } from "./spot.ts";

/** A profile laid over a render. */
export interface Fit {
  readonly keys: readonly BoundKey[];
  /** Rendered objects of which the profile knows nothing. */
  readonly unseen: readonly Manifest[];
  /** Sentences, one for each chart or subchart that the render has in another version. */
  readonly otherVersions: readonly string[];
}

const SHARE_THAT_FITS = 2 / 3;

/** How far a profile's templates are the render's, from 0 to 1. It is 0 for another vendor's chart of the same name. */
export function likeness(profile: ChartProfile, input: Input): number {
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
  if (shared === 0 || shared < Math.min(these.size, those.size) * SHARE_THAT_FITS) return 0;
  return shared / Math.max(these.size, those.size);
}

export function fitProfile(profile: ChartProfile, input: Input, release = detectRelease(input)): Fit {
  const rendered = templatedBy(profile, input).map((manifest) => ({ ...profileIdentity(manifest, release), manifest }));
  const pairs = pairObjects(profile.objects, rendered);
  const manifests = profile.objects.map((object) => pairs.get(object)?.manifest);
  const seen = new Set(manifests);
  const sitesOf = ({ path, embedded, objects }: ProfileTarget): Site[] =>
    objects.flatMap((position) => {
      const host = manifests[position];
      const object = host && embedded ? embeddedUnder(host, embedded.key)[embedded.position] : host;
      return object ? [{ object, path }] : [];
    });
  return {
    keys: profile.keys.map(({ targets, ...traits }) => ({
      ...traits,
      sites: targets.filter(({ conditional }) => !conditional).flatMap(sitesOf),
      conditionalSites: targets.filter(({ conditional }) => conditional).flatMap(sitesOf),
    })),
    unseen: input.objects.filter((object) => !seen.has(object) && !isFromCrdsFolder(object)),
    otherVersions: otherVersions(profile, input),
  };
}

/** An object as a profile names it. */
export function profileIdentity(object: Manifest, release: string | undefined): Identity {
  const name = `-${object.name ?? ""}-`.replace(`-${release ?? RELEASE_PLACEHOLDER}-`, `-${RELEASE_PLACEHOLDER}-`);
  return { source: sourceInChart(object), kind: object.kind, name: name.slice(1, -1) };
}

function templatedBy({ chart }: ChartProfile, input: Input): Manifest[] {
  return input.objects.filter((object) => chartNameOf(object) === chart.name && !isFromCrdsFolder(object));
}

function otherVersions(profile: ChartProfile, input: Input): string[] {
  const rendered = [detectChart(input), ...detectSubcharts(templatedBy(profile, input))];
  return [profile.chart, ...profile.subcharts].flatMap(({ name, version }) => {
    const found = rendered.find((chart) => chart?.name === name)?.version;
    if (!found || !version || found === version) return [];
    return [`The profile was learned from ${name} ${version}, but this render is of version ${found}.`];
  });
}
