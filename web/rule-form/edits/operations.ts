import { code, type RuleEdit } from "#core/findings/index.ts";
import { Refusal } from "#core/limits.ts";
import {
  type ComputedValue,
  commaItems,
  computedValueOf,
  type MetadataField,
  type Operation,
  type OperationName,
  type Rule,
  writeOperation,
} from "#core/rules/index.ts";
import { equal } from "#core/value/index.ts";
import { removeItem } from "./options.ts";

/** The choices of a row's menu: each operation, and `default` once more for a computed value. */
export type RowKind = OperationName | "defaultTemplate";

/** A label or annotation as its row of fields holds it. */
export interface OperationFields {
  readonly key: string;
  readonly kind: RowKind;
  /** Undefined until something is typed, which tells a half-filled row from the empty text. */
  readonly argument: string | undefined;
  readonly map?: ComputedValue["map"];
}

interface RowType {
  readonly label: string;
  /** What the field after the menu takes. */
  readonly input: "text" | "template" | "key" | "items" | "nothing";
  /** Refuses fields that are not complete. */
  readonly toOperation: (key: string, fields: OperationFields) => Operation;
}

export const ROW_TYPES: Readonly<Record<RowKind, RowType>> = {
  set: { label: "set", input: "text", toOperation: (key, fields) => ({ op: "set", key, value: textIn(fields) }) },
  default: {
    label: "if absent",
    input: "text",
    toOperation: (key, fields) => ({ op: "default", key, value: textIn(fields) }),
  },
  template: {
    label: "template",
    input: "template",
    toOperation: (key, fields) => ({ op: "template", key, value: computedIn(fields) }),
  },
  defaultTemplate: {
    label: "template if absent",
    input: "template",
    toOperation: (key, fields) => ({ op: "default", key, value: computedIn(fields) }),
  },
  append: {
    label: "append",
    input: "items",
    toOperation: (key, fields) => ({ op: "append", key, items: itemsIn(fields) }),
  },
  copyFrom: {
    label: "copy from",
    input: "key",
    toOperation: (key, fields) => ({ op: "copyFrom", key, from: keyIn(fields) }),
  },
  renameFrom: {
    label: "rename from",
    input: "key",
    toOperation: (key, fields) => ({ op: "renameFrom", key, from: keyIn(fields) }),
  },
  remove: { label: "remove", input: "nothing", toOperation: (key) => ({ op: "remove", key }) },
};

export function operationFields(operation: Operation | undefined): OperationFields {
  if (!operation) return { key: "", kind: "set", argument: undefined };
  const { key, op } = operation;
  const computed = computedValueOf(operation);
  if (!computed) return { key, kind: op, argument: argumentOf(operation) };
  return { key, kind: op === "default" ? "defaultTemplate" : op, argument: computed.template, map: computed.map };
}

/** Writes the row at `index`, which may be the one after the last. Refuses a row that is not complete. */
export function writeRow(rule: Rule, field: MetadataField, index: number, fields: OperationFields): RuleEdit[] {
  const key = uniqueKey(fields.key, rule[field], index);
  const map = [...rule.address.path, field];
  const saved = rule[field][index];
  const value = writeOperation(ROW_TYPES[fields.kind].toOperation(key, fields));
  const edits: RuleEdit[] = [];
  if (saved && saved.key !== key) edits.push({ op: "move", from: [...map, saved.key], path: [...map, key] });
  if (!saved || !equal(writeOperation(saved), value)) edits.push({ op: "set", path: [...map, key], value });
  return edits;
}

export function removeOperation(rule: Rule, field: MetadataField, { key }: Operation): RuleEdit[] {
  return removeItem([...rule.address.path, field], rule[field].length, key);
}

/** The key as typed in the row at `index`. Refuses one that is empty, or that another row has. */
export function uniqueKey(typed: string, rows: readonly { readonly key: string }[], index: number): string {
  const key = typed.trim();
  if (key === "") throw new Refusal("Enter a key.");
  if (rows.some((other, position) => position !== index && other.key === key)) {
    throw new Refusal(`This rule already has ${code(key)}.`);
  }
  return key;
}

function argumentOf(operation: Operation): string | undefined {
  if ("value" in operation) return String(operation.value);
  if ("from" in operation) return operation.from;
  return "items" in operation ? operation.items.join(",") : undefined;
}

function textIn({ argument }: OperationFields): string {
  if (argument === undefined) throw new Refusal("Enter a value.");
  return argument;
}

function keyIn({ argument }: OperationFields): string {
  if (!argument?.trim()) throw new Refusal("Enter the key to take the value from.");
  return argument.trim();
}

function itemsIn({ argument = "" }: OperationFields): string[] {
  const items = commaItems(argument);
  if (items.length === 0) throw new Refusal("Enter an item to append.");
  return items;
}

function computedIn({ argument, map: rows = [] }: OperationFields): ComputedValue {
  if (!argument) throw new Refusal("Enter a template, such as `${namespace}-${name}`.");
  const map = rows.filter((row) => row.join("") !== "").map(([glob, value]) => [glob.trim(), value] as const);
  const globs = map.map(([glob]) => glob);
  if (globs.includes("")) throw new Refusal("Enter the result to look up, or `*` for all others.");
  const repeated = globs.find((glob, index) => globs.indexOf(glob) !== index);
  if (repeated) throw new Refusal(`The map already has ${code(repeated)}.`);
  return { template: argument, ...(map.length > 0 && { map }) };
}
