import type { ReactNode } from "react";
import { Autocomplete, Input, Menu, TextField } from "react-aria-components";
import fields from "../ui/fields.module.css";
import menu from "../ui/Menu.module.css";
import styles from "./pickers.module.css";

interface SearchMenuProps {
  readonly label: string;
  readonly placeholder: string;
  readonly search: string;
  readonly onSearch: (search: string) => void;
  /** Shown when there is no item. */
  readonly empty: string;
  /** Menu items, already narrowed to the search. */
  readonly children: ReactNode;
}

/** A field above a menu. The arrow keys and Enter reach the menu while the focus stays in the field. */
export function SearchMenu({ label, placeholder, search, onSearch, empty, children }: SearchMenuProps): ReactNode {
  return (
    <Autocomplete inputValue={search} onInputChange={onSearch}>
      <TextField aria-label={label} autoFocus className={styles.search}>
        <Input className={fields.control} placeholder={placeholder} spellCheck={false} autoCapitalize="off" />
      </TextField>
      <Menu
        aria-label={label}
        className={`${menu.menu} ${styles.results}`}
        renderEmptyState={() => <p className={styles.note}>{empty}</p>}
      >
        {children}
      </Menu>
    </Autocomplete>
  );
}
