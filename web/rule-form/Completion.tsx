import { type ComponentProps, type ReactNode, useState } from "react";
import { ComboBox, Input, ListBox, ListBoxItem, Popover } from "react-aria-components";
import { matching, type Suggestion } from "../common/suggestion.ts";
import fields from "../ui/fields.module.css";
import menu from "../ui/Menu.module.css";
import styles from "./pickers.module.css";

interface CompletionProps
  extends Pick<ComponentProps<"input">, "ref" | "autoFocus" | "placeholder" | "onPaste" | "onKeyDown"> {
  readonly label: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
  readonly suggestions: readonly Suggestion[];
}

/** A text field that suggests, and takes any text. It asks for as much room as its text needs. */
export function Completion({ label, value, onChange, suggestions, autoFocus, ...input }: CompletionProps): ReactNode {
  const [hasFocus, setFocus] = useState(false);
  const items = hasFocus || value === "" ? matching(suggestions, value).filter(({ text }) => text !== value) : [];
  return (
    <ComboBox
      aria-label={label}
      className={styles.completion}
      style={{ width: `calc(${Math.max(value.length, 5)}ch + 20px)` }}
      allowsCustomValue
      autoFocus={autoFocus}
      menuTrigger={value === "" ? "focus" : "input"}
      items={items}
      inputValue={value}
      onInputChange={(text) => text !== value && onChange(text)}
      value={null}
      onChange={(text) => text !== null && onChange(String(text))}
      onFocusChange={setFocus}
    >
      <Input {...input} className={fields.control} data-mono spellCheck={false} autoCapitalize="off" />
      <Popover className={menu.popover} placement="bottom start" offset={4} maxHeight={280}>
        <ListBox<Suggestion> className={menu.menu}>
          {({ text, detail }) => (
            <ListBoxItem id={text} textValue={text} className={`${menu.item} ${styles.suggestion}`}>
              <code>{text}</code>
              <span>{detail}</span>
            </ListBoxItem>
          )}
        </ListBox>
      </Popover>
    </ComboBox>
  );
}
