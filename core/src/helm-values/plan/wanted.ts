import type { Manifest } from "../../manifest/model.ts";
import type { Change, Outcome } from "../../rules/outcome.ts";
import { followPath } from "../../value/diff.ts";
import type { Path } from "../../value/path.ts";

/** A change that values should make. */
export interface WantedChange {
  readonly object: Manifest;
  /** In the object as it came, which is what a render is compared with. */
  readonly path: Path;
  readonly change: Change;
}

/** One per key and map. An edit to an embedded manifest counts there, and not again as a change of its ConfigMap. */
export function wantedChanges(outcomes: readonly Outcome[]): WantedChange[] {
  return outcomes.flatMap((outcome) => outcome.changes.flatMap((change) => partsOf(outcome, change)));
}

/** The change itself, or the edits to embedded manifests that it stands for. */
export function partsOf(outcome: Outcome, change: Change): WantedChange[] {
  const { manifest, value, embedded } = outcome;
  const [field, key] = change.path;
  const holdsEdits = field === "data" && change.rule.embedded;
  const inside = wantedChanges(embedded.filter((held) => holdsEdits && held.manifest.embeddedAt?.key === key));
  if (inside.length > 0) return inside;
  const parent = followPath(value, manifest.value, change.path.slice(0, -1));
  return [{ object: manifest, path: parent ? [...parent, ...change.path.slice(-1)] : change.path, change }];
}
