import { Info, X } from "lucide-react";
import { type MouseEvent, type ReactNode, useEffect } from "react";
import { useUnappliedRows } from "../state/rule-history.ts";
import { Prose } from "../ui/Prose.tsx";
import styles from "./Row.module.css";

interface RowProps {
  readonly title: string;
  /** The accessible name, where the title is not enough. */
  readonly label?: string;
  readonly onRemove?: () => void;
  readonly problem?: ReactNode;
  readonly children: ReactNode;
}

/** A line of a card: its title, and controls that wrap. */
export function Row({ title, label = title, onRemove, problem, children }: RowProps): ReactNode {
  return (
    <fieldset className={styles.row} aria-label={label}>
      <span className={styles.title}>{title}</span>
      <div className={styles.controls}>
        {children}
        {problem}
      </div>
      {onRemove && <RemoveButton label={`Remove ${label.toLowerCase()}`} onRemove={onRemove} />}
    </fieldset>
  );
}

interface RemoveButtonProps {
  readonly label: string;
  readonly onRemove: () => void;
}

export function RemoveButton({ label, onRemove }: RemoveButtonProps): ReactNode {
  function remove(event: MouseEvent<HTMLElement>): void {
    // The second click of a double click lands on the next row's button, which has moved here.
    if (event.detail > 1) return;
    // The button is about to go, and the keyboard should not have to start from the top of the page.
    event.currentTarget.closest<HTMLElement>('[tabindex="-1"]')?.focus({ preventScroll: true });
    onRemove();
  }
  return (
    <button type="button" className={styles.remove} aria-label={label} title={label} onClick={remove}>
      <X />
    </button>
  );
}

/** Says why what the fields hold is not in the rules. It is always there, so that a screen reader hears it change. */
export function Problem({ text, children }: { readonly text?: string; readonly children?: ReactNode }): ReactNode {
  useEffect(() => {
    if (!text) return;
    useUnappliedRows.setState((rows) => rows + 1);
    return () => useUnappliedRows.setState((rows) => rows - 1);
  }, [text]);
  return (
    <p className={styles.problem} aria-live="polite">
      {text && (
        <>
          <Info />
          <span>
            Not applied yet. <Prose text={text} /> {children}
          </span>
        </>
      )}
    </p>
  );
}
