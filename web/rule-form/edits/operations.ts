import type { RuleEdit } from "#core/findings/finding.ts";
import { Refusal } from "#core/limits.ts";
import type { MetadataField, Operation, Rule } from "#core/rules/model.ts";
import type { Value } from "#core/value/value.ts";

/** A label or annotation as its row of fields holds it. */
export interface OperationFields {
  readonly key: string;
  readonly op: Operation["op"];
  /** Undefined until something is typed, which tells a half-filled row from the empty text. */
  readonly argument: string | undefined;
}

export function operationFields(operation: Operation | undefined): OperationFields {
  if (!operation) return { key: "", op: "set", argument: undefined };
  return { key: operation.key, op: operation.op, argument: argumentOf(operation) };
}

/** Writes the row at `index`, which may be the one after the last. Refuses a row that is not complete. */
export function writeOperation(rule: Rule, field: MetadataField, index: number, fields: OperationFields): RuleEdit[] {
  const key = fields.key.trim();
  if (key === "") throw new Refusal("Enter a key.");
  if (rule[field].some((other, position) => position !== index && other.key === key)) {
    throw new Refusal(`This rule already has \`${key}\`.`);
  }
  const map = [...rule.address.path, field];
  const saved = rule[field][index];
  const edits: RuleEdit[] = [];
  if (saved && saved.key !== key) edits.push({ op: "move", from: [...map, saved.key], path: [...map, key] });
  if (saved?.op !== fields.op || argumentOf(saved) !== fields.argument) {
    edits.push({ op: "set", path: [...map, key], value: operationValue(fields) });
  }
  return edits;
}

export function removeOperation(rule: Rule, field: MetadataField, operation: Operation): RuleEdit[] {
  const map = [...rule.address.path, field];
  return [{ op: "remove", path: rule[field].length > 1 ? [...map, operation.key] : map }];
}

/** Reads one line of the form `key: value` or `key=value`, with or without quotes. */
export function readPair(line: string): { key: string; value: string } | undefined {
  const [, , key, , value] = /^(["']?)([\w./-]+)\1(?:=|: +)(["']?)(.*)\3$/.exec(line.trim()) ?? [];
  return key === undefined || value === undefined ? undefined : { key, value };
}

function argumentOf(operation: Operation): string | undefined {
  if ("value" in operation) return operation.value;
  if ("from" in operation) return operation.from;
  return "items" in operation ? operation.items.join(",") : undefined;
}

function operationValue({ op, argument }: OperationFields): Value {
  switch (op) {
    case "remove":
      return null;
    case "set":
    case "default":
      if (argument === undefined) throw new Refusal("Enter a value.");
      return op === "set" ? argument : { default: argument };
    case "copyFrom":
    case "renameFrom":
      if (!argument?.trim()) throw new Refusal("Enter the key to take the value from.");
      return { [op]: argument.trim() };
    case "append": {
      const items = (argument ?? "").split(",").flatMap((item) => item.trim() || []);
      if (items[0] === undefined) throw new Refusal("Enter an item to append.");
      return { append: items.length > 1 ? items : items[0] };
    }
  }
}
