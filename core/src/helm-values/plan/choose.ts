import { fieldId } from "../../helm/compare/field-ref.ts";
import type { Mapping } from "../../value/value.ts";
import { isAmong, type MatchedKey } from "../profile/matched-key.ts";
import { writeEntries } from "../profile/write-entries.ts";
import { coverChanges } from "./cover.ts";
import { type ChooseOptions, possibleEntries, type ValuesEntry } from "./entries.ts";
import type { WantedChange } from "./wanted.ts";

export interface Choice {
  readonly chosen: readonly ValuesEntry[];
  /** All that were considered, from which to tell why a change is missed. */
  readonly considered: readonly ValuesEntry[];
}

/** Picks few keys that make the wanted changes and, unless spill is allowed, nothing else. */
export function chooseEntries(
  wanted: readonly WantedChange[],
  keys: readonly MatchedKey[],
  options: ChooseOptions,
): Choice {
  const byEntry = possibleEntries(wanted, keys, options);
  const entries = byEntry.flat();
  const excluded = new Set<ValuesEntry>();
  for (;;) {
    const covered = byEntry.flatMap((group) => coverChanges(group.filter((entry) => !excluded.has(entry))));
    const repeats = repeatsFor(covered, entries);
    const unusable = covered.filter(
      (entry) =>
        (entry.key.oneEntry && covered.find(({ key }) => key === entry.key) !== entry) ||
        repeats.some(({ key, repeat }) => key === entry.key && !repeat),
    );
    if (unusable.length === 0)
      return { chosen: [...covered, ...repeats.flatMap(({ repeat }) => repeat ?? [])], considered: entries };
    for (const entry of unusable) excluded.add(entry);
  }
}

/** A key that replaces another in its maps must repeat that one's entries, or they would be lost there. */
function repeatsFor(
  chosen: readonly ValuesEntry[],
  entries: readonly ValuesEntry[],
): { key: MatchedKey; repeat?: ValuesEntry }[] {
  return [...new Set(chosen.map(({ key }) => key))].flatMap((key) => {
    const own = new Set(key.maps.map(fieldId));
    const isLost = ({ key: other, name, maps }: ValuesEntry): boolean =>
      isAmong(other, key.replaces) &&
      maps.some((map) => own.has(fieldId(map))) &&
      !chosen.some((entry) => entry.key === key && entry.name === name);
    return chosen.filter(isLost).map(({ name, value }) => {
      const same = entries.find((entry) => entry.key === key && entry.name === name && entry.value === value);
      return { key, repeat: same && !same.reason && same.conflicts.length === 0 ? same : undefined };
    });
  });
}

/** `current` is the coalesced values, from which lists are repeated. */
export function valuesFor(entries: readonly ValuesEntry[], current?: Mapping): Mapping {
  return writeEntries(
    entries.map(({ key: { key, text, items }, name, written }) => ({
      key,
      name,
      items,
      value: written,
      text: text === true ? "" : text,
    })),
    current,
  );
}
