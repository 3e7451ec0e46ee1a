import { type ReactNode, useId, useState } from "react";
import type { ChosenBy, EditedPlace, MetadataEdit } from "#core/editing/index.ts";
import { code, count } from "#core/findings/index.ts";
import { cutValue, INVENTORY_PLACES } from "#core/inventory/index.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Checkbox, Input } from "../ui/fields.tsx";
import type { MetadataTable, TableKey, TableRow } from "../worker/metadata/table.ts";
import { Warnings } from "./cells.tsx";
import { applyEdit, editOf, problemOf, useSelectorWarnings } from "./edits.ts";
import styles from "./Metadata.module.css";
import { PLACE_NAMES } from "./rows.ts";

/** An edit of a whole key or value, or of the chosen rows. */
export interface Action {
  readonly type: Exclude<MetadataEdit["type"], "cells">;
  readonly column?: TableKey;
  readonly from?: string;
  /** The new key or value to start with. */
  readonly text?: string;
}

interface EditDialogProps {
  readonly action: Action;
  readonly table: MetadataTable;
  readonly chosen: readonly TableRow[];
  readonly by: ChosenBy | undefined;
  readonly onClose: () => void;
}

const STEPS =
  "Selectors use this label, so it moves in four rules. The first copies it, and is on. Deploy each before you switch on the next. Jobs keep the old key, since their pods cannot change.";

export function EditDialog({ action, table, chosen, by, onClose }: EditDialogProps): ReactNode {
  const { type, column, from = "" } = action;
  const { field, keys, rows } = table;
  const id = useId();
  const [key, setKey] = useState(column?.key ?? "");
  const [text, setText] = useState(action.text ?? (from.includes("\n") ? "" : from));
  const [places, setPlaces] = useState<readonly EditedPlace[]>(
    column?.places.length ? column.places.map(({ place }) => place) : INVENTORY_PLACES,
  );
  const [removes, setRemoves] = useState(type === "removeKey");
  const offersSteps = type === "renameKey" && Boolean(column?.selectors);
  const [inSteps, setInSteps] = useState(offersSteps);
  const [refusal, setRefusal] = useState<string>();

  const value = removes ? null : text;
  const base = { field, key, places };
  const reached = (test: (present: string | undefined) => boolean): readonly TableRow[] =>
    rows.filter((row) => (inSteps ? row.kind !== "Job" : places.includes(row.place)) && test(row.entries.get(key)));
  const having = (): readonly TableRow[] => reached((present) => present !== undefined);
  const plans: Record<Action["type"], () => [title: string, MetadataEdit, readonly TableRow[]]> = {
    rows: () => [
      `Edit ${count(chosen.length, "row")}`,
      editOf(
        field,
        chosen.map((row) => ({ row, key, value })),
        by,
      ),
      chosen,
    ],
    fill: () => [
      `Fill the gaps of ${key}`,
      { ...base, type: "fill", value: text },
      reached((now) => now === undefined),
    ],
    renameKey: () => [`Rename ${key}`, { ...base, type: "renameKey", to: text, inSteps }, having()],
    removeKey: () => [`Remove ${key}`, { ...base, type: "removeKey" }, having()],
    replaceValue: () => [
      `Change ${key}: ${cutValue(from)}`,
      { ...base, type: "replaceValue", from, to: value },
      reached((now) => now === from),
    ],
  };
  const [title, edit, aimedAt] = plans[type]();
  const isRename = type === "renameKey";
  const hasConflict = ({ entries }: TableRow): boolean =>
    isRename && entries.has(text) && entries.get(text) !== entries.get(key);
  const conflicts = aimedAt.filter(hasConflict);
  const affected = aimedAt.filter((row) => !hasConflict(row));
  const keyProblem = type === "rows" && key && !removes ? problemOf(field, key, "") : undefined;
  const textProblem =
    text && key && !keyProblem ? (isRename ? problemOf(field, text, "") : problemOf(field, key, value)) : undefined;
  const problem = keyProblem ?? textProblem;
  const isSame = isRename ? !text || text === key : type === "replaceValue" && value === from;
  const isReady = key !== "" && !problem && !isSame && affected.length > 0;
  const isSelected = keys.some((each) => each.selectors > 0 && (each.key === key || (isRename && each.key === text)));
  const warnings = useSelectorWarnings(isReady && isSelected ? edit : undefined);

  async function submit(): Promise<void> {
    const reason = await applyEdit(edit);
    if (reason === undefined) onClose();
    else setRefusal(reason);
  }

  const footer = (
    <>
      <span className={styles.reach}>It reaches {count(affected.length, "row")}.</span>
      <Button onPress={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={id} isDisabled={!isReady}>
        Apply
      </Button>
    </>
  );
  const error = problem ?? refusal;
  return (
    <Dialog title={title} onClose={onClose} footer={footer}>
      <form
        id={id}
        className={styles.fields}
        onChange={() => setRefusal(undefined)}
        onSubmit={(event) => {
          event.preventDefault();
          if (isReady) submit();
        }}
      >
        {type === "rows" && (
          <Field
            label="Key"
            value={key}
            onChange={setKey}
            isInvalid={Boolean(keyProblem)}
            isFirst
            options={keys.map((each) => each.key)}
          />
        )}
        {!removes && (
          <Field
            label={isRename ? "New key" : "Value"}
            value={text}
            onChange={setText}
            isInvalid={Boolean(textProblem)}
            isFirst={type !== "rows"}
          />
        )}
        {(type === "rows" || type === "replaceValue") && (
          <Checkbox checked={removes} onChange={setRemoves}>
            Remove the key from these rows
          </Checkbox>
        )}
        {offersSteps && (
          <Checkbox checked={inSteps} onChange={setInSteps}>
            In steps that need no downtime
          </Checkbox>
        )}
        {inSteps && <Callout tone="note" text={STEPS} />}
        {type !== "rows" && !inSteps && (
          <div className={styles.places}>
            {INVENTORY_PLACES.map((place) => (
              <Checkbox
                key={place}
                checked={places.includes(place)}
                onChange={(isOn) =>
                  setPlaces(INVENTORY_PLACES.filter((each) => (each === place ? isOn : places.includes(each))))
                }
              >
                {PLACE_NAMES[place]}
              </Checkbox>
            ))}
          </div>
        )}
        {conflicts.length > 0 && (
          <Callout
            tone="warning"
            text={`In ${count(conflicts.length, "row")}, ${code(text)} has another value. Both keys stay there.`}
          />
        )}
        {error ? (
          <Warnings tone="error" texts={[error]} />
        ) : (
          warnings.length > 0 && <Warnings tone="warning" texts={warnings} />
        )}
      </form>
    </Dialog>
  );
}

interface FieldProps {
  readonly label: string;
  readonly value: string;
  readonly isInvalid: boolean;
  readonly isFirst: boolean;
  readonly options?: readonly string[];
  readonly onChange: (value: string) => void;
}

function Field({ label, value, isInvalid, isFirst, options, onChange }: FieldProps): ReactNode {
  const id = useId();
  return (
    <>
      <label htmlFor={id}>{label}</label>
      <Input
        mono
        {...{ id, value, autoFocus: isFirst, list: options && `${id}-options` }}
        aria-invalid={isInvalid}
        onFocus={(event) => event.target.select()}
        onChange={(event) => onChange(event.target.value)}
      />
      <datalist id={`${id}-options`}>
        {options?.map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
    </>
  );
}
