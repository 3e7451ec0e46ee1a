import type { Catalog } from "../../kinds/catalog.ts";
import type { Manifest } from "../../manifest/model.ts";
import { startsWith } from "../../value/path.ts";
import { equal, type Value } from "../../value/value.ts";
import type { SideChange, Spot } from "../plan.ts";
import { isPlainMetadata, plainSpot, spotId } from "../spot.ts";
import type { Wanted } from "../wanted.ts";
import type { Comparison, Departure } from "./compare.ts";

/** What a render did, set against what the rules ask for. */
export interface Verdict {
  readonly reached: ReadonlySet<Wanted>;
  /** Everything else that differs, but for checksums and what is unstable. */
  readonly strays: readonly SideChange[];
  readonly checksums: readonly SideChange[];
  readonly unstable: readonly Spot[];
}

export interface Standard {
  readonly wanted: readonly Wanted[];
  readonly catalog: Catalog;
  /** Whether a spot may differ between identical renders. */
  readonly isUnstable: (departure: Departure) => boolean;
}

export function judge(comparison: Comparison, { wanted, catalog, isUnstable }: Standard): Verdict {
  const wantedAt = new Map(wanted.map((change) => [spotId(change), change]));
  // A rule's own value that lands elsewhere is a stray, even if it looks like a digest.
  const written = new Set(wanted.map(({ change }) => change.after));
  const reached = new Set<Wanted>();
  const strays: SideChange[] = [];
  const checksums: SideChange[] = [];
  const unstable: Spot[] = [];
  for (const departure of comparison.departures) {
    const asked = wantedAt.get(spotId(departure));
    if (asked && equal(asked.change.after, departure.after)) reached.add(asked);
    else if (isUnstable(departure)) unstable.push(plainSpot(departure));
    else {
      const list = isChecksum(departure) && !written.has(departure.after) ? checksums : strays;
      list.push(sideChange(departure, kindOf(departure), catalog));
    }
  }
  const outside = (change: SideChange["change"]) => (spot: Spot) => ({
    ...plainSpot(spot),
    change,
    restartsPods: false,
  });
  const whole = (object: Manifest): Spot => ({ object, path: [] });
  strays.push(
    ...comparison.duplicates.map(outside("duplicated")),
    ...comparison.added.map(whole).map(outside("added")),
    ...comparison.removed.map(whole).map(outside("removed")),
  );
  return { reached, strays, checksums, unstable };
}

export function sideChange(
  spot: Spot & { readonly object: Manifest },
  change: SideChange["change"],
  catalog: Catalog,
): SideChange {
  // Nothing runs yet from an embedded manifest, and a bare Pod's metadata changes in place.
  const templates = spot.object.host ? [] : catalog.podTemplatesOf(spot.object).filter(({ length }) => length > 0);
  return { ...plainSpot(spot), change, restartsPods: templates.some((template) => startsWith(spot.path, template)) };
}

function kindOf({ before, after }: Departure): SideChange["change"] {
  if (before === undefined) return "added";
  return after === undefined ? "removed" : "changed";
}

/** A digest that became another, in a field that is named for it or at a length that leaves little doubt. */
function isChecksum({ path, before, after }: Departure): boolean {
  const shortest = /checksum|hash|digest|sha\d/i.test(String(path.at(-1))) ? 6 : 8;
  const isDigest = (value: Value | undefined): boolean =>
    typeof value === "string" && value.length >= shortest && /^[0-9a-f]+$/.test(value);
  const carriesDigests = path.includes("env") || isPlainMetadata(path.slice(0, -1));
  return carriesDigests && isDigest(before) && isDigest(after);
}
