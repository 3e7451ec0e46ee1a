import type { Manifest } from "../manifest/model.ts";
import { groupBy } from "../value/group-by.ts";
import { type Choice, valuesFor } from "./choose/choose.ts";
import { shareOf } from "./choose/cover.ts";
import { explainMisses } from "./choose/explain.ts";
import type { PlannedKey, Spot, ValuesPlan } from "./plan.ts";
import { plainSpot } from "./spot.ts";
import { keyName } from "./values-tree.ts";
import type { Wanted } from "./wanted.ts";
import { summarizeSpots } from "./words.ts";

export type Reach = Pick<ValuesPlan, "values" | "wanted" | "reached" | "keys" | "unreached">;

/** The part of a plan that says what the chosen keys do, given which changes they were seen or are expected to make. */
export function assembleReach(
  wanted: readonly Wanted[],
  choice: Choice,
  reached: ReadonlySet<Wanted>,
  unseen: readonly Manifest[] = [],
): Reach {
  const { chosen } = choice;
  const keys = [...groupBy(chosen, ({ key }) => keyName(key.key))].map(([key, offers]) => {
    const made = offers.flatMap((offer) => shareOf(offer, chosen)).filter((change) => reached.has(change));
    return plannedKey(key, made.map(plainSpot));
  });
  const missed = wanted.filter((change) => !reached.has(change));
  return {
    values: valuesFor(chosen),
    wanted: wanted.length,
    reached: reached.size,
    keys,
    unreached: explainMisses(missed, choice, unseen),
  };
}

export function plannedKey(key: string, reaches: readonly Spot[]): PlannedKey {
  return { key, summary: summarizeSpots(reaches) || "nothing", reaches };
}
