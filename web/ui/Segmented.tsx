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
  readonly options: readonly Option<T>[];
  readonly value: T;
  readonly onChange: (value: T) => void;
  readonly className?: string;
}

/** One of a few options, all in sight. Assistive technology meets it as a radio group. */
export function Segmented<T extends string>({
  label,
  options,
  value,
  onChange,
  className = "",
}: ChoiceProps<T>): ReactNode {
  return (
    <ToggleButtonGroup
      aria-label={label}
      className={`${styles.group} ${className}`}
      disallowEmptySelection
      selectedKeys={[value]}
      onSelectionChange={(keys) => onChange(options.find((option) => keys.has(option.value))?.value ?? value)}
    >
      {options.map((option) => (
        <ToggleButton key={option.value} id={option.value} className={styles.option}>
          {option.label}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
