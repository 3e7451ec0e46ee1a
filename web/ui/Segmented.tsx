import type { ReactNode } from "react";
import { ToggleButton, ToggleButtonGroup } from "react-aria-components";
import styles from "./Segmented.module.css";

export interface Option<T extends string> {
  readonly value: T;
  readonly label: string;
}

export interface ChoiceProps<T extends string> {
  /** The accessible name. */
  readonly label: string;
  /** The label of each value. Values that the user named come as a list, since a record would sort numbers first. */
  readonly options: Readonly<Record<T, string>> | readonly Option<T>[];
  readonly value: T;
  readonly onChange: (value: T) => void;
  readonly className?: string;
}

export function listOf<T extends string>(options: ChoiceProps<T>["options"]): readonly Option<T>[] {
  return Array.isArray(options)
    ? options
    : Object.entries(options).map(([value, label]) => ({ value: value as T, label }));
}

/** One of a few options, all in sight. Assistive technology meets it as a radio group. */
export function Segmented<T extends string>(props: ChoiceProps<T>): ReactNode {
  const { label, options, value, onChange, className = "" } = props;
  return (
    <ToggleButtonGroup
      aria-label={label}
      className={`${styles.group} ${className}`}
      disallowEmptySelection
      selectedKeys={[value]}
      onSelectionChange={(keys) => onChange(([...keys] as T[])[0] ?? value)}
    >
      {listOf(options).map((option) => (
        <ToggleButton key={option.value} id={option.value} className={styles.option}>
          {option.label}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
