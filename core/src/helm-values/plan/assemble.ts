import { type FieldRef, toFieldRef } from "../../helm/compare/field-ref.ts";
import { keyName } from "../../helm/values-file.ts";
import type { Manifest } from "../../manifest/model.ts";
import { groupBy } from "../../value/maps.ts";
import type { Choice } from "./choose.ts";
import { changesMadeBy } from "./cover.ts";
import { explainUnreached } from "./explain.ts";
import type { PlannedKey, ValuesPlan } from "./plan.ts";
import type { WantedChange } from "./wanted.ts";
import { summarizeFields } from "./words.ts";

export type Reach = Pick<ValuesPlan, "wanted" | "reached" | "keys" | "unreached">;

/** The part of a plan that says what the chosen keys do, given which changes they were seen or are expected to make. */
export function assembleReach(
  wanted: readonly WantedChange[],
  choice: Choice,
  reached: ReadonlySet<WantedChange>,
  unseen: readonly Manifest[] = [],
): Reach {
  const { chosen } = choice;
  const keys = [...groupBy(chosen, ({ key }) => keyName(key.key))].map(([key, entries]) => {
    const made = entries.flatMap((entry) => changesMadeBy(entry, chosen)).filter((change) => reached.has(change));
    return plannedKey(key, made.map(toFieldRef));
  });
  const missed = wanted.filter((change) => !reached.has(change));
  return {
    wanted: wanted.length,
    reached: reached.size,
    keys,
    unreached: explainUnreached(missed, choice, unseen),
  };
}

export function plannedKey(key: string, reaches: readonly FieldRef[]): PlannedKey {
  return { key, summary: summarizeFields(reaches) || "nothing", reaches };
}
