import type { Mapping } from "../../value/value.ts";
import { spotId } from "../spot.ts";
import { valuesOf } from "../values-tree.ts";
import type { Wanted } from "../wanted.ts";
import { type BoundKey, isAmong } from "./bound-key.ts";
import { cover } from "./cover.ts";
import { type Offer, offersFor, type Terms } from "./offers.ts";

export interface Choice {
  readonly chosen: readonly Offer[];
  /** All that were considered, from which to tell why a change is missed. */
  readonly offers: readonly Offer[];
}

/** Picks few keys that make the wanted changes and, unless spill is allowed, nothing else. */
export function choose(wanted: readonly Wanted[], keys: readonly BoundKey[], terms: Terms): Choice {
  const byEntry = offersFor(wanted, keys, terms);
  const offers = byEntry.flat();
  const shutOut = new Set<Offer>();
  for (;;) {
    const covered = byEntry.flatMap((group) => cover(group.filter((offer) => !shutOut.has(offer))));
    const repeats = repeatsFor(covered, offers);
    const unfit = covered.filter(
      (offer) =>
        (offer.key.oneEntry && covered.find(({ key }) => key === offer.key) !== offer) ||
        repeats.some(({ key, repeat }) => key === offer.key && !repeat),
    );
    if (unfit.length === 0) return { chosen: [...covered, ...repeats.flatMap(({ repeat }) => repeat ?? [])], offers };
    for (const offer of unfit) shutOut.add(offer);
  }
}

/** A key that replaces another in its maps must repeat that one's entries, or they would be lost there. */
function repeatsFor(chosen: readonly Offer[], offers: readonly Offer[]): { key: BoundKey; repeat?: Offer }[] {
  return [...new Set(chosen.map(({ key }) => key))].flatMap((key) => {
    const maps = new Set(key.sites.map(spotId));
    const isLost = ({ key: other, entry, sites }: Offer): boolean =>
      isAmong(other, key.replaces) &&
      sites.some((site) => maps.has(spotId(site))) &&
      !chosen.some((own) => own.key === key && own.entry === entry);
    return chosen.filter(isLost).map(({ entry, value }) => {
      const same = offers.find((offer) => offer.key === key && offer.entry === entry && offer.value === value);
      return { key, repeat: same && !same.obstacle && same.clashes.length === 0 ? same : undefined };
    });
  });
}

export function valuesFor(offers: readonly Offer[]): Mapping {
  return valuesOf(
    offers.map(({ key: { key, text }, entry, written }) => ({
      key,
      entry,
      value: written,
      text: text === true ? "" : text,
    })),
  );
}
