import { POST_RENDER_FILENAME } from "../manifest/objects.ts";
import { compileGlob, isGlob } from "../match/glob.ts";
import { remember } from "../value/remember.ts";
import { child, type Mapping } from "../value/value.ts";
import type { Operation } from "./model.ts";

/** One key's new value; undefined removes the key. */
export interface KeyEdit {
  readonly key: string;
  readonly value: string | undefined;
  /** Set where the new value keeps what the old one said. */
  readonly keepsEarlier?: boolean;
}

/** `conflict`: the key to copy to already holds another value. */
export type Effect = readonly KeyEdit[] | "conflict";

const globOf = remember((operation: Operation) => (isGlob(operation.key) ? compileGlob(operation.key) : undefined));

/** What an operation would change in a map of labels or annotations. `textOf` reads a key's value as text. */
export function effectOf(operation: Operation, map: Mapping, textOf: (key: string) => string | undefined): Effect {
  const { key } = operation;
  const set = (value: string, keepsEarlier = false): KeyEdit[] =>
    child(map, key) === value ? [] : [{ key, value, keepsEarlier }];
  switch (operation.op) {
    case "set":
      return set(operation.value);
    case "default":
      return (child(map, key) ?? null) === null ? set(operation.value) : [];
    case "remove": {
      const matches = globOf(operation);
      const keys = matches ? Object.keys(map).filter(matches) : Object.hasOwn(map, key) ? [key] : [];
      return keys.filter((each) => each !== POST_RENDER_FILENAME).map((each) => ({ key: each, value: undefined }));
    }
    case "append": {
      const old = commaItems(textOf(key) ?? "");
      const items = operation.items.flatMap(commaItems).reduce(withItem, old);
      return items.join() === old.join()
        ? []
        : set(
            items.join(),
            old.every((item) => items.includes(item)),
          );
    }
    default: {
      const value = textOf(operation.from);
      if (value === undefined || operation.from === key) return [];
      if ((textOf(key) ?? value) !== value) return "conflict";
      return operation.op === "copyFrom" ? set(value) : [...set(value), { key: operation.from, value: undefined }];
    }
  }
}

export function commaItems(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter((item) => item !== "");
}

/** `Name=y` takes the place of the first `Name=x`, and further ones go. */
function withItem(items: string[], item: string): string[] {
  const name = item.slice(0, item.indexOf("=") + 1);
  const isReplaced = (each: string): boolean => (name === "" ? each === item : each.startsWith(name));
  const position = items.findIndex(isReplaced);
  return position === -1 ? [...items, item] : items.filter((each) => !isReplaced(each)).toSpliced(position, 0, item);
}
