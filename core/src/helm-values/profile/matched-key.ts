import { keyName, type ValuesKey } from "../../helm/values-file.ts";
import type { Manifest } from "../../manifest/model.ts";
import type { Path } from "../../value/path.ts";
import type { LearnedKey } from "./profile.ts";

/** A map in one of the run's objects. It may not exist yet. */
export interface MetadataMap {
  readonly object: Manifest;
  readonly path: Path;
}

/** A values key, with the maps that it is known or guessed to reach in the run's own objects. */
export interface MatchedKey extends Omit<LearnedKey, "targets"> {
  readonly maps: readonly MetadataMap[];
  /** Maps that it reaches only while some other key is set. */
  readonly conditionalMaps?: readonly MetadataMap[];
  /** Entries that it seems to hold in the user's values, going by the render alone. */
  readonly assumed?: readonly string[];
}

export function isAmong({ key }: MatchedKey, keys: readonly ValuesKey[] = []): boolean {
  return keys.some((other) => keyName(other) === keyName(key));
}
