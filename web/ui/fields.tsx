import type { ComponentProps, ReactNode } from "react";
import styles from "./fields.module.css";
import { type ChoiceProps, listOf } from "./Segmented.tsx";

interface Typeface {
  readonly mono?: boolean;
}

const VERBATIM = { spellCheck: false, autoComplete: "off", autoCapitalize: "off" } as const;

export function Input({ mono, className = "", ...rest }: ComponentProps<"input"> & Typeface): ReactNode {
  return <input {...VERBATIM} {...rest} className={`${styles.control} ${className}`} data-mono={mono} />;
}

export function TextArea({ mono, className = "", ...rest }: ComponentProps<"textarea"> & Typeface): ReactNode {
  return <textarea {...VERBATIM} {...rest} className={`${styles.control} ${className}`} data-mono={mono} />;
}

export function Select<T extends string>(props: ChoiceProps<T>): ReactNode {
  const { label, options, value, onChange, className = "" } = props;
  return (
    <select
      aria-label={label}
      className={`${styles.control} ${className}`}
      value={value}
      onChange={(event) => onChange(event.target.value as T)}
    >
      {listOf(options).map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

interface CheckboxProps extends Omit<ComponentProps<"input">, "onChange" | "type"> {
  readonly onChange: (checked: boolean) => void;
}

export function Checkbox({ children, onChange, ...rest }: CheckboxProps): ReactNode {
  return (
    <label className={styles.checkbox}>
      <input {...rest} type="checkbox" onChange={(event) => onChange(event.target.checked)} />
      {children}
    </label>
  );
}
