import { type KeyboardEvent, type ReactNode, useRef } from "react";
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
  const results = useRef<HTMLDivElement>(null);

  /** No item has the focus after a paste or a deletion, and Enter should still choose. */
  function chooseFirst(event: KeyboardEvent): void {
    if (event.key !== "Enter" || search.trim() === "" || results.current?.querySelector("[data-focused]")) return;
    event.preventDefault();
    event.stopPropagation();
    results.current?.querySelector<HTMLElement>("[role=menuitem]")?.click();
  }

  return (
    <Autocomplete inputValue={search} onInputChange={onSearch}>
      <TextField aria-label={label} autoFocus className={styles.search}>
        <Input
          role="combobox"
          aria-expanded
          onKeyDownCapture={chooseFirst}
          className={fields.control}
          placeholder={placeholder}
          spellCheck={false}
          autoCapitalize="off"
        />
      </TextField>
      <Menu
        ref={results}
        aria-label={label}
        className={`${menu.menu} ${styles.results}`}
        renderEmptyState={() => <p className={styles.note}>{empty}</p>}
      >
        {children}
      </Menu>
    </Autocomplete>
  );
}
