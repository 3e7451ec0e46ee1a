import { code, enumerate } from "../../findings/words.ts";
import { memoize } from "../../value/memoize.ts";
import { child, equal, isList, isMapping, type List, type Mapping, type Value, valueAt } from "../../value/value.ts";
import { withSchemaDefaults } from "../cel/schema.ts";
import { typeName } from "../metadata/maps.ts";
import { type FieldProblem, invalid, isSet, missing } from "./problem.ts";
import type { Schema, Struct } from "./schema.ts";
import { TYPE_RULES } from "./type-rules.ts";

/** As Go reads them: a quantity needs no digit, and base64 may be broken into lines. */
const QUANTITY = /^(?=.)[+-]?\d*(\.\d*)?([KMGTPE]i|[eE][+-]?\d+|[numkMGTPE])?$/;
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;
const TIME = /^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:\d\d)$/;

const isText = (value: Value): value is string => typeof value === "string";
const isNumber = (value: Value): boolean => typeof value === "number" || typeof value === "bigint";
const isInteger = (value: Value): boolean => Number.isInteger(value) || typeof value === "bigint";
const isBase64 = (text: string): boolean => text.length % 4 === 0 && BASE64.test(text);

/** What each type of a schema is called, and which values it takes. */
export const TYPES: ReadonlyMap<string, readonly [string, (value: Value) => boolean]> = new Map(
  Object.entries<readonly [string, (value: Value) => boolean]>({
    object: ["a mapping", isMapping],
    array: ["a list", isList],
    string: ["text", isText],
    boolean: ["`true` or `false`", (value) => typeof value === "boolean"],
    number: ["a number", isNumber],
    integer: ["a whole number", isInteger],
    int32: ["a whole number of 32 bits", (value) => typeof value === "number" && value === (value | 0)],
    "int-or-string": ["a whole number or text", (value) => isInteger(value) || isText(value)],
    quantity: [
      "a quantity such as `500m` or `1Gi`",
      (value) => isNumber(value) || (isText(value) && QUANTITY.test(value.trim())),
    ],
    base64: ["text in base64", (value) => isText(value) && isBase64(value.replace(/[\r\n]/g, ""))],
    time: ["a time such as `2025-01-31T12:00:00Z`", (value) => isText(value) && TIME.test(value)],
  }),
);

const numberIn = (value: Value): number => (isNumber(value) ? Number(value) : Number.NaN);

/** The server drops nulls and fills in defaults before it counts. */
function entriesIn(value: Value, source: Mapping): number {
  const filled = withSchemaDefaults(value, source);
  return isMapping(filled) ? Object.keys(filled).length : Number.NaN;
}

/** The bounds that a CRD may set: its keyword, whether a value breaks it, and its words. */
const BOUNDS: readonly [string, (value: Value, bound: number, source: Mapping) => boolean, string][] = [
  ["minimum", (value, bound) => numberIn(value) < bound, "has to be at least %"],
  ["maximum", (value, bound) => numberIn(value) > bound, "has to be at most %"],
  ["minimum", (value, bound, source) => value === bound && source.exclusiveMinimum === true, "has to be above %"],
  ["maximum", (value, bound, source) => value === bound && source.exclusiveMaximum === true, "has to be below %"],
  [
    "multipleOf",
    (value, bound) => Number.isInteger(bound) && Math.abs(numberIn(value) % bound) >= 1,
    "has to be a multiple of %",
  ],
  ["minLength", (value, bound) => isText(value) && [...value].length < bound, "needs a length of at least %"],
  ["maxLength", (value, bound) => isText(value) && [...value].length > bound, "needs a length of at most %"],
  ["minItems", (value, bound) => isList(value) && value.length < bound, "needs a length of at least %"],
  ["maxItems", (value, bound) => isList(value) && value.length > bound, "needs a length of at most %"],
  ["minProperties", (value, bound, source) => entriesIn(value, source) < bound, "needs at least % of its fields"],
  ["maxProperties", (value, bound, source) => entriesIn(value, source) > bound, "may have at most % of its fields"],
];

const NO_FIELDS: Struct = { name: "", fields: new Map(), required: [] };

const EMPTY_VALUES = new Map<string, Value>([
  ["object", {}],
  ["string", ""],
]);

/** In a built-in kind, an empty text stands for the default. */
const TAKES_EMPTY_TEXT = ["string", "int-or-string"];

const NULL_PROBLEM = { type: "server-side", summary: "is null", remedy: "Leave it out, or give it a value." } as const;

/** Most of an object is text that may be anything, and this settles it at once. */
function isFreeText(value: Value, schema: Schema): boolean {
  return typeof value === "string" && schema.type === "string" && !schema.source && !schema.choices && !schema.format;
}

function isNullRefused({ source, type }: Schema): boolean {
  return source !== undefined && type !== "any" && source.nullable !== true && source.default === undefined;
}

