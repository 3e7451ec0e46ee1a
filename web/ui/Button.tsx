import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button as AriaButton, type ButtonProps as AriaProps, Tooltip, TooltipTrigger } from "react-aria-components";
import styles from "./Button.module.css";

export interface ButtonProps extends Omit<AriaProps, "className" | "children"> {
  /** `quiet` has no border, `dashed` offers to add something, and `link` sits in running text. */
  readonly variant?: "default" | "primary" | "quiet" | "dashed" | "link";
  readonly size?: "normal" | "small";
  readonly icon?: LucideIcon;
  readonly className?: string;
  readonly children?: ReactNode;
}

export function Button({ variant, size, icon: Icon, className = "", children, ...rest }: ButtonProps): ReactNode {
  return (
    <AriaButton {...rest} className={`${styles.button} ${className}`} data-variant={variant} data-size={size}>
      {Icon && <Icon />}
      {children}
    </AriaButton>
  );
}

interface IconButtonProps extends Omit<ButtonProps, "children"> {
  readonly icon: LucideIcon;
  /** The accessible name, and the tooltip. */
  readonly label: string;
}

export function IconButton({ label, variant = "quiet", className = "", ...rest }: IconButtonProps): ReactNode {
  return (
    <TooltipTrigger delay={500}>
      <Button {...rest} variant={variant} aria-label={label} className={`${styles.square} ${className}`} />
      <Tooltip className={styles.tooltip} offset={6}>
        {label}
      </Tooltip>
    </TooltipTrigger>
  );
}
