import { groupBy } from "../../value/group-by.ts";
import { valueAt } from "../../value/value.ts";
import type { UnreachedReason } from "../plan.ts";
import { isGuardedMap, isPlainMetadata, mapOf, spotId } from "../spot.ts";
import { keyName } from "../values-tree.ts";
import type { Wanted } from "../wanted.ts";
import type { BoundKey, Site } from "./bound-key.ts";
import { encodeValue } from "./encode.ts";

export type Obstacle = Exclude<UnreachedReason, "crds-folder" | "not-metadata" | "unseen-object" | "no-key">;

/** One line that the snippet could have: an entry under a key, with all that it would do. */
export interface Offer {
  readonly id: string;
  readonly key: BoundKey;
  readonly entry: string;
  /** As the rules want it; null removes. */
  readonly value: string | null;
  /** As the values file must spell it. */
  readonly written: string | null;
  readonly sites: readonly Site[];
  /** The ids of the maps in which it may collide with another key. */
  readonly footprint: readonly string[];
  readonly hits: readonly Wanted[];
  /** Where the rules want another value. Such an offer is of use only if other keys override it there. */
  readonly clashes: readonly Wanted[];
  readonly spill: readonly Site[];
  readonly obstacle: Obstacle | undefined;
}

/** What a render showed of one offer. It outranks what the markers showed. */
export interface Trial {
  readonly sites?: readonly Site[];
  readonly obstacle?: Obstacle;
}

export interface Terms {
  readonly allowSpill: boolean;
  /** Whether a render will check the choice, so that what only may go wrong is worth a try. */
  readonly willVerify: boolean;
  readonly trials: ReadonlyMap<string, Trial>;
}

/** The offers for each entry that the rules set or remove. */
export function offersFor(wanted: readonly Wanted[], keys: readonly BoundKey[], terms: Terms): Offer[][] {
  const settable = wanted.filter(
    ({ path, change }) =>
      typeof path.at(-1) === "string" && (change.after === undefined || typeof change.after === "string"),
  );
  return [...groupBy(settable, ({ path }) => String(path.at(-1)))].map(([entry, changes]) => {
    const wantedIn = new Map(changes.map((change) => [spotId(mapOf(change)), change]));
    return keys.flatMap((key) => {
      const values = new Set(key.sites.flatMap((site) => wantedIn.get(spotId(site)) ?? []).map(wantedValue));
      return [...values].map((value) => makeOffer(key, entry, value, wantedIn, terms));
    });
  });
}

function wantedValue({ change }: Wanted): string | null {
  return typeof change.after === "string" ? change.after : null;
}

function makeOffer(
  key: BoundKey,
  entry: string,
  value: string | null,
  wantedIn: ReadonlyMap<string, Wanted>,
  { allowSpill, willVerify, trials }: Terms,
): Offer {
  const id = JSON.stringify([keyName(key.key), entry, value]);
  const trial = trials.get(id);
  const sites = trial?.sites ?? key.sites;
  const present = ({ object, path }: Site): unknown => valueAt(object.value, [...path, entry]);
  const met = sites.flatMap((site) => wantedIn.get(spotId(site)) ?? []);
  const spill = sites.filter((site) => !wantedIn.has(spotId(site)) && (present(site) ?? null) !== value);
  const written = value === null ? null : encodeValue(value, key);
  const holdsEntry = key.holds?.includes(entry) ?? false;

  const obstacles: [Obstacle, boolean][] = [
    ["selector", spill.some(({ path }) => isGuardedMap(path))],
    ["side-effect", spill.some(({ path }) => !isPlainMetadata(path))],
    ["side-effect", key.sideEffect === true && !(willVerify && allowSpill)],
    ["not-removable", value === null && !(willVerify ? holdsEntry : key.removable?.includes(entry))],
    // Most charts would then print the entry twice, and some would carry the new value into a selector.
    ["chart-writes-it", !willVerify && !holdsEntry && sites.some((site) => present(site) !== undefined)],
    ["chart-writes-it", !willVerify && (key.singledOut?.includes(entry) ?? false)],
    ["given-as-text", key.text === true],
    ["value-altered", written === undefined],
    ["side-effect", spill.some((site) => present(site) !== undefined)],
    ["spill", spill.length > 0 && !allowSpill],
  ];
  return {
    id,
    key,
    entry,
    value,
    written: written ?? null,
    sites,
    footprint: [...sites, ...((!willVerify && key.conditionalSites) || [])].map(spotId),
    hits: met.filter((change) => wantedValue(change) === value),
    clashes: met.filter((change) => wantedValue(change) !== value),
    spill,
    obstacle: trial?.obstacle ?? obstacles.find(([, applies]) => applies)?.[0],
  };
}
