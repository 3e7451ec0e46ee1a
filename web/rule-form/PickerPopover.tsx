import type { ReactNode } from "react";
import { Popover, type PopoverProps } from "react-aria-components";
import menu from "../ui/Menu.module.css";
import styles from "./pickers.module.css";

interface PickerPopoverProps extends Pick<PopoverProps, "placement"> {
  readonly label: string;
  readonly children: ReactNode;
}

/** A small dialog below its button, laid out as a column. It belongs in a `DialogTrigger`. */
export function PickerPopover({ label, placement, children }: PickerPopoverProps): ReactNode {
  return (
    <Popover
      aria-label={label}
      className={`${menu.popover} ${styles.picker}`}
      placement={placement}
      offset={4}
      maxHeight={440}
    >
      {children}
    </Popover>
  );
}
