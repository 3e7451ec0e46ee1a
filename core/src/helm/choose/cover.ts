import type { Rule } from "../../rules/model.ts";
import { spotId } from "../spot.ts";
import type { Wanted } from "../wanted.ts";
import { isAmong } from "./bound-key.ts";
import type { Offer } from "./offers.ts";

interface Cover {
  readonly offers: readonly Offer[];
  readonly reached: number;
  readonly spill: number;
}

const NOTHING: Cover = { offers: [], reached: 0, spill: 0 };

/**
 * Among the offers for one entry, a few that make as many changes as can be, with the least spill. It takes the widest
 * first. As that may shut out a better pair, it also tries doing without each one that it took.
 */
export function cover(offers: readonly Offer[]): readonly Offer[] {
  const usable = offers.filter(({ obstacle, hits }) => !obstacle && hits.length > 0).sort(byPreference);
  const exactFirst = usable.toSorted((a, b) => Math.sign(a.spill.length) - Math.sign(b.spill.length));
  const meet = meetings(usable);
  const attempts = [exactFirst, usable].flatMap((order) => {
    const first = greedy(order, meet);
    const wide = first.offers.filter((offer) => (meet.get(offer)?.size ?? 0) > 1);
    return [first, ...wide.map((left) => greedy(order.toSpliced(order.indexOf(left), 1), meet))];
  });
  const [best = NOTHING] = attempts.sort(
    (a, b) => b.reached - a.reached || a.spill - b.spill || a.offers.length - b.offers.length,
  );
  return best.offers;
}

/** The changes that an offer makes in the company of others: its hits, less those where another one overrides it. */
export function shareOf(offer: Offer, company: readonly Offer[]): Wanted[] {
  const stronger = company.filter((other) => other.entry === offer.entry && overrides(other, offer));
  const taken = new Set(stronger.flatMap(({ hits }) => hits));
  return offer.hits.filter((hit) => !taken.has(hit));
}

type Meetings = ReadonlyMap<Offer, ReadonlySet<Offer>>;

/** For each offer, the others that land in one of its maps. */
function meetings(offers: readonly Offer[]): Meetings {
  return new Map(
    offers.map((offer) => {
      const own = new Set(offer.footprint);
      return [offer, new Set(offers.filter((other) => other !== offer && other.footprint.some((id) => own.has(id))))];
    }),
  );
}

function greedy(order: readonly Offer[], meet: Meetings): Cover {
  // Two keys in one map print the entry twice, unless the chart is known to merge them.
  const getsAlong = (offer: Offer, company: readonly Offer[]): boolean =>
    company.every((other) => !meet.get(offer)?.has(other) || overrides(offer, other) || overrides(other, offer));
  const chosen: Offer[] = [];
  const reached = new Set<Wanted>();
  for (const offer of order) {
    if (offer.hits.every((hit) => reached.has(hit)) || !getsAlong(offer, chosen)) continue;
    const company = [...chosen, offer];
    const corrects = (other: Offer, clash: Wanted): boolean => other.hits.includes(clash) && overrides(other, offer);
    const isCorrected = offer.clashes.every((clash) => {
      if (company.some((other) => corrects(other, clash))) return true;
      const found = order.find((other) => corrects(other, clash) && !other.clashes.length && getsAlong(other, company));
      if (found) company.push(found);
      return found !== undefined;
    });
    if (!isCorrected) continue;
    for (const added of company.slice(chosen.length)) {
      chosen.push(added);
      for (const hit of added.hits) reached.add(hit);
    }
  }
  return {
    offers: chosen,
    reached: reached.size,
    spill: new Set(chosen.flatMap(({ spill }) => spill.map(spotId))).size,
  };
}

function overrides(offer: Offer, other: Offer): boolean {
  return isAmong(other.key, offer.key.overrides);
}

/** Between keys that do the same, a rule for one component gets that component's key, and any other the global one. */
function byPreference(a: Offer, b: Offer): number {
  const depth = ({ key: { key } }: Offer): number => (key[0] === "global" ? 0 : key.length);
  const rank = (offer: Offer): number =>
    offer.hits.every(({ change }) => picksComponent(change.rule)) ? -depth(offer) : depth(offer);
  return (
    b.hits.length - a.hits.length ||
    a.clashes.length - b.clashes.length ||
    a.spill.length - b.spill.length ||
    rank(a) - rank(b)
  );
}

function picksComponent({ match }: Rule): boolean {
  return match.some(({ names, sources, labels, annotations }) => names ?? sources ?? labels ?? annotations);
}
