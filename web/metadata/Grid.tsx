import "react-data-grid/lib/styles.css";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import {
  type CellKeyboardEvent,
  type CellKeyDownArgs,
  DataGrid,
  type DataGridHandle,
  type DataGridProps,
} from "react-data-grid";
import type { ChosenBy } from "#core/editing/index.ts";
import { count } from "#core/findings/index.ts";
import { Prose } from "../ui/Prose.tsx";
import type { MetadataTable, TableKey, TableRow } from "../worker/metadata/table.ts";
import { describeCell } from "./cells.tsx";
import {
  boundsOf,
  columnsOf,
  FIRST_KEY,
  GridContext,
  type Position,
  type Range,
  RENDERERS,
  type Row,
} from "./columns.tsx";
import { type CellValue, isMasked, problemOf } from "./edits.ts";
import styles from "./Grid.module.css";
import { rowName } from "./rows.ts";
import { formatCells, parseCells } from "./tab-separated.ts";
import { refuse, useCellWrites } from "./use-cell-writes.ts";

type EditorKeyArgs = Extract<CellKeyDownArgs<Row>, { mode: "EDIT" }>;

type Passed = "selectedRows" | "onSelectedRowsChange" | "sortColumns" | "onSortColumnsChange";

interface GridProps extends Pick<DataGridProps<Row, unknown, string>, Passed> {
  readonly table: MetadataTable;
  readonly rows: readonly TableRow[];
  readonly keys: readonly TableKey[];
  /** The filter that gives these rows, if a rule can have it. */
  readonly by: ChosenBy | undefined;
  /** The key whose column is brought into sight. */
  readonly openKey: string | undefined;
  readonly onWrite: (keys: readonly string[]) => void;
}

const idOf = (row: Row): string => row.id;

