/** The grid's columns, and how each of their cells is drawn. */
import { createContext, type Key, type ReactNode, use, useEffect, useEffectEvent } from "react";
import {
  Cell,
  type CellRendererProps,
  type Column,
  type RenderEditCellProps,
  renderSortIcon,
  SelectColumn,
} from "react-data-grid";
import type { MetadataField } from "#core/rules/index.ts";
import type { Heading, TableKey, TableRow } from "../worker/metadata/table.ts";
import { CellEditor, isChanged, lossOf, NameCell, SelectorMark, ValueCell } from "./cells.tsx";
import type { CellValue } from "./edits.ts";
import styles from "./Grid.module.css";
import type { CellWrites } from "./use-cell-writes.ts";

/** While a cell is edited, the grid holds a copy of its row with the draft. */
export type Row = TableRow & { readonly draft?: CellValue };

export interface Position {
  readonly idx: number;
  readonly rowIdx: number;
}

/** The library knows one active cell. A range reaches from an anchor to that. */
export type Range = readonly [anchor: Position, active: Position];

interface GridState extends Pick<CellWrites, "shownValue"> {
  readonly field: MetadataField;
  readonly keys: readonly TableKey[];
  readonly range: Range | undefined;
  dragTo(position: Position): void;
}

/** After the checkbox and the name. */
export const FIRST_KEY = 2;
const CHARACTER_WIDTH = 7.3;
export const RENDERERS = {
  renderCell: (key: Key, props: CellRendererProps<Row, unknown>) => <RangeCell key={key} {...props} />,
};

export const GridContext = createContext(undefined as unknown as GridState);

export function boundsOf(range: Range | undefined): Record<"top" | "bottom" | "left" | "right", number> {
  const [rows, columns] = [range?.map(({ rowIdx }) => rowIdx) ?? [-1], range?.map(({ idx }) => idx) ?? [-1]];
  return { top: Math.min(...rows), bottom: Math.max(...rows), left: Math.min(...columns), right: Math.max(...columns) };
}

export function columnsOf(
  keys: readonly Heading[],
  openKey: string | undefined,
  withNamespace: boolean,
): Column<Row>[] {
  const isNarrow = innerWidth < 700;
  const name: Column<Row> = {
    ...{ key: "name", name: "Object", frozen: !isNarrow, width: isNarrow ? 170 : 250, sortable: true, resizable: true },
    renderCell: ({ row }) => <NameCell row={row} withNamespace={withNamespace} />,
  };
  const ofKeys = keys.map((column): Column<Row> => {
    const { key, longest, selectors } = column;
    const slash = key.indexOf("/") + 1;
    const length = Math.max(slash * 0.8, key.length - slash + 3, Math.min(longest || 14, 26));
    return {
      ...{ key: `=${key}`, name: key, sortable: true, resizable: true },
      width: Math.round(Math.min(length, 36) * CHARACTER_WIDTH) + 28,
      headerCellClass: key === openKey ? styles.open : undefined,
      editorOptions: { closeOnExternalRowChange: false },
      renderHeaderCell: ({ sortDirection }) => (
        <span className={styles.line} title={key}>
          <span className={styles.text}>
            <small>{key.slice(0, slash)}</small>
            {key.slice(slash)}
          </span>
          {selectors > 0 && <SelectorMark />}
          {renderSortIcon({ sortDirection })}
        </span>
      ),
      renderCell: (props) => <Value {...props} of={column} />,
      renderEditCell: (props) => <Editor {...props} of={column} />,
    };
  });
  return [SelectColumn, name, ...ofKeys];
}

function Value({ row, of, tabIndex }: { row: Row; of: Heading; tabIndex: number }): ReactNode {
  return <ValueCell row={row} column={of} value={use(GridContext).shownValue(row, of.key)} isActive={tabIndex === 0} />;
}

function Editor({ row, of, onRowChange, onClose }: RenderEditCellProps<Row> & { of: Heading }): ReactNode {
  const { field, shownValue } = use(GridContext);
  // The library waits a moment after a click elsewhere, and by then the click may have removed the grid.
  const commitOutside = useEffectEvent(({ target }: Event) => {
    if (target instanceof Element && !target.closest("[role=grid]")) onClose(true, false);
  });
  useEffect(() => {
    addEventListener("pointerdown", commitOutside, true);
    return () => removeEventListener("pointerdown", commitOutside, true);
  }, []);
  const onChange = (value: string | null): void => onRowChange({ ...row, draft: { row, key: of.key, value } });
  return (
    <CellEditor {...{ field, row, onChange }} column={of} value={shownValue(row, of.key)} draft={row.draft?.value} />
  );
}

function RangeCell(props: CellRendererProps<Row, unknown>): ReactNode {
  const { range, keys, dragTo, shownValue } = use(GridContext);
  const { row, rowIdx, column, isCellActive } = props;
  const { top, bottom, left, right } = boundsOf(range);
  const key = keys[column.idx - FIRST_KEY]?.key;
  const change = key === undefined || !isChanged(row, key) ? undefined : lossOf(row, key) ? "breaks" : "changed";
  return (
    <Cell
      {...props}
      aria-selected={rowIdx >= top && rowIdx <= bottom && column.idx >= left && column.idx <= right}
      aria-busy={key !== undefined && shownValue(row, key) !== (row.entries.get(key) ?? null)}
      data-active={isCellActive}
      data-change={change}
      onMouseEnter={() => dragTo({ idx: column.idx, rowIdx })}
    />
  );
}
