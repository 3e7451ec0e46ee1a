import type { ValuesKey } from "../../helm/values-file.ts";
import { setAt } from "../../value/update.ts";
import { child, isMapping, type List, listAt, type Mapping, textAt, type Value, valueAt } from "../../value/value.ts";
import { formatYaml } from "../../yaml/format.ts";

/** How a list holds an entry: as the text `a: b`, as the mapping `{a: b}`, or in two fields, as `{name: a, value: b}`. */
export type ItemFormat = "line" | "map" | { readonly name: string; readonly value: string };

export interface KeyEntry {
  readonly key: ValuesKey;
  readonly name: string;
  /** Null removes the entry. */
  readonly value: string | null;
  /** For a key that takes YAML text: the text that it has. */
  readonly text?: string;
  /** For a key that takes a list. */
  readonly items?: ItemFormat;
}

/** Values that put each entry under its key. Helm merges neither text nor lists, so those are repeated from `current`. */
export function writeEntries(entries: readonly KeyEntry[], current: Mapping = {}): Mapping {
  let values: Mapping = {};
  for (const entry of entries) {
    const { key, name, value, text, items } = entry;
    const list = outermostList(entry);
    if (list && valueAt(values, list) === undefined) values = setAt(values, list, listAt(current, list));
    if (items) values = setAt(values, key, withItem(listAt(values, key), entry, items));
    else if (text !== undefined) values = setAt(values, key, withLine(textAt(values, key) ?? text, entry));
    else values = setAt(values, [...key, name], value);
  }
  return values;
}

/** The list that has to be repeated in order to set the key, if there is one. */
export function outermostList({ key, items }: Pick<KeyEntry, "key" | "items">): ValuesKey | undefined {
  const depth = key.findIndex((step) => typeof step === "number");
  if (depth >= 0) return key.slice(0, depth);
  return items && key;
}

function withItem(list: List, entry: KeyEntry, format: ItemFormat): List {
  const { name, value } = entry;
  const position = list.findIndex((item) => {
    if (format === "line") return typeof item === "string" && setsEntry(item, name);
    return format === "map" ? child(item, name) !== undefined : child(item, format.name) === name;
  });
  if (value === null) return position < 0 ? list : list.toSpliced(position, 1);
  const old = list[position];
  const fields = isMapping(old) ? old : {};
  let item: Value = lineOf(entry);
  if (format === "map") item = setAt(fields, [name], value);
  else if (format !== "line") item = setAt(setAt(fields, [format.name], name), [format.value], value);
  return position < 0 ? [...list, item] : list.with(position, item);
}

/** The text may be a template, so it is edited by lines and never parsed. */
function withLine(text: string, entry: KeyEntry): string {
  const lines = text.trim() === "" ? [] : text.trim().split("\n");
  const position = lines.findIndex((line) => setsEntry(line, entry.name));
  const line = entry.value === null ? [] : [lineOf(entry)];
  const edited = position < 0 ? [...lines, ...line] : lines.toSpliced(position, 1, ...line);
  return edited.map((kept) => `${kept}\n`).join("");
}

function setsEntry(line: string, name: string): boolean {
  return [name, `"${name}"`, `'${name}'`].some((spelling) => line.startsWith(`${spelling}:`));
}

function lineOf({ name, value }: KeyEntry): string {
  return formatYaml(setAt({}, [name], value), { quoteAll: true }).trimEnd();
}
