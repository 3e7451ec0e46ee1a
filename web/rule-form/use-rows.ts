import { useState } from "react";
import { rowName, useHasDraft } from "./use-draft.ts";

export interface ListRow {
  readonly key: string;
  readonly index: number;
  /** Was added through the form, and so takes the focus when it appears. */
  readonly isAdded: boolean;
}

export interface Rows {
  readonly rows: readonly ListRow[];
  readonly add: () => void;
  /** To call when a row is taken away, saved or not. */
  readonly removed: (index: number) => void;
}

/** The rows of a list of `length` entries, and a further one that is not filled in yet. It keeps its key once it is. */
export function useRows(list: string, length: number, startsWithRow = false): Rows {
  const [added, setAdded] = useState({ index: startsWithRow ? length : -1, serial: 0 });
  const hasNewRow = useHasDraft(rowName(list)) || added.index === length;
  const rows = Array.from({ length: hasNewRow ? length + 1 : length }, (_, index) => {
    const isAdded = index === added.index;
    return { key: isAdded ? `added ${added.serial}` : `${index}`, index, isAdded };
  });
  return {
    rows,
    add: () => setAdded({ index: length, serial: added.serial + 1 }),
    removed: (index) => {
      if (index <= added.index) setAdded({ ...added, index: index === added.index ? -1 : added.index - 1 });
    },
  };
}
