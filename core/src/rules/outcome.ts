import type { PlaceName, PlaceOrigin } from "../kinds/place.ts";
import type { Manifest } from "../manifest/model.ts";
import type { ValueDifference } from "../value/diff.ts";
import { memoize } from "../value/memoize.ts";
import { overlaps, type Path } from "../value/path.ts";
import type { Mapping, Value } from "../value/value.ts";
import type { Rule } from "./model.ts";

/** One net difference between an object as it came and as the rules leave it. A new map is one change per key. */
export interface Change extends ValueDifference {
  readonly rule: Rule;
  /** Set when a label or annotation operation made the change, and not a patch. */
  readonly place?: { readonly name: PlaceName; readonly origin: PlaceOrigin };
  /** What earlier rules had put here, oldest first. */
  readonly overrode: readonly { readonly rule: Rule; readonly value: Value | undefined }[];
}

/** What the rules make of one object. */
export interface Outcome {
  readonly manifest: Manifest;
  /** Shares every untouched subtree with `manifest.value`, and is that very value when nothing changed. */
  readonly value: Mapping;
  readonly changes: readonly Change[];
  /** For a ConfigMap, the manifests that it holds as text. Their edits are also a change to its `data`. */
  readonly embedded: readonly Outcome[];
}

/** What one rule met when it ran. */
export interface RuleUsage {
  readonly rule: Rule;
  readonly matched: readonly Manifest[];
}

const matchedSet = memoize(({ matched }: RuleUsage) => new Set(matched));

export function didMatch(usage: RuleUsage, manifest: Manifest): boolean {
  return matchedSet(usage).has(manifest);
}

/** The change to blame for something at a path: the one by the latest rule among those that touch it. */
export function changeAt(outcome: Outcome, path: Path): Change | undefined {
  let latest: Change | undefined;
  for (const change of outcome.changes) {
    if (overlaps(change.path, path) && (!latest || change.rule.order >= latest.rule.order)) latest = change;
  }
  return latest;
}
