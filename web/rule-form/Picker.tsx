import type { ReactNode } from "react";
import { DialogTrigger, Popover, type PopoverProps } from "react-aria-components";
import menu from "../ui/Menu.module.css";
import styles from "./pickers.module.css";

interface PickerProps extends Pick<PopoverProps, "placement"> {
  readonly label: string;
  readonly button: ReactNode;
  readonly children: ReactNode;
}

/** A small dialog below its button, laid out as a column. Choosing from a menu in it closes it. */
export function Picker({ label, placement = "bottom end", button, children }: PickerProps): ReactNode {
  const className = `${menu.popover} ${styles.picker}`;
  return (
    <DialogTrigger>
      {button}
      <Popover aria-label={label} className={className} placement={placement} offset={4} maxHeight={440}>
        {children}
      </Popover>
    </DialogTrigger>
  );
}
