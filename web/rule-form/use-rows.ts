import { useState } from "react";
import type { Rule } from "#core/rules/index.ts";
import { rowName, useHasDraft } from "./use-draft.ts";

export interface ListRow {
  readonly key: string;
  readonly index: number;
  /** Was added through the form, and so takes the focus when it appears. */
  readonly isAdded: boolean;
  /** To call when the row is taken away, saved or not. */
  readonly onRemoved: () => void;
}

export interface RuleRowProps {
  readonly rule: Rule;
  readonly row: ListRow;
}

export interface Rows {
  readonly rows: readonly ListRow[];
  readonly add: () => void;
}

/** The rows of a list of `length` entries, and a further one that is not filled in yet. It keeps its key once it is. */
export function useRows(list: string, length: number, startsWithRow = false): Rows {
  const [added, setAdded] = useState({ index: startsWithRow ? length : -1, serial: 0 });
  const hasNewRow = useHasDraft(rowName(list)) || added.index === length;
  const rows = Array.from({ length: hasNewRow ? length + 1 : length }, (_, index) => {
    const isAdded = index === added.index;
    function onRemoved(): void {
      if (index <= added.index) setAdded({ ...added, index: isAdded ? -1 : added.index - 1 });
    }
    return { key: isAdded ? `added ${added.serial}` : `${index}`, index, isAdded, onRemoved };
  });
  return { rows, add: () => setAdded({ index: length, serial: added.serial + 1 }) };
}
