import { type ReactNode, useState } from "react";
import { DialogTrigger, MenuItem } from "react-aria-components";
import { useQuery } from "../engine/use-query.ts";
import { Checkbox } from "../ui/fields.tsx";
import menu from "../ui/Menu.module.css";
import { Segmented } from "../ui/Segmented.tsx";
import type { FilterKey, FilterSlot } from "./edits/filters.ts";
import type { FilterSuggestion } from "./engine/suggestions.ts";
import { PickerPopover } from "./PickerPopover.tsx";
import styles from "./pickers.module.css";
import { SearchMenu } from "./SearchMenu.tsx";
import { matching } from "./suggestion.ts";

/** Each key of a filter: its tab, the word before its chips, and what to type. */
export const FILTER_KEYS = [
  { value: "kinds", label: "Kind", word: "", hint: "A kind, a short name such as crd, or a glob" },
  { value: "names", label: "Name", word: "named", hint: "A name, or a glob such as *-server" },
  { value: "namespaces", label: "Namespace", word: "in", hint: "A namespace, or a glob such as team-*" },
  { value: "sources", label: "Source", word: "from", hint: "A template or file, or a glob such as */crds/*" },
  { value: "labels", label: "Label", word: "labelled", hint: "A selector, such as tier in (web,api)" },
  { value: "annotations", label: "Annotation", word: "annotated", hint: "A selector, such as !helm.sh/hook" },
] as const;

export interface Pick {
  readonly into: FilterSlot;
  readonly key: FilterKey;
  readonly item: string;
  readonly onlyEmbedded: boolean;
}

interface PickerProps {
  readonly slot: FilterSlot;
  readonly start: FilterKey;
  /** The item that the pick replaces, which also fixes the key. */
  readonly replaces?: string;
  readonly onPick: (pick: Pick) => void;
}

/** The child is the button that opens it. */
export function FilterPicker({ children, ...props }: PickerProps & { readonly children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  function pick(picked: Pick): void {
    setOpen(false);
    props.onPick(picked);
  }
  return (
    <DialogTrigger isOpen={isOpen} onOpenChange={setOpen}>
      {children}
      <PickerPopover
        label={props.slot.side === "match" ? "Objects to match" : "Objects to leave out"}
        placement="bottom start"
      >
        <Choices {...props} onPick={pick} />
      </PickerPopover>
    </DialogTrigger>
  );
}

function Choices({ slot, start, replaces, onPick }: PickerProps): ReactNode {
  const [key, setKey] = useState(start);
  const [search, setSearch] = useState(replaces ?? "");
  const [isAlternative, setAlternative] = useState(false);
  const into = isAlternative ? { ...slot, position: slot.rule[slot.side].length } : slot;
  const filter = into.rule[into.side][into.position];
  const { answer } = useQuery("form", "filterSuggestions", key, key === "kinds" ? undefined : filter?.kinds);
  const offered = answer?.key === key ? answer.suggestions.filter(({ text }) => !filter?.[key]?.includes(text)) : [];
  const typed = search.trim();
  const found = matching(offered, typed);
  const asTyped: FilterSuggestion = { text: typed, detail: "as typed", onlyEmbedded: false };
  const isOffered = typed === "" || found.some(({ text }) => text.toLowerCase() === typed.toLowerCase());
  const { label, hint } = FILTER_KEYS.find(({ value }) => value === key) ?? FILTER_KEYS[0];

  return (
    <>
      {replaces === undefined && (
        <Segmented label="Filter by" className={styles.keys} options={FILTER_KEYS} value={key} onChange={setKey} />
      )}
      <SearchMenu
        label={label}
        placeholder={hint}
        search={search}
        onSearch={setSearch}
        empty="The manifests have none to suggest. Type one, and press Enter."
      >
        {(isOffered ? found : [...found, asTyped]).map(({ text, detail, onlyEmbedded }, position) => (
          // Known by position, so that the first keeps the focus when suggestions arrive after the typing.
          <MenuItem
            key={position}
            id={position + 1}
            textValue={text}
            className={`${menu.item} ${styles.suggestion}`}
            onAction={() => onPick({ into, key, item: text, onlyEmbedded })}
          >
            <code>{text}</code>
            <span>{detail}</span>
          </MenuItem>
        ))}
      </SearchMenu>
      {replaces === undefined && slot.rule[slot.side][slot.position] && (
        <div className={styles.footer}>
          <Checkbox checked={isAlternative} onChange={setAlternative}>
            As a row of its own: “or”, not “and”
          </Checkbox>
        </div>
      )}
    </>
  );
}
