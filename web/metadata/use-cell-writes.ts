import { useState } from "react";
import type { ChosenBy } from "#core/editing/index.ts";
import { code } from "#core/findings/index.ts";
import { typePlain } from "#core/yaml/index.ts";
import { dismiss, notify } from "../state/notices.ts";
import { useWorkspace } from "../state/workspace.ts";
import type { MetadataTable, TableRow } from "../worker/metadata/table.ts";
import { applyEdit, type CellValue, editOf, problemOf } from "./edits.ts";
import { rowName } from "./rows.ts";

export interface CellWrites {
  /** What was just typed stands in its cell until the rules' result is in. */
  shownValue(row: TableRow, key: string): string | null;
  /** Writes all of the cells, or none. */
  write(cells: readonly CellValue[], by?: ChosenBy): void;
}

const TOPIC = "cells";
const NONE: ReadonlyMap<string, string | null> = new Map();

export function refuse(reason: string): void {
  notify({ topic: TOPIC, tone: "error", message: `Nothing was changed. ${reason}` });
}

export function useCellWrites({ field, rules }: MetadataTable, onWrite: (keys: readonly string[]) => void): CellWrites {
  const [typed, setTyped] = useState(NONE);
  const [underWay, setUnderWay] = useState(0);
  const isCurrent = useWorkspace((workspace) => workspace.rules === rules);
  if (typed !== NONE && underWay === 0 && isCurrent) setTyped(NONE);

  function shownValue(row: TableRow, key: string): string | null {
    const value = typed === NONE ? undefined : typed.get(`${row.id} ${key}`);
    return value === undefined ? (row.entries.get(key) ?? null) : value;
  }

  async function write(cells: readonly CellValue[], by?: ChosenBy): Promise<void> {
    // A number or a boolean may lack its quotes in the input, and typing it again mends that.
    const mayLackQuotes = (value: string | null): boolean =>
      Boolean(value) && typeof typePlain(`${value}`) !== "string";
    const changed = cells.filter(({ row, key, value }) => value !== shownValue(row, key) || mayLackQuotes(value));
    if (changed.length === 0) return;
    for (const { row, key, value } of changed) {
      const problem = problemOf(field, key, value);
      if (problem) return refuse(`${rowName(row)}, ${code(key)}: ${problem}`);
    }
    dismiss(TOPIC);
    onWrite(changed.map(({ key }) => key));
    setTyped(new Map([...typed, ...changed.map(({ row, key, value }) => [`${row.id} ${key}`, value] as const)]));
    setUnderWay((amount) => amount + 1);
    const byFilter = editOf(field, cells, by);
    const reason = await applyEdit(byFilter.type === "rows" ? byFilter : editOf(field, changed));
    setUnderWay((amount) => amount - 1);
    if (reason === undefined) return;
    setTyped(NONE);
    refuse(reason);
  }

  return { shownValue, write };
}