export function Grid({ table, rows, keys, by, openKey, onWrite, ...passed }: GridProps): ReactNode {
  const { field } = table;
  const grid = useRef<DataGridHandle>(null);
  const gesture = useRef({ extends: false, drags: false }).current;
  const [range, setRange] = useState<Range>();
  const { shownValue, write } = useCellWrites(table, onWrite);
  const withNamespace = useMemo(() => new Set(table.rows.flatMap((row) => row.namespace ?? [])).size > 1, [table]);
  // New columns would render every row again, and an edit changes only the keys' counts.
  const headings = JSON.stringify(keys.map(({ key, longest, selectors }) => ({ key, longest, selectors })));
  const columns = useMemo(
    () => columnsOf(JSON.parse(headings), openKey, withNamespace),
    [headings, openKey, withNamespace],
  );
  const { top, bottom, left, right } = boundsOf(range);
  const rangeRows = rows.slice(Math.max(top, 0), bottom + 1);
  const rangeKeys = keys.slice(Math.max(left - FIRST_KEY, 0), Math.max(right + 1 - FIRST_KEY, 0));
  const [activeRow, activeKey] = range ? [rows[range[1].rowIdx], keys[range[1].idx - FIRST_KEY]] : [];

  const openAt = keys.findIndex(({ key }) => key === openKey);
  useEffect(() => {
    if (openAt >= 0) grid.current?.scrollToCell({ idx: openAt + FIRST_KEY });
  }, [openAt]);

  function fill(value: string | null): void {
    const cells = rangeRows.flatMap((row) => rangeKeys.map(({ key }) => ({ row, key, value })));
    write(cells, rangeRows.length === rows.length ? by : undefined);
  }

  function moveTo(position: Position, isExtending: boolean): void {
    gesture.extends = isExtending;
    grid.current?.setActivePosition(position, { shouldFocus: true });
    gesture.extends = false;
  }

  function paste(text: string): void {
    const block = parseCells(text);
    const cells = block.flatMap((values, down) =>
      values.map((value, across) => ({ row: rows[top + down], key: keys[left - FIRST_KEY + across]?.key, value })),
    );
    if (left < FIRST_KEY || top < 0) refuse("Choose a cell under a key, and paste again.");
    else if (cells.length === 1) fill(cells[0]?.value ?? null);
    else if (cells.every((cell): cell is CellValue => cell.row !== undefined && cell.key !== undefined)) write(cells);
    else refuse("What you pasted reaches beyond the last row or column.");
  }

  const onClipboard = useEffectEvent((event: ClipboardEvent) => {
    const focused = document.activeElement;
    if (!grid.current?.element?.contains(focused) || focused instanceof HTMLTextAreaElement) return;
    // Else the page would take a paste for manifests.
    event.stopPropagation();
    event.preventDefault();
    const pasted = event.clipboardData?.getData("text/plain");
    if (event.type === "paste") return void (pasted && paste(pasted));
    const cells = rangeRows.map((row) => [
      ...(left < FIRST_KEY ? [rowName(row)] : []),
      ...rangeKeys.map(({ key }) => shownValue(row, key)),
    ]);
    event.clipboardData?.setData("text/plain", formatCells(cells));
    if (event.type !== "cut") return;
    if (cells.flat().some((text) => text && isMasked(text))) refuse("A masked value cannot be moved.");
    else fill(null);
  });
  // These events go to the selected text, which may be anywhere, and not to the focus.
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    for (const type of ["copy", "cut", "paste"] as const) addEventListener(type, onClipboard, options);
    addEventListener("mouseup", () => Object.assign(gesture, { drags: false, extends: false }), options);
    return () => listening.abort();
  }, [gesture]);

  function onEditorKey({ row, column, rowIdx, onClose }: EditorKeyArgs, event: CellKeyboardEvent): void {
    const { key, shiftKey, ctrlKey, metaKey } = event;
    const name = column.key.slice(1);
    const { value } = row.draft ?? { value: shownValue(row, name) };
    const isInvalid = value !== shownValue(row, name) && problemOf(field, name, value) !== undefined;
    if (event.nativeEvent.isComposing || (key === "Enter" && shiftKey)) event.preventGridDefault();
    else if (key === "Enter" || (key === "Tab" && isInvalid)) {
      event.preventGridDefault();
      event.preventDefault();
      if (isInvalid) return;
      const fills = ctrlKey || metaKey;
      onClose(!fills, fills || rowIdx === rows.length - 1);
      if (fills) fill(value);
      else moveTo({ idx: column.idx, rowIdx: rowIdx + 1 }, false);
    }
  }

  function onKeyDown(args: CellKeyDownArgs<Row>, event: CellKeyboardEvent): void {
    const { key, shiftKey } = event;
    const withMod = event.ctrlKey || event.metaKey;
    const take = (): void => {
      event.preventGridDefault();
      event.preventDefault();
    };
    gesture.extends = shiftKey && key !== "Tab";
    if (args.mode === "EDIT") {
      onEditorKey(args, event);
    } else if (key === "Tab") {
      // The way out, which must not lead through every cell.
      event.preventGridDefault();
    } else if (key === "Delete" || key === "Backspace") {
      take();
      fill(null);
    } else if (key === "Escape") {
      setRange(range && [range[1], range[1]]);
    } else if (withMod && key === "a") {
      take();
      moveTo({ idx: FIRST_KEY, rowIdx: 0 }, false);
      setRange([
        { idx: columns.length - 1, rowIdx: rows.length - 1 },
        { idx: FIRST_KEY, rowIdx: 0 },
      ]);
    } else if (withMod && key.length === 1) {
      // The library would open the editor for a paste.
      event.preventGridDefault();
    } else if (withMod && (key === "ArrowDown" || key === "ArrowUp")) {
      take();
      moveTo({ idx: args.column?.idx ?? 0, rowIdx: key === "ArrowUp" ? 0 : rows.length - 1 }, shiftKey);
    } else if ((key === "Enter" || key === "F2") && activeKey && range) {
      // Else the key would put a line break in the place of the value.
      take();
      args.setActivePosition(range[1], { enableEditor: true });
    }
  }

  const dragTo = (position: Position): void => void (gesture.drags && moveTo(position, true));
  const chosen = rangeRows.length * rangeKeys.length;
  const about = activeRow && activeKey && `${rowName(activeRow)}. ${describeCell(activeRow, activeKey.key)}`;
  return (
    <GridContext value={{ field, keys, range, shownValue, dragTo }}>
      <DataGrid
        {...passed}
        ref={grid}
        aria-label={`The ${field} of each object`}
        className={styles.grid}
        columns={columns}
        rows={rows}
        rowKeyGetter={idOf}
        rowHeight={28}
        headerRowHeight={40}
        renderers={RENDERERS}
        onCellKeyDown={onKeyDown}
        onCellMouseDown={({ rowIdx, column: { idx } }, { shiftKey, button }) => {
          Object.assign(gesture, { extends: shiftKey, drags: button === 0 && idx > 0 });
          if (!shiftKey)
            setRange([
              { idx, rowIdx },
              { idx, rowIdx },
            ]);
        }}
        onActivePositionChange={({ rowIdx, column }) => {
          const position = { idx: column?.idx ?? 0, rowIdx };
          setRange([gesture.extends && range ? range[0] : position, position]);
          gesture.extends = false;
        }}
        onRowsChange={(edited: Row[], { indexes }) => write(indexes.flatMap((at) => edited[at]?.draft ?? []))}
      />
      {rows.length === 0 && <p className={styles.none}>No row passes the filters.</p>}
      <p className={styles.about} aria-live="polite">
        <Prose
          text={chosen > 1 ? count(chosen, "cell") : (about ?? "Choose a cell and type. Each edit becomes a rule.")}
        />
      </p>
    </GridContext>
  );
}
