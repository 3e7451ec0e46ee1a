import { METADATA_FIELDS, type MetadataField } from "../rules/model.ts";
import { getOrCreate } from "../value/maps.ts";
import type { Disagreement, InventoryKey, InventoryPlace, Metadata, MetadataRow } from "./model.ts";
import { findSimilar } from "./similar.ts";

export const INVENTORY_PLACES: readonly InventoryPlace[] = ["object", "pods"];

const SHOWN_PART = /^.{0,120}/su;

export function cutValue(value: string): string {
  const start = value.length > 120 ? (SHOWN_PART.exec(value)?.[0] ?? "") : value;
  return start === value ? value : `${start}…`;
}

/** The metadata of a repository, from that of each release by its id. */
export function joinMetadata(releases: Iterable<readonly [string, Metadata]>): Metadata {
  const rows: MetadataRow[] = [];
  const selectors = { object: new Map<string, number>(), pods: new Map<string, number>() };
  for (const [release, metadata] of releases) {
    for (const row of metadata.rows) rows.push({ ...row, release });
    for (const place of INVENTORY_PLACES) {
      const sums = selectors[place];
      for (const [key, amount] of metadata.selectors[place]) sums.set(key, (sums.get(key) ?? 0) + amount);
    }
  }
  return { rows, selectors };
}

/** Labels before annotations, objects before pods, and then the commonest key first. The values are whole. */
export function countKeys(
  { rows, selectors }: Metadata,
  fields: readonly MetadataField[] = METADATA_FIELDS,
): InventoryKey[] {
  return fields.flatMap((field) => {
    const places = INVENTORY_PLACES.map((place) => {
      const maps = rows.map((row) => (row.place === place ? row[field] : undefined)).filter((map) => map !== undefined);
      return { place, total: maps.length, values: countValues(maps) };
    });
    const similarKeys = findSimilar(new Set(places.flatMap(({ values }) => [...values.keys()])));
    const disagreements = findDisagreements(rows, field);
    return places.flatMap(({ place, total, values }) =>
      Array.from(values, ([key, counts]): InventoryKey => {
        const similar = findSimilar(counts.keys());
        return {
          ...{ field, key, place, count: [...counts.values()].reduce((sum, count) => sum + count), total },
          values: Array.from(counts, ([value, count]) => ({
            ...{ value, count },
            ...(similar.has(value) && { similar: similar.get(value) }),
          })).sort((a, b) => b.count - a.count || compare(a.value, b.value)),
          selectors: (field === "labels" && selectors[place].get(key)) || 0,
          similar: similarKeys.get(key) ?? [],
          ...(place === "pods" && disagreements.has(key) && { disagreements: disagreements.get(key) }),
        };
      }).sort((a, b) => b.count - a.count || compare(a.key, b.key)),
    );
  });
}

/** The same with long values cut, for a report. */
export function reportKeys(metadata: Metadata): InventoryKey[] {
  return countKeys(metadata).map((entry) => ({
    ...entry,
    values: entry.values.map((each) => ({ ...each, value: cutValue(each.value) })),
    ...(entry.disagreements && {
      disagreements: entry.disagreements.map((each) => ({
        ...each,
        ...{ object: cutValue(each.object), pods: cutValue(each.pods) },
      })),
    }),
  }));
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

function countValues(maps: readonly ReadonlyMap<string, string>[]): Map<string, Map<string, number>> {
  const keys = new Map<string, Map<string, number>>();
  for (const map of maps) {
    for (const [key, value] of map) {
      const counts = getOrCreate(keys, key, () => new Map());
      counts.set(value, (counts.get(value) ?? 0) + 1);
    }
  }
  return keys;
}

/** An object's row is followed by those of its pods. */
function findDisagreements(rows: readonly MetadataRow[], field: MetadataField): Map<string, Disagreement[]> {
  const byKey = new Map<string, Disagreement[]>();
  let own: MetadataRow | undefined;
  for (const row of rows) {
    if (row.place === "object") own = row;
    else
      for (const [key, pods] of row[field] ?? []) {
        const object = own?.[field]?.get(key) ?? pods;
        const { release, kind, namespace, name } = row;
        if (object !== pods)
          getOrCreate(byKey, key, () => []).push({ ...(release && { release }), kind, namespace, name, object, pods });
      }
  }
  return byKey;
}
