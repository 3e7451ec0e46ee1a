import type { RuleEdit } from "#core/findings/finding.ts";
import { Refusal } from "#core/limits.ts";
import type { Rule } from "#core/rules/model.ts";
import { toJson } from "#core/value/json.ts";
import type { Path } from "#core/value/path.ts";
import { child, equal, isMapping, type Mapping, textAt, type Value, valueAt } from "#core/value/value.ts";
import { YamlError } from "#core/yaml/error.ts";
import { formatYaml } from "#core/yaml/format.ts";
import { readYaml } from "#core/yaml/read.ts";

/** The operations of RFC 6902, each with the member that it needs besides `path`. */
export const JSON_OPERATIONS = new Map<string, "value" | "from" | undefined>([
  ["add", "value"],
  ["replace", "value"],
  ["remove", undefined],
  ["copy", "from"],
  ["move", "from"],
  ["test", "value"],
]);

/** A JSON Patch operation as its row of fields holds it. */
export interface StepFields {
  readonly op: string;
  readonly path: string;
  /** The `from` pointer, or the value as one line of YAML. */
  readonly argument: string;
}

export function patchText(written: Value, rule: Rule): string {
  const text = textAt(written, [...rule.address.path, "patch"]);
  return (text ?? (rule.patch ? formatYaml(rule.patch) : "")).trimEnd();
}

/** A patch is kept as typed, in a string. One that the file has as a mapping stays one, with its comments. */
export function writePatch(written: Value, rule: Rule, text: string): RuleEdit[] {
  if (text.trim() === "") throw new Refusal("Enter the fields to merge into each object.");
  const patch = readTyped(text);
  if (!isMapping(patch)) throw new Refusal("A patch is a mapping, such as `spec: { replicas: 2 }`.");
  const path = [...rule.address.path, "patch"];
  if (rule.patch && isMapping(valueAt(written, path))) return mappingEdits(path, rule.patch, patch);
  return [{ op: "set", path, value: `${text.trimEnd()}\n` }];
}

export function stepFields(step: Value | undefined): StepFields {
  const op = textAt(step, ["op"]) ?? "replace";
  const value = child(step, "value");
  const argument = textAt(step, ["from"]) ?? "";
  const takesValue = JSON_OPERATIONS.get(op) === "value" && value !== undefined;
  return { op, path: textAt(step, ["path"]) ?? "", argument: takesValue ? oneLine(value) : argument };
}

/** Writes the row at `index`, which may be the one after the last. Refuses a row that is not complete. */
export function writeStep(rule: Rule, index: number, fields: StepFields): RuleEdit[] {
  const path = [...rule.address.path, "jsonPatch", index];
  const saved = rule.jsonPatch?.[index];
  const step = stepValue(fields);
  return isMapping(saved) ? mappingEdits(path, saved, step) : [{ op: "insert", path, value: step }];
}

function stepValue({ op, path, argument }: StepFields): Mapping {
  const step = { op, path: pointer(path, "a path") };
  const member = JSON_OPERATIONS.get(op);
  if (member === undefined) return step;
  if (member === "from") return { ...step, from: pointer(argument, "the path to take the value from") };
  if (argument.trim() === "") throw new Refusal("Enter a value.");
  return { ...step, value: readTyped(argument) };
}

function readTyped(text: string): Value {
  try {
    return readYaml(text);
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw new Refusal(`${text.includes("\n") ? `Line ${error.line}` : "This"} cannot be read: ${error.message}.`);
  }
}

function pointer(text: string, what: string): string {
  if (!text.trim().startsWith("/")) throw new Refusal(`Enter ${what}, such as \`/spec/replicas\`.`);
  return text.trim();
}

/** JSON is YAML too, and is the spelling for whatever is not a plain word. */
function oneLine(value: Value): string {
  return typeof value === "string" && formatYaml(value).trimEnd() === value ? value : toJson(value);
}

/** Touches only the keys that differ, so that comments on the others stay. */
function mappingEdits(path: Path, before: Mapping, after: Mapping): RuleEdit[] {
  const changed = Object.entries(after).flatMap(([key, value]): RuleEdit[] => {
    const old = child(before, key);
    if (equal(old, value)) return [];
    if (isMapping(old) && isMapping(value)) return mappingEdits([...path, key], old, value);
    return [{ op: "set", path: [...path, key], value }];
  });
  const dropped = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
  return [...changed, ...dropped.map((key): RuleEdit => ({ op: "remove", path: [...path, key] }))];
}