function wrongType(value: Value, { type }: Schema, wanted: string): FieldProblem {
  const needsQuotes = type === "string" && typeof value !== "object";
  const isQuoted = isText(value) && /^(-?[\d.]+|true|false)$/.test(value) && /^(int|number|boolean)/.test(type);
  const remedy = needsQuotes
    ? "Put it in quotes."
    : isQuoted
      ? "Leave the quotes out."
      : "Correct it, and check its indentation.";
  const found =
    wanted.includes(" such as ") || type === "base64" ? "" : `, and is ${value === null ? "null" : typeName(value)}`;
  return { ...invalid([], `has to be ${wanted}${found}`, remedy), isWrongType: true, needsQuotes };
}

function valueProblem(value: Value, schema: Schema): FieldProblem | undefined {
  const { choices, format, source } = schema;
  const type = TYPES.get(schema.type);
  if (type && !type[1](value)) return wrongType(value, schema, type[0]);
  if (choices && !choices.some((choice) => equal(choice, value))) {
    const names = choices.map((choice) => code(String(choice)));
    return invalid([], `has to be ${names.length > 1 ? "one of " : ""}${enumerate(names, 8)}`);
  }
  if (format && !format.accepts(isText(value) ? value : Number(value)))
    return invalid([], `has to be ${format.description}`);
  if (!source) return undefined;
  for (const [keyword, isBroken, words] of BOUNDS) {
    const bound = source[keyword];
    if (typeof bound === "number" && isBroken(value, bound, source)) return invalid([], words.replace("%", `${bound}`));
  }
  return undefined;
}

function repeatedItems(list: List, { keys = [], items, isUnique }: Schema): FieldProblem[] {
  const fallback = (key: string): Value =>
    items?.source ? (valueAt(items.source, ["properties", key, "default"]) ?? "") : key === "protocol" ? "TCP" : "";
  const seen = new Set<string>();
  return list.flatMap((item, index): FieldProblem[] => {
    const parts = keys.length > 0 ? keys.map((key) => child(item, key) ?? fallback(key)) : [item];
    const id = parts.map((part) => typeof part + String(part)).join("\0");
    if (parts.some((part) => typeof part === "object") || seen.size < seen.add(id).size) return [];
    const summary =
      keys.length > 0 ? `has the ${enumerate(keys.map(code))} of an earlier item` : "repeats an earlier item";
    return [
      { path: [index], type: isUnique ? "invalid" : "server-side", summary, remedy: "Keep only one of the two." },
    ];
  });
}

/** Adds a value's problems to `found`. A path is only built for a problem, by each level on the way back up. */
function visit(value: Value, schema: Schema, found: FieldProblem[]): void {
  const problem = valueProblem(value, schema);
  if (problem) found.push(problem);
  else if (schema.type === "object") visitMapping(value as Mapping, schema, found);
  else if (schema.type === "array" && schema.items) {
    const { items, keys } = schema;
    const list = value as List;
    for (let index = 0; index < list.length; index++) {
      const item = list[index] ?? null;
      if (isFreeText(item, items)) continue;
      // Go reads a null item as an empty one.
      const read = item ?? (items.source ? (isNullRefused(items) ? null : undefined) : EMPTY_VALUES.get(items.type));
      if (read !== undefined) visitChild(read, index, items, found);
    }
    if (keys && list.length > 1) for (const each of repeatedItems(list, schema)) found.push(each);
  }
}

function visitChild(value: Value, step: string | number, schema: Schema, found: FieldProblem[]): void {
  const start = found.length;
  // A spec is most of an object, and few rules touch it.
  if (step === "spec" && isMapping(value)) for (const each of problemsIn(value, schema)) found.push(each);
  else visit(value, schema, found);
  for (let at = start; at < found.length; at++) {
    const problem = found[at] as FieldProblem;
    found[at] = { ...problem, path: [step, ...problem.path] };
  }
}

function visitMapping(value: Mapping, { struct, items, source }: Schema, found: FieldProblem[]): void {
  const { name, fields, required } = struct?.() ?? NO_FIELDS;
  for (const key in value) {
    const item = value[key] ?? null;
    const field = fields.get(key) ?? items;
    if (field && isFreeText(item, field)) continue;
    if (!field) found.push({ path: [key], type: "unknown", summary: "is unknown", remedy: "" });
    else if (item === null) {
      // kubectl and Helm 3 send a custom resource in such a way that the server drops its nulls.
      if (isNullRefused(field) && !required.includes(key)) found.push({ ...NULL_PROBLEM, path: [key] });
    } else if (item !== "" || source || !TAKES_EMPTY_TEXT.includes(field.type)) visitChild(item, key, field, found);
  }
  for (const key of required) {
    const item = child(value, key);
    const isNullable = fields.get(key)?.source?.nullable === true;
    if (source ? item === undefined || (item === null && !isNullable) : !isSet(item)) found.push(missing([key]));
    else if (!source && item === 0 && /^int(32|-or-string)$/.test(`${fields.get(key)?.type}`))
      found.push(invalid([key], "may not be 0"));
  }
  const rules = TYPE_RULES.get(name);
  if (rules) for (const rule of rules) for (const each of rule(value)) found.push(each);
}

/** Everything in a value that its schema does not allow, whoever applies it. */
export const problemsIn: (value: Mapping, schema: Schema) => readonly FieldProblem[] = memoize(
  (value: Mapping, schema: Schema) => {
    const found: FieldProblem[] = [];
    visit(value, schema, found);
    return found;
  },
);
