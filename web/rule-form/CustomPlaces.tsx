import type { ReactNode } from "react";
import { type CustomPlace, PLACE_NAMES } from "#core/kinds/index.ts";
import { Input, Select } from "../ui/fields.tsx";
import { removeItem, writeCustomPlace } from "./edits/options.ts";
import styles from "./pickers.module.css";
import { Problem, Row } from "./Row.tsx";
import card from "./RuleForm.module.css";
import { rowName, useDraft } from "./use-draft.ts";
import type { ListRow, Rows } from "./use-rows.ts";

const BLANK: CustomPlace = { kind: "", path: "", place: "pods" };
const OPTIONS = PLACE_NAMES.filter((place) => place !== "selectors").map((value) => ({ value, label: value }));

interface CustomPlacesProps {
  readonly places: readonly CustomPlace[];
}

export function CustomPlaces({ places, rows }: CustomPlacesProps & Pick<Rows, "rows">): ReactNode {
  if (rows.length === 0) return null;
  return (
    <fieldset className={card.card} aria-label="Custom places" tabIndex={-1}>
      <p>
        <b>Custom places</b> <span className={card.aside}>where a kind of your own keeps labels and annotations</span>
      </p>
      {rows.map((row) => (
        <PlaceRow key={row.key} places={places} row={row} />
      ))}
    </fieldset>
  );
}

function PlaceRow({ places, row }: CustomPlacesProps & { readonly row: ListRow }): ReactNode {
  const saved = places[row.index];
  const { fields, problem, change, discard } = useDraft(
    rowName("customPlaces", saved && JSON.stringify([row.index, saved])),
    saved ?? BLANK,
    (typed) => writeCustomPlace(saved, row.index, typed),
  );

  function remove(): void {
    if (discard(saved && (() => removeItem(["customPlaces"], places.length, row.index)))) row.onRemoved();
  }

  return (
    <Row title="Place" onRemove={remove} problem={<Problem text={problem} />}>
      <Input
        mono
        className={styles.wide}
        aria-label="Kind"
        placeholder="Worker.example.com"
        autoFocus={row.isAdded}
        value={fields.kind}
        onChange={(event) => change({ ...fields, kind: event.target.value })}
      />
      <Select
        label="Counts as"
        options={OPTIONS}
        value={fields.place}
        onChange={(place) => change({ ...fields, place })}
      />
      <Input
        mono
        className={styles.wide}
        aria-label="Path"
        placeholder="spec.pools[].podMeta"
        value={fields.path}
        onChange={(event) => change({ ...fields, path: event.target.value })}
      />
    </Row>
  );
}
