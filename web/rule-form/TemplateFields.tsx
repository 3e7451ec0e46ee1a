import { ArrowRight, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  type ComputedValue,
  formatVariable,
  type MetadataField,
  type Rule,
  VARIABLES,
  type VariableName,
} from "#core/rules/index.ts";
import { useQuery } from "../engine/use-query.ts";
import { Button } from "../ui/Button.tsx";
import { Input } from "../ui/fields.tsx";
import { Prose } from "../ui/Prose.tsx";
import { RemoveButton } from "./Row.tsx";
import styles from "./TemplateFields.module.css";

type MapRows = NonNullable<ComputedValue["map"]>;

interface VariablesProps {
  readonly rule: Rule;
  readonly onInsert: (text: string) => void;
}

/** The variables on offer. Pressing one leaves the focus, and so the caret, in the field. */
export function Variables({ rule, onInsert }: VariablesProps): ReactNode {
  const names = (Object.keys(VARIABLES) as VariableName[]).filter(
    (name) => name !== "container" || rule.places.includes("pods"),
  );
  return (
    <fieldset className={styles.variables} aria-label="Insert a variable">
      {names.map((name) => (
        <button
          key={name}
          type="button"
          title={`Insert ${VARIABLES[name]}`}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onInsert(formatVariable(name))}
        >
          {formatVariable(name)}
        </button>
      ))}
    </fieldset>
  );
}

export function Lookup({
  rows,
  onChange,
}: {
  readonly rows: MapRows;
  readonly onChange: (rows: MapRows) => void;
}): ReactNode {
  const [added, setAdded] = useState({ index: -1, serial: 0 });
  function add(): void {
    // The first match wins, so nothing is found after the entry for all others.
    const position = rows.at(-1)?.[0] === "*" ? rows.length - 1 : rows.length;
    setAdded({ index: position, serial: added.serial + 1 });
    onChange(rows.toSpliced(position, 0, ["", ""]));
  }
  return (
    <>
      {rows.map(([glob, value], index) => (
        <div key={index === added.index ? `added ${added.serial}` : index} className={styles.lookup}>
          <Input
            mono
            aria-label="Result to look up"
            placeholder="result, or * for others"
            autoFocus={index === added.index}
            value={glob}
            onChange={(event) => onChange(rows.with(index, [event.target.value, value]))}
          />
          <ArrowRight aria-hidden />
          <Input
            mono
            aria-label="Value for that result"
            placeholder="value"
            value={value}
            onChange={(event) => onChange(rows.with(index, [glob, event.target.value]))}
          />
          <RemoveButton label="Remove lookup" onRemove={() => onChange(rows.toSpliced(index, 1))} />
        </div>
      ))}
      <Button variant="dashed" size="small" icon={Plus} aria-label="Add lookup" onPress={add}>
        lookup
      </Button>
    </>
  );
}

interface ExampleProps {
  readonly rule: Rule;
  readonly field: MetadataField;
  readonly index: number;
}

/** What the entry comes to on an object that the rule matches. */
export function TemplateExample({ rule, field, index }: ExampleProps): ReactNode {
  const { answer } = useQuery("form", "templateExample", rule.order, field, index);
  if (!answer) return null;
  return (
    <output className={styles.example} aria-label="Example">
      On {answer.object}:
      {answer.entries.map((entry) => (
        <span key={entry.key}>
          {"reason" in entry ? (
            <Prose text={`Not set, because ${entry.reason}.`} />
          ) : (
            <code>{`${entry.key}: ${entry.value}`}</code>
          )}
        </span>
      ))}
    </output>
  );
}
