import { toJson } from "../../value/json.ts";
import { isList, isMapping, type Mapping, type Value } from "../../value/value.ts";

// Helm checks a schema against its draft before it checks any values, and fails on a malformed one.

/** The drafts of JSON Schema, by their number or year. */
export type Draft = 4 | 6 | 7 | 2019 | 2020;

interface Keyword {
  /** Completes "must be". */
  readonly expected: string;
  readonly accepts: (value: Value) => boolean;
  /** The schemas that the value holds, each with its path from the keyword. */
  readonly subschemas?: (value: Value) => [path: string, schema: Value][];
}

const TYPES: readonly Value[] = ["array", "boolean", "integer", "null", "number", "object", "string"];

const isSchema = (value: Value): boolean => typeof value === "boolean" || isMapping(value);
const isUnique = (items: readonly Value[]): boolean => new Set(items.map((item) => toJson(item))).size === items.length;
const isFilledSet = (value: Value): value is readonly Value[] => isList(value) && value.length > 0 && isUnique(value);
const members = (value: Value): [string, Value][] =>
  Object.entries(value ?? {}).map(([key, item]) => [`/${key}`, item]);

const TEXT: Keyword = { expected: "text", accepts: (value) => typeof value === "string" };
const FLAG: Keyword = { expected: "true or false", accepts: (value) => typeof value === "boolean" };
const NUMBER: Keyword = { expected: "a number", accepts: (value) => typeof value === "number" };
const COUNT: Keyword = { expected: "a count", accepts: (value) => Number.isInteger(value) && Number(value) >= 0 };
const LIST: Keyword = { expected: "a list", accepts: isList };
const SET: Keyword = { expected: "a list of different values, with at least one", accepts: isFilledSet };
const NAMES: Keyword = {
  expected: "a list of different names",
  accepts: (value) => isList(value) && value.every(TEXT.accepts) && isUnique(value),
};
const TYPE: Keyword = {
  expected: `one or more of ${TYPES.join(", ")}`,
  accepts: (value) => (isFilledSet(value) ? value : [value]).every((name) => TYPES.includes(name)),
};
const SCHEMA: Keyword = { expected: "a schema", accepts: isSchema, subschemas: (value) => [["", value]] };
const SCHEMA_MAP: Keyword = { expected: "an object of schemas", accepts: isMapping, subschemas: members };
const SCHEMA_LIST: Keyword = {
  expected: "a list of schemas, with at least one",
  accepts: (value) => isList(value) && value.length > 0,
  subschemas: members,
};
const SCHEMA_OR_LIST: Keyword = {
  expected: "a schema or a list of them",
  accepts: (value) => SCHEMA.accepts(value) || SCHEMA_LIST.accepts(value),
  subschemas: (value) => (isList(value) ? members(value) : [["", value]]),
};
const DEPENDENCIES: Keyword = {
  expected: "an object of schemas or lists of names",
  accepts: isMapping,
  subschemas: (value) => members(value).filter(([, item]) => !NAMES.accepts(item)),
};

/** Each row holds from its draft on, and replaces what an earlier row says of the same name. */
const KEYWORDS: readonly (readonly [since: Draft, names: string, keyword: Keyword])[] = [
  [4, "$schema $ref title description pattern format", TEXT],
  [4, "uniqueItems exclusiveMinimum exclusiveMaximum", FLAG],
  [4, "minimum maximum multipleOf", NUMBER],
  [4, "minLength maxLength minItems maxItems minProperties maxProperties", COUNT],
  [4, "type", TYPE],
  [4, "required", NAMES],
  [4, "enum", SET],
  [4, "not additionalProperties additionalItems", SCHEMA],
  [4, "items", SCHEMA_OR_LIST],
  [4, "allOf anyOf oneOf", SCHEMA_LIST],
  [4, "properties patternProperties definitions", SCHEMA_MAP],
  [4, "dependencies", DEPENDENCIES],
  [6, "$id", TEXT],
  [6, "exclusiveMinimum exclusiveMaximum", NUMBER],
  [6, "contains propertyNames", SCHEMA],
  [7, "$comment", TEXT],
  [7, "readOnly", FLAG],
  [7, "examples", LIST],
  [7, "if then else", SCHEMA],
  [2019, "enum", LIST],
  [2019, "deprecated writeOnly", FLAG],
  [2019, "minContains maxContains", COUNT],
  [2019, "unevaluatedItems unevaluatedProperties", SCHEMA],
  [2019, "$defs dependentSchemas", SCHEMA_MAP],
  [2020, "items", SCHEMA],
  [2020, "prefixItems", SCHEMA_LIST],
];

/** Every part of a schema that is an object, from the root down. Throws an `Error` that says what is malformed, and where. */
export function subschemasOf(root: Value, draft: Draft): Mapping[] {
  const keywords = new Map(
    KEYWORDS.filter(([since]) => since <= draft).flatMap(([, names, keyword]) =>
      names.split(" ").map((name) => [name, keyword] as const),
    ),
  );
  const found: Mapping[] = [];
  const visit = (schema: Value, path: string): void => {
    if (typeof schema === "boolean") return;
    if (!isMapping(schema)) throw new Error(`${path || "it"} must be a schema`);
    found.push(schema);
    for (const [name, value] of Object.entries(schema)) {
      const keyword = keywords.get(name);
      if (keyword?.accepts(value) === false) throw new Error(`${path}/${name} must be ${keyword.expected}`);
      for (const [rest, inner] of keyword?.subschemas?.(value) ?? []) visit(inner, `${path}/${name}${rest}`);
    }
  };
  visit(root, "");
  return found;
}
