import type { MetadataField } from "#core/rules/index.ts";
import { queryWorker } from "../engine/client.ts";
import { askRepository, releaseSettings } from "../engine/repository.ts";
import type { MetadataTable } from "../worker/metadata/table.ts";

let held: (MetadataTable & { readonly id: number }) | undefined;

/** Only the rows that changed are copied from the worker. */
async function updateTable(field: MetadataField): Promise<MetadataTable> {
  const last = held;
  const update = await queryWorker("metadata", "table", field, last?.id);
  held = { ...update, rows: update.rows.flatMap((row, at) => row ?? last?.rows[at] ?? []) };
  return held;
}

/** In a repository it always has all releases, since an edit of a whole key reaches them all. */
export function fetchTable(field: MetadataField): Promise<MetadataTable> {
  return askRepository((worker) => worker.table(releaseSettings(), field)) ?? updateTable(field);
}
