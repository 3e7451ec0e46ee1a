import { Check, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ToggleButton } from "react-aria-components";
import styles from "./Chip.module.css";
import type { Tone } from "./tone.ts";

interface ChipProps {
  readonly tone?: Tone;
  readonly icon?: LucideIcon;
  /** Makes the chip a button. */
  readonly onPress?: () => void;
  /** For a button that stays pressed. */
  readonly isPressed?: boolean;
  readonly children: ReactNode;
}

export function Chip({ tone = "note", icon: Icon, onPress, isPressed, children }: ChipProps): ReactNode {
  const content = (
    <>
      {Icon && <Icon />}
      <span className={styles.text}>{children}</span>
    </>
  );
  return onPress ? (
    <Button className={styles.chip} data-tone={tone} aria-pressed={isPressed} onPress={onPress}>
      {content}
    </Button>
  ) : (
    <span className={styles.chip} data-tone={tone}>
      {content}
    </span>
  );
}

interface ToggleChipProps {
  readonly isSelected: boolean;
  readonly onChange: (isSelected: boolean) => void;
  /** While selected. */
  readonly tone?: Tone;
  readonly children: ReactNode;
}

export function ToggleChip({ tone = "accent", children, ...state }: ToggleChipProps): ReactNode {
  return (
    <ToggleButton {...state} className={`${styles.chip} ${styles.toggle}`} data-tone={tone}>
      {state.isSelected && <Check />}
      {children}
    </ToggleButton>
  );
}
