import type { Manifest } from "../../manifest/model.ts";
import type { Path } from "../../value/path.ts";
import type { ProfileKey } from "../profile.ts";
import { keyName, type ValuesKey } from "../values-tree.ts";

/** A map in one of the run's objects. It may not exist yet. */
export interface Site {
  readonly object: Manifest;
  readonly path: Path;
}

/** A values key, with the maps that it is known or guessed to reach in the run's own objects. */
export interface BoundKey extends Omit<ProfileKey, "targets"> {
  readonly sites: readonly Site[];
  /** Maps that it reaches only while some other key is set. */
  readonly conditionalSites?: readonly Site[];
}

export function isAmong({ key }: BoundKey, keys: readonly ValuesKey[] = []): boolean {
  return keys.some((other) => keyName(other) === keyName(key));
}
