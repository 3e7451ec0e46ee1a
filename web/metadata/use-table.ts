import { useEffect, useState } from "react";
import type { MetadataField } from "#core/rules/index.ts";
import { queryWorker } from "../engine/client.ts";
import { WorkerStopped } from "../engine/connection.ts";
import { usePreview } from "../engine/preview.ts";
import { askRepository, releaseSettings } from "../engine/repository.ts";
import { messageOf } from "../state/notices.ts";
import type { MetadataTable } from "../worker/metadata/table.ts";

interface TableState {
  readonly table?: MetadataTable;
  readonly error?: string;
}

/** In a repository it always has all releases, since an edit of a whole key reaches them all. */
export function useTable(field: MetadataField): TableState {
  const [state, setState] = useState<TableState>({});
  useEffect(() => {
    let held: (MetadataTable & { readonly id: number }) | undefined;
    let latest = 0;

    /** Only the rows that changed are copied from the worker. */
    async function update(last: typeof held): Promise<MetadataTable> {
      const sent = await queryWorker("metadata", "table", field, last?.id);
      held = { ...sent, rows: sent.rows.flatMap((row, at) => row ?? last?.rows[at] ?? []) };
      return held;
    }

    function ask(): void {
      const own = ++latest;
      (askRepository((worker) => worker.table(releaseSettings(), field)) ?? update(held)).then(
        (table) => own === latest && setState({ table }),
        (error) => own === latest && !(error instanceof WorkerStopped) && setState({ error: messageOf(error) }),
      );
    }

    if (usePreview.getState().revision > 0) ask();
    // Unlike `useQuery`, this asks before the page has rendered the new run.
    const stop = usePreview.subscribe((now, before) => now.revision !== before.revision && ask());
    return () => {
      latest++;
      stop();
    };
  }, [field]);
  return state;
}
