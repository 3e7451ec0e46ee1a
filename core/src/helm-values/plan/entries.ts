import { fieldId, isPlainMetadata, isSelectorOrClaimTemplate, mapOf } from "../../helm/compare/field-ref.ts";
import { keyName } from "../../helm/values-file.ts";
import { groupBy } from "../../value/maps.ts";
import { valueAt } from "../../value/value.ts";
import type { MatchedKey, MetadataMap } from "../profile/matched-key.ts";
import { encodeValue } from "./encode.ts";
import type { UnreachedReason } from "./plan.ts";
import type { WantedChange } from "./wanted.ts";

export type EntryFailure = Exclude<UnreachedReason, "crds-folder" | "not-metadata" | "unseen-object" | "no-key">;

/** One line that the snippet could have: an entry under a key, with all that it would do. */
export interface ValuesEntry {
  readonly id: string;
  readonly key: MatchedKey;
  readonly name: string;
  /** As the rules want it; null removes. */
  readonly value: string | null;
  /** As the values file must spell it. */
  readonly written: string | null;
  readonly maps: readonly MetadataMap[];
  /** The ids of the maps in which it may collide with another key. */
  readonly mapIds: readonly string[];
  readonly makes: readonly WantedChange[];
  /** Where the rules want another value. Such an entry is of use only if other keys override it there. */
  readonly conflicts: readonly WantedChange[];
  readonly spill: readonly MetadataMap[];
  readonly reason: EntryFailure | undefined;
}

/** What a render showed of one entry. It outranks what the markers showed. */
export interface EntryTest {
  readonly maps?: readonly MetadataMap[];
  readonly reason?: EntryFailure;
}

export interface ChooseOptions {
  readonly allowSpill: boolean;
  /** Whether a render will check the choice, so that what only may go wrong is worth a try. */
  readonly willVerify: boolean;
  readonly tested: ReadonlyMap<string, EntryTest>;
  readonly repeatingSecrets?: ReadonlySet<MatchedKey>;
}

/** The possible entries, grouped by the label or annotation that they set or remove. */
export function possibleEntries(
  wanted: readonly WantedChange[],
  keys: readonly MatchedKey[],
  options: ChooseOptions,
): ValuesEntry[][] {
  const settable = wanted.filter(
    ({ path, change }) =>
      typeof path.at(-1) === "string" && (change.after === undefined || typeof change.after === "string"),
  );
  return [...groupBy(settable, ({ path }) => String(path.at(-1)))].map(([name, changes]) => {
    const wantedIn = new Map(changes.map((change) => [fieldId(mapOf(change)), change]));
    return keys.flatMap((key) => {
      const values = new Set(key.maps.flatMap((map) => wantedIn.get(fieldId(map)) ?? []).map(wantedValue));
      return [...values].map((value) => createEntry(key, name, value, wantedIn, options));
    });
  });
}

function wantedValue({ change }: WantedChange): string | null {
  return typeof change.after === "string" ? change.after : null;
}

function createEntry(
  key: MatchedKey,
  name: string,
  value: string | null,
  wantedIn: ReadonlyMap<string, WantedChange>,
  { allowSpill, willVerify, tested, repeatingSecrets }: ChooseOptions,
): ValuesEntry {
  const id = JSON.stringify([keyName(key.key), name, value]);
  const test = tested.get(id);
  const maps = test?.maps ?? key.maps;
  const present = ({ object, path }: MetadataMap): unknown => valueAt(object.value, [...path, name]);
  const met = maps.flatMap((map) => wantedIn.get(fieldId(map)) ?? []);
  const spill = maps.filter((map) => !wantedIn.has(fieldId(map)) && (present(map) ?? null) !== value);
  const written = value === null ? null : encodeValue(value, key);
  const holdsEntry = [key.holds, key.assumed].some((names) => names?.includes(name));
  const mayHoldEntry = holdsEntry || key.text !== undefined || key.items !== undefined;

  const reasons: [EntryFailure, boolean][] = [
    ["selector", spill.some(({ path }) => isSelectorOrClaimTemplate(path))],
    ["side-effect", spill.some(({ path }) => !isPlainMetadata(path))],
    ["side-effect", key.sideEffect === true && !(willVerify && allowSpill)],
    ["not-removable", value === null && !(willVerify ? mayHoldEntry : key.removable?.includes(name))],
    // Most charts would then print the entry twice, and some would carry the new value into a selector.
    ["chart-writes-it", !willVerify && !holdsEntry && maps.some((map) => present(map) !== undefined)],
    ["chart-writes-it", !willVerify && (key.singledOut?.includes(name) ?? false)],
    ["given-as-text", key.text === true],
    ["repeats-secret", repeatingSecrets?.has(key) ?? false],
    ["value-altered", written === undefined],
    ["side-effect", spill.some((map) => present(map) !== undefined)],
    ["spill", spill.length > 0 && !allowSpill],
  ];
  return {
    id,
    key,
    name,
    value,
    written: written ?? null,
    maps,
    mapIds: [...maps, ...((!willVerify && key.conditionalMaps) || [])].map(fieldId),
    makes: met.filter((change) => wantedValue(change) === value),
    conflicts: met.filter((change) => wantedValue(change) !== value),
    spill,
    reason: test?.reason ?? reasons.find(([, applies]) => applies)?.[0],
  };
}
