import { count } from "../../findings/words.ts";
import type { Manifest } from "../../manifest/model.ts";
import { groupBy } from "../../value/group-by.ts";
import type { Unreached, UnreachedReason } from "../plan.ts";
import { isFromCrdsFolder } from "../source.ts";
import { isPlainMetadata, plainSpot } from "../spot.ts";
import { keyName } from "../values-tree.ts";
import type { Wanted } from "../wanted.ts";
import type { Choice } from "./choose.ts";
import type { Obstacle, Offer } from "./offers.ts";

/** What is wrong with a key, from the mildest. A change is explained by the key that came closest. */
const OBSTACLES: Record<Obstacle, (offer: Offer) => string> = {
  "not-in-render": () => "was expected to make this change, but the render does not have it",
  spill: ({ spill, clashes }) => `would also change ${count(spill.length + clashes.length, "other place")}`,
  overlap: () => "would collide with another line of the snippet",
  "chart-writes-it": () => "cannot safely set an entry that the chart writes itself",
  "not-removable": () => "cannot remove an entry that does not come from its own default",
  "given-as-text": () => "holds text from your values, which the profile does not know and would replace",
  "value-altered": () => "does not carry this value through the chart unchanged",
  selector: () => "would also change a selector or a claim template",
  "side-effect": () => "would also change something else in the render",
  "breaks-render": () => "makes the render fail",
};

const WITHOUT_KEY = {
  "crds-folder": "The chart's `crds/` folder takes no values.",
  "not-metadata": "This is no label or annotation, and only those are exported as values.",
  "unseen-object": "The profile never saw this object, so no key is known for it.",
  "no-key": "No key of the chart was found that reaches this place.",
} as const satisfies Record<Exclude<UnreachedReason, Obstacle>, string>;

export function explainMisses(missed: readonly Wanted[], choice: Choice, unseen: readonly Manifest[]): Unreached[] {
  const obstacleOf = (offer: Offer): Obstacle => {
    if (choice.chosen.includes(offer)) return "not-in-render";
    return offer.obstacle ?? (offer.clashes.length > 0 ? "spill" : "overlap");
  };
  const severity = (offer: Offer): number => Object.keys(OBSTACLES).indexOf(obstacleOf(offer));
  const closestFirst = choice.offers.toSorted((a, b) => severity(a) - severity(b) || a.spill.length - b.spill.length);
  const offersAt = groupBy(
    closestFirst.flatMap((offer) => offer.hits.map((hit) => ({ hit, offer }))),
    ({ hit }) => hit,
  );
  const isUnseen = new Set(unseen.map(({ index }) => index));

  return missed.map((wanted) => {
    const offer = offersAt.get(wanted)?.[0]?.offer;
    if (!offer) {
      const reason = reasonWithoutKey(wanted, isUnseen.has(wanted.object.index));
      return unreached(wanted, reason, WITHOUT_KEY[reason]);
    }
    const reason = obstacleOf(offer);
    return unreached(wanted, reason, `\`${keyName(offer.key.key)}\` ${OBSTACLES[reason](offer)}.`);
  });
}

export function unreached(wanted: Wanted, reason: UnreachedReason, message: string): Unreached {
  const { id, layerName, name, address } = wanted.change.rule;
  return { ...plainSpot(wanted), rule: { id, layerName, name, address }, reason, message };
}

function reasonWithoutKey({ object, path, change }: Wanted, isUnseen: boolean): keyof typeof WITHOUT_KEY {
  if (isFromCrdsFolder(object)) return "crds-folder";
  if (!change.place && !isPlainMetadata(path.slice(0, -1))) return "not-metadata";
  return isUnseen ? "unseen-object" : "no-key";
}
