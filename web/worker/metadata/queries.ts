import { withRules } from "#core/editing/index.ts";
import { metadataOf } from "#core/inventory/index.ts";
import type { MetadataField } from "#core/rules/index.ts";
import type { Run } from "#core/run/index.ts";
import { type MetadataTable, type TableRow, tableOf } from "./table.ts";

/** A table in which null stands for the row that the page has at that position already. */
export interface TableUpdate extends Omit<MetadataTable, "rows"> {
  readonly id: number;
  readonly rows: readonly (TableRow | null)[];
}

let sent: { readonly id: number; readonly rows: readonly TableRow[] } | undefined;

/** After all layers, since that is where an edit goes. `held` is the id of the table that the page has. */
export function table(run: Run, field: MetadataField, held: number | undefined): TableUpdate {
  const rules = `${run.request.rules[0]}`;
  const whole = tableOf(metadataOf(withRules(run, rules)), field, rules);
  const known = sent?.id === held ? sent?.rows : undefined;
  // A counter would start again in a new worker.
  sent = { id: Math.random(), rows: whole.rows };
  return { ...whole, id: sent.id, rows: whole.rows.map((row, at) => (row === known?.[at] ? null : row)) };
}
