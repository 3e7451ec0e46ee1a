import { countKeys, type InventoryKey, type Metadata, type MetadataRow } from "#core/inventory/index.ts";
import type { MetadataField } from "#core/rules/index.ts";
import { getOrCreate, groupBy, memoize } from "#core/value/index.ts";

type Entries = ReadonlyMap<string, string>;

export interface TableRow extends Omit<MetadataRow, MetadataField | "before"> {
  readonly id: string;
  readonly entries: Entries;
  /** Only if the rules change the object. */
  readonly before?: Entries;
  /** For pods, the entries of their workload. */
  readonly ofObject?: Entries;
}

export interface Heading {
  readonly key: string;
  readonly selectors: number;
  /** The length of its longest value in the input. */
  readonly longest: number;
}

export interface TableKey extends Heading {
  /** For objects and for pods, where some have it. A key that the rules remove has none. */
  readonly places: readonly InventoryKey[];
}

/** The labels, or the annotations. */
export interface MetadataTable {
  readonly field: MetadataField;
  /** The text of the rules whose result this is. */
  readonly rules: string;
  readonly rows: readonly TableRow[];
  /** Those that the rules add, and then the input's commonest first, so that editing a cell moves no column. */
  readonly keys: readonly TableKey[];
}

/** The steps of a path that do not tell one pod template from another. */
const TEMPLATE_STEP = /^(spec|template|pod|podTemplate|metadata|labels|annotations)$/;

const tableRow = memoize(
  (
    row: MetadataRow,
    field: MetadataField,
    entries: Entries,
    ofObject: Entries | undefined,
    hasSibling: boolean,
  ): TableRow => {
    const { release, index, kind, namespace, name, place, path, selectedBy, lostBy } = row;
    const id = `${release} ${index} ${kind} ${name} ${place} ${path}`;
    const selectors = field === "labels" ? { selectedBy, lostBy } : { selectedBy: [] };
    const shown = hasSibling ? `${name} (${path.split(".").findLast((step) => !TEMPLATE_STEP.test(step))})` : name;
    const before = row.before?.[field];
    return { id, release, index, kind, namespace, name: shown, place, path, entries, before, ofObject, ...selectors };
  },
);

export function tableOf(metadata: Metadata, field: MetadataField, rules: string): MetadataTable {
  let ofObject: Entries | undefined;
  const rows = metadata.rows.flatMap((row, at): TableRow | [] => {
    const [entries, isPods] = [row[field], row.place === "pods"];
    if (!isPods) ofObject = entries;
    const hasSibling = isPods && [at - 1, at + 1].some((other) => metadata.rows[other]?.place === "pods");
    return entries ? tableRow(row, field, entries, ofObject, hasSibling) : [];
  });
  const inInput = new Map<string, { count: number; longest: number }>();
  for (const { before, entries } of rows) {
    for (const [key, { length }] of before ?? entries) {
      const seen = getOrCreate(inInput, key, () => ({ count: 0, longest: 0 }));
      seen.count++;
      seen.longest = Math.max(seen.longest, length);
    }
  }
  const counted = groupBy(countKeys(metadata, [field]), ({ key }) => key);
  const rank = (key: string): number => inInput.get(key)?.count ?? rows.length + 1;
  const keys = [...new Set([...inInput.keys(), ...counted.keys()])].sort().sort((a, b) => rank(b) - rank(a));
  const { object, pods } = metadata.selectors;
  return {
    ...{ field, rules, rows },
    keys: keys.map((key) => ({
      key,
      places: counted.get(key) ?? [],
      selectors: field === "labels" ? (object.get(key) ?? 0) + (pods.get(key) ?? 0) : 0,
      longest: inInput.get(key)?.longest ?? 0,
    })),
  };
}
