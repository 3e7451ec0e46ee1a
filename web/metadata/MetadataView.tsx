import { X } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { SortColumn } from "react-data-grid";
import { count } from "#core/findings/index.ts";
import { cutValue } from "#core/inventory/index.ts";
import type { MetadataField } from "#core/rules/index.ts";
import { usePreview } from "../engine/preview.ts";
import { useRepository } from "../state/repository.ts";
import { useReview } from "../state/review.ts";
import { Button } from "../ui/Button.tsx";
import { Chip } from "../ui/Chip.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Input, Select } from "../ui/fields.tsx";
import { Prose } from "../ui/Prose.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import type { MetadataTable, TableRow } from "../worker/metadata/table.ts";
import { type Action, EditDialog } from "./EditDialog.tsx";
import { Grid } from "./Grid.tsx";
import { KeyList, NewKey } from "./KeyList.tsx";
import styles from "./Metadata.module.css";
import { ALL_ROWS, arrange, chosenBy, FACETS, PLACE_NAMES, type RowFilter } from "./rows.ts";
import { useKeptState } from "./use-kept-state.ts";
import { useTable } from "./use-table.ts";

const FIELDS = { labels: "Labels", annotations: "Annotations" };

export function MetadataView(): ReactNode {
  const [field, setField] = useKeptState<MetadataField>("field", "", "labels");
  const serial = useReview((review) => review.serial);
  const { table, error } = useTable(field);
  if (table) {
    const fieldSwitch = <Segmented label="Field" options={FIELDS} value={field} onChange={setField} />;
    return <Table key={serial} table={table} fieldSwitch={fieldSwitch} />;
  }
  return (
    <div className={styles.main}>
      <EmptyState title={error ? "The metadata was not read" : "Reading the metadata…"}>
        {error && <Prose text={error} />}
      </EmptyState>
    </div>
  );
}

function Table({ table, fieldSwitch }: { readonly table: MetadataTable; readonly fieldSwitch: ReactNode }): ReactNode {
  const { field } = table;
  const release = usePreview.getState().shownRelease?.id ?? "";
  const scope = `${useReview.getState().serial} ${release} ${field}`;
  const [filter, setFilter] = useKeptState<RowFilter>("filter", scope, { ...ALL_ROWS, release });
  const [sort, setSort] = useKeptState<readonly SortColumn[]>("sort", scope, []);
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  // The columns that were added or edited keep their places, even if empty, or the next keys typed would go to a neighbour.
  const [pinned, setPinned] = useKeptState<ReadonlyMap<string, number>>("pinned", scope, new Map());
  const [openKey, setOpenKey] = useState<string>();
  const [action, setAction] = useState<Action>();
  const unchecked = useRepository(({ overview }) => overview?.releases.filter(({ reason }) => reason).length);
  const [lastField, setLastField] = useState(field);
  if (field !== lastField) {
    setLastField(field);
    setPinned(new Map());
    setSort([]);
    setFilter({ ...filter, entry: undefined });
  }

  const keys = useMemo(() => {
    const byKey = new Map(table.keys.map((each) => [each.key, each]));
    const shown = [...byKey.keys()].filter((key) => !pinned.has(key));
    for (const [key, at] of pinned) shown.splice(at, 0, key);
    return shown.map((key) => byKey.get(key) ?? { key, places: [], selectors: 0, longest: 0 });
  }, [table, pinned]);
  const ids = useMemo(() => table.rows.map(({ id }) => id).join(), [table]);
  // As in a spreadsheet, an edit neither moves nor hides its row.
  const order = useMemo(() => arrange(table.rows, filter, sort[0]), [ids, filter, sort]);
  const rows = useMemo(() => order.flatMap((at) => table.rows[at] ?? []), [order, table]);
  const chosen = useMemo(() => rows.filter(({ id }) => selected.has(id)), [rows, selected]);

  function pin(wanted: readonly string[]): void {
    if (wanted.every((key) => pinned.has(key))) return;
    const order = keys.map(({ key }) => key);
    const shown = [...new Set(wanted.filter((key) => !order.includes(key))), ...order];
    setPinned(new Map(shown.flatMap((key, at) => (pinned.has(key) || wanted.includes(key) ? [[key, at]] : []))));
  }

  function add(key: string): void {
    pin([key]);
    setOpenKey(key);
  }

  const { entry } = filter;
  const by = chosenBy(filter);
  return (
    <div className={styles.view}>
      <div className={styles.sidebar}>
        <div className={styles.top}>
          {fieldSwitch}
          <NewKey field={field} onAdd={add} />
        </div>
        {keys.length === 0 && <EmptyState title={`There are no ${field} yet`} />}
        <KeyList
          {...{ keys, openKey }}
          onOpen={setOpenKey}
          onAction={setAction}
          onFilter={(wanted) => setFilter({ ...ALL_ROWS, entry: wanted })}
        />
      </div>
      <div className={styles.main}>
        <div className={styles.toolbar}>
          <Input
            type="search"
            aria-label="Filter rows"
            placeholder="Filter rows"
            value={filter.text}
            onChange={(event) => setFilter({ ...filter, text: event.target.value })}
          />
          {FACETS.map((facet) => (
            <Facet key={facet} {...{ facet, filter }} rows={table.rows} onChange={setFilter} />
          ))}
          <Button
            isDisabled={chosen.length === 0}
            onPress={() => setAction({ type: "rows", column: keys.find(({ key }) => key === openKey) })}
          >
            Edit {chosen.length > 0 ? count(chosen.length, "row") : "rows"}…
          </Button>
          {entry && (
            <Chip tone="accent" icon={X} onPress={() => setFilter({ ...filter, entry: undefined })}>
              {PLACE_NAMES[entry.place]}{" "}
              {entry.value === undefined ? `without ${entry.key}` : `with ${entry.key}: ${cutValue(entry.value)}`}
            </Chip>
          )}
          {Boolean(unchecked) && (
            <Chip tone="warning">Objects of {count(unchecked ?? 0, "unchecked release")} may be missing</Chip>
          )}
        </div>
        <Grid
          key={field}
          {...{ table, rows, keys, by, openKey }}
          onWrite={pin}
          selectedRows={selected}
          onSelectedRowsChange={setSelected}
          sortColumns={sort}
          onSortColumnsChange={(columns) => setSort(columns.slice(-1))}
        />
      </div>
      {action && (
        <EditDialog
          {...{ action, table, chosen }}
          by={chosen.length === rows.length ? by : undefined}
          onClose={() => setAction(undefined)}
        />
      )}
    </div>
  );
}

interface FacetProps {
  readonly facet: (typeof FACETS)[number];
  readonly rows: readonly TableRow[];
  readonly filter: RowFilter;
  readonly onChange: (filter: RowFilter) => void;
}

function Facet({ facet, rows, filter, onChange }: FacetProps): ReactNode {
  const value = filter[facet];
  const values = useMemo(
    () => [...new Set([value, ...rows.map((row) => row[facet] ?? "")])].sort(),
    [rows, facet, value],
  );
  if (values.length <= 2 && !value) return null;
  const isPlace = facet === "place";
  const options = values
    .filter(Boolean)
    .map((each) => ({ value: each, label: isPlace ? Reflect.get(PLACE_NAMES, each) : each }));
  return (
    <Select
      label={`Filter by ${facet}`}
      options={[{ value: "", label: isPlace ? "Objects and pods" : `All ${facet}s` }, ...options]}
      value={value}
      onChange={(chosen) => onChange({ ...filter, [facet]: chosen })}
    />
  );
}
