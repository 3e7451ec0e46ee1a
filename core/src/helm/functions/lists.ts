import { type CallContext, define, type FunctionTable } from "../template/function.ts";
import { checkListLength } from "../template/limits.ts";
import {
  ByteSlice,
  type GoList,
  type GoValue,
  isList,
  isTrue,
  kindOf,
  nilList,
  typedList,
  typeOf,
  uint8,
} from "../template/value.ts";
import { toInteger } from "./numbers.ts";
import { joinTexts, toText } from "./print.ts";
import { checkBounds } from "./strings.ts";
import { deepEqual } from "./types.ts";

/** Copying and comparing items is far cheaper than a step of a template. */
const ITEMS_PER_STEP = 16;

/** `action` completes the message "Cannot ... type string". */
function itemsOf(value: GoValue, action: string, context?: CallContext): GoList {
  if (isList(value)) {
    context?.spend(Math.floor(value.length / ITEMS_PER_STEP));
    return value;
  }
  if (value instanceof ByteSlice) return Array.from(value.bytes, uint8);
  if (value === null) throw new Error("runtime error: invalid memory address or nil pointer dereference");
  throw new Error(`Cannot ${action} type ${kindOf(value)}`);
}

function includes(items: readonly GoValue[], wanted: GoValue, context: CallContext): boolean {
  context.spend(Math.floor(items.length / ITEMS_PER_STEP));
  return items.some((item) => deepEqual(item, wanted, context));
}

function toStrings(value: GoValue): string[] {
  const items = kindOf(value) === "slice" ? itemsOf(value, "convert") : [value];
  return items.filter((item) => item !== null).map(toText);
}

function chunk(size: number, list: GoValue): GoList {
  const items = itemsOf(list, "chunk");
  if (size <= 0) throw new Error("the size of a chunk must be at least 1");
  const length = Math.ceil(items.length / size);
  const chunks = Array.from({ length }, (_, index) => items.slice(index * size, (index + 1) * size));
  return typedList("[][]interface {}", chunks);
}

function slice(list: GoValue, bounds: GoValue[]): GoValue {
  const items = itemsOf(list, "slice");
  if (items.length === 0) return null;
  const [start = 0, end = items.length] = bounds.map((bound) => Number(toInteger(bound)));
  checkBounds(start, end, items.length);
  if (list instanceof ByteSlice) return new ByteSlice(list.bytes.slice(start, end));
  return typedList(typeOf(list), items.slice(start, end));
}

function concat(lists: GoValue[], context: CallContext): GoList {
  const parts = lists.map((list) => itemsOf(list, "concat", context));
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  checkListLength(length);
  return length === 0 ? nilList() : ([] as GoValue[]).concat(...parts);
}

const push = define(["any", "any"], (list, item, context) => [...itemsOf(list, "push on", context), item]);

const part = (name: string, start: number, end?: number) =>
  define(["any"], (list, context) => {
    const items = itemsOf(list, `find ${name} on`, context);
    return items.length === 0 ? nilList() : items.slice(start, end);
  });

/** Each of these has a twin such as `mustFirst`. In a template, both fail alike. */
const WITH_MUST_TWIN: FunctionTable = {
  append: push,
  push,
  prepend: define(["any", "any"], (list, item, context) => [item, ...itemsOf(list, "prepend on", context)]),
  first: define(["any"], (list) => itemsOf(list, "find first on")[0] ?? null),
  last: define(["any"], (list) => itemsOf(list, "find last on").at(-1) ?? null),
  rest: part("rest", 1),
  initial: part("initial", 0, -1),
  reverse: define(["any"], (list, context) => itemsOf(list, "find reverse on", context).toReversed()),
  compact: define(["any"], (list, context) => itemsOf(list, "compact on", context).filter(isTrue)),
  uniq: define(["any"], (list, context) => {
    const kept: GoValue[] = [];
    for (const item of itemsOf(list, "find uniq on")) if (!includes(kept, item, context)) kept.push(item);
    return kept;
  }),
  without: define(["any", "...any"], (list, unwanted, context) =>
    itemsOf(list, "find without on", context).filter((item) => !includes(unwanted, item, context)),
  ),
  has: define(
    ["any", "any"],
    (wanted, list, context) => list !== null && includes(itemsOf(list, "find has on"), wanted, context),
  ),
  slice: define(["any", "...any"], slice),
  chunk: define(["int", "any"], chunk),
};

export const withMustTwins = (table: FunctionTable): FunctionTable =>
  Object.fromEntries(
    Object.entries(table).flatMap(([name, entry]) => [
      [name, entry],
      [`must${name.charAt(0).toUpperCase()}${name.slice(1)}`, entry],
    ]),
  );

const list = define(["...any"], (items) => items);
const isStringList = (value: GoValue): value is GoList => typeOf(value) === "[]string";

export const LIST_FUNCTIONS: FunctionTable = {
  ...withMustTwins(WITH_MUST_TWIN),
  list,
  tuple: list,
  concat: define(["...any"], concat),
  join: define(["string", "any"], (separator, items) => joinTexts(toStrings(items), separator, (text) => text)),
  toStrings: define(["any"], (items) => (isStringList(items) ? items : typedList("[]string", toStrings(items)))),
  // A list that is `[]string` already is sorted in place.
  sortAlpha: define(["any"], (items) => {
    if (isStringList(items)) return items.sort();
    return typedList("[]string", kindOf(items) === "slice" ? toStrings(items).sort() : [toText(items)]);
  }),
};
