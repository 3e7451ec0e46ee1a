import { code } from "../findings/words.ts";
import { POST_RENDER_FILENAME } from "../manifest/objects.ts";
import { compileGlob, isGlob } from "../match/glob.ts";
import { memoize } from "../value/memoize.ts";
import { child, isMapping, type Mapping, type Value } from "../value/value.ts";
import { computeEntries, type ObjectVariables, type SkippedEntry } from "./computed.ts";
import { entriesAsWritten } from "./file/read.ts";
import type { ComputedValue, Operation, OperationArguments, OperationName } from "./model.ts";

/** One key's new value; undefined removes the key. */
export interface KeyEdit {
  readonly key: string;
  readonly value: string | undefined;
  /** Set where the new value keeps what the old one said. */
  readonly keepsEarlier?: boolean;
}

/** The labels or annotations that an operation runs on, and the object that they belong to. */
export interface OperationTarget {
  readonly map: Mapping;
  /** A key's value as text. */
  textOf(key: string): string | undefined;
  readonly variables: ObjectVariables;
  /** The names of the containers, where the map is a pod's. */
  containers(): readonly string[];
}

interface Descriptor<Name extends OperationName> {
  /** Takes what a valid rule file has after the key, or under the operation's name if that is written. */
  read(argument: Value, entry: Value): OperationArguments[Name];
  /** What a rule file has after the key. */
  write(operation: Operation<Name>): Value;
  run(operation: Operation<Name>, target: OperationTarget): readonly (KeyEdit | SkippedEntry)[];
}

/**
 * All that the engine knows of each operation. To add one, give it a line in `OperationArguments`: the compiler then asks
 * for its descriptor here, its syntax in schema.ts and its row in the form.
 */
const OPERATIONS: { readonly [Name in OperationName]: Descriptor<Name> } = {
  set: {
    read: (argument) => ({ value: String(argument) }),
    write: ({ value }) => value,
    run: ({ key, value }, target) => set(target, key, value),
  },
  remove: {
    read: () => ({}),
    write: () => null,
    run(operation, { map }) {
      const matches = globOf(operation);
      const keys = matches
        ? Object.keys(map).filter(matches)
        : [operation.key].filter((key) => Object.hasOwn(map, key));
      return keys.filter((key) => key !== POST_RENDER_FILENAME).map((key) => ({ key, value: undefined }));
    },
  },
  default: {
    read: (argument) => ({ value: isMapping(argument) ? readComputed(argument) : String(argument) }),
    write: ({ value }) => ({ default: typeof value === "string" ? value : writeComputed(value) }),
    run({ key, value }, target) {
      const isAbsent = (each: string): boolean => (child(target.map, each) ?? null) === null;
      if (typeof value !== "string") return setComputed(target, key, value, isAbsent);
      return isAbsent(key) ? set(target, key, value) : [];
    },
  },
  template: {
    read: (_, entry) => ({ value: readComputed(entry) }),
    write: ({ value }) => writeComputed(value),
    run: ({ key, value }, target) => setComputed(target, key, value, () => true),
  },
  copyFrom: {
    read: (argument) => ({ from: String(argument) }),
    write: ({ from }) => ({ copyFrom: from }),
    run: ({ key, from }, target) => copy(target, from, key, []),
  },
  renameFrom: {
    read: (argument) => ({ from: String(argument) }),
    write: ({ from }) => ({ renameFrom: from }),
    run: ({ key, from }, target) => copy(target, from, key, [{ key: from, value: undefined }]),
  },
  append: {
    read: (argument) => ({ items: [argument].flat().map(String) }),
    write: ({ items }) => ({ append: items.length === 1 ? items.join() : items }),
    run({ key, items: added }, target) {
      const old = commaItems(target.textOf(key) ?? "");
      const items = added.flatMap(commaItems).reduce(withItem, old);
      const keepsEarlier = old.every((item) => items.includes(item));
      return items.join() === old.join() ? [] : [{ key, value: items.join(), keepsEarlier }];
    },
  },
};

/** One entry of a valid rule's `labels` or `annotations`. */
export function readOperation(key: string, entry: Value): Operation {
  const named = (Object.keys(OPERATIONS) as OperationName[]).find((name) => child(entry, name) !== undefined);
  const op = named ?? (entry === null ? "remove" : "set");
  return { op, key, ...OPERATIONS[op].read(child(entry, op) ?? entry, entry) } as Operation;
}

export function writeOperation<Name extends OperationName>(operation: Operation<Name>): Value {
  return OPERATIONS[operation.op].write(operation);
}

/** What an operation would change, and what it has to leave. */
export function runOperation<Name extends OperationName>(
  operation: Operation<Name>,
  target: OperationTarget,
): readonly (KeyEdit | SkippedEntry)[] {
  return OPERATIONS[operation.op].run(operation, target);
}

export function computedValueOf(operation: Operation): ComputedValue | undefined {
  return "value" in operation && typeof operation.value !== "string" ? operation.value : undefined;
}

export function commaItems(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter((item) => item !== "");
}

const globOf = memoize(({ key }: Operation) => (isGlob(key) ? compileGlob(key) : undefined));

function set({ map }: OperationTarget, key: string, value: string): KeyEdit[] {
  return child(map, key) === value ? [] : [{ key, value }];
}

function setComputed(
  target: OperationTarget,
  key: string,
  value: ComputedValue,
  isWanted: (key: string) => boolean,
): (KeyEdit | SkippedEntry)[] {
  return computeEntries(key, value, target, isWanted).filter(
    (entry) => "reason" in entry || child(target.map, entry.key) !== entry.value,
  );
}

function copy(
  target: OperationTarget,
  from: string,
  key: string,
  then: readonly KeyEdit[],
): (KeyEdit | SkippedEntry)[] {
  const value = target.textOf(from);
  if (value === undefined || from === key) return [];
  if ((target.textOf(key) ?? value) === value) return [...set(target, key, value), ...then];
  const reason = `it already holds another value than ${code(from)}, so both stay as they are`;
  return [{ key, reason, remedy: `Remove ${code(key)} first, or exclude this object.` }];
}

function readComputed(written: Value): ComputedValue {
  const map = child(written, "map");
  return {
    template: String(child(written, "template")),
    ...(isMapping(map) && { map: entriesAsWritten(map).map(([glob, value]) => [glob, String(value)] as const) }),
  };
}

function writeComputed({ template, map }: ComputedValue): Mapping {
  return { template, ...(map && { map: Object.fromEntries(map) }) };
}

/** `Name=y` takes the place of the first `Name=x`, and further ones go. */
function withItem(items: string[], item: string): string[] {
  const name = item.slice(0, item.indexOf("=") + 1);
  const isReplaced = (each: string): boolean => (name === "" ? each === item : each.startsWith(name));
  const position = items.findIndex(isReplaced);
  return position === -1 ? [...items, item] : items.filter((each) => !isReplaced(each)).toSpliced(position, 0, item);
}
