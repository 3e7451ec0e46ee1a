import { ChevronDown, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import {
  Menu as AriaMenu,
  MenuItem as AriaMenuItem,
  MenuSection as AriaMenuSection,
  Header,
  type MenuItemProps,
  MenuTrigger,
  Popover,
  Separator,
  Text,
} from "react-aria-components";
import { Button, type ButtonProps } from "./Button.tsx";
import styles from "./Menu.module.css";

interface MenuProps extends Pick<ButtonProps, "variant" | "size" | "icon"> {
  readonly label: string;
  /** Shows the icon alone; the label stays the accessible name. */
  readonly iconOnly?: boolean;
  readonly onOpenChange?: (isOpen: boolean) => void;
  readonly children: ReactNode;
}

export function Menu({ label, iconOnly, onOpenChange, children, ...look }: MenuProps): ReactNode {
  return (
    <MenuTrigger onOpenChange={onOpenChange}>
      {iconOnly ? (
        <Button variant="quiet" {...look} aria-label={label} className={styles.iconOnly} />
      ) : (
        <Button {...look}>
          {label}
          <ChevronDown />
        </Button>
      )}
      <Popover className={styles.popover} offset={4}>
        <AriaMenu className={styles.menu}>{children}</AriaMenu>
      </Popover>
    </MenuTrigger>
  );
}

interface ItemProps extends Omit<MenuItemProps, "children" | "className"> {
  readonly icon?: LucideIcon;
  readonly description?: ReactNode;
  readonly children: string;
}

export function MenuItem({ icon: Icon, description, children, ...rest }: ItemProps): ReactNode {
  return (
    <AriaMenuItem {...rest} textValue={children} className={styles.item}>
      {Icon && <Icon />}
      <span className={styles.texts}>
        <Text slot="label">{children}</Text>
        {description && <Text slot="description">{description}</Text>}
      </span>
    </AriaMenuItem>
  );
}

export function MenuSection({ title, children }: { readonly title: string; readonly children: ReactNode }): ReactNode {
  return (
    <AriaMenuSection>
      <Header className={styles.title}>{title}</Header>
      {children}
    </AriaMenuSection>
  );
}

export function MenuSeparator(): ReactNode {
  return <Separator className={styles.separator} />;
}
