import { MAX_INT64 } from "../functions/go-numbers.ts";
import type { Result } from "./execution.ts";
import type { Literal } from "./syntax.ts";
import { GoObject, isList, isMap, nilList, nilMap, type ParameterType, SizedInt, typeOf } from "./value.ts";

/** What a conversion gives for a value that Go would not pass. */
export const WRONG_TYPE = Symbol("wrong type");

type Convert = (value: Result) => unknown;

const object =
  (goType: string): Convert =>
  (value) =>
    value instanceof GoObject && value.goType === goType ? value : WRONG_TYPE;

/** Go passes a named type, such as Helm's `Values`, where the type that it is made of is wanted. */
const PLAIN_MAPS = new Set([undefined, "map[string]interface {}", "common.Values"]);
const PLAIN_LISTS = new Set([undefined, "[]interface {}"]);

/** From a template's value to what a function with a parameter of that type receives. */
export const CONVERSIONS: Readonly<Record<ParameterType, Convert>> = {
  any: (value) => value ?? null,
  string: (value) => (typeof value === "string" ? value : WRONG_TYPE),
  bool: (value) => (typeof value === "boolean" ? value : WRONG_TYPE),
  int: (value) => (typeof value === "bigint" ? Number(value) : WRONG_TYPE),
  int64: (value) => (value instanceof SizedInt && value.kind === "int64" && !value.named ? value.value : WRONG_TYPE),
  uint32: () => WRONG_TYPE,
  float64: (value) => (typeof value === "number" ? value : WRONG_TYPE),
  map: (value) => {
    if (value === undefined) return nilMap();
    return isMap(value) && PLAIN_MAPS.has(value.goType) ? value : WRONG_TYPE;
  },
  list: (value) => {
    if (value === undefined) return nilList();
    return isList(value) && PLAIN_LISTS.has(value.goType) ? value : WRONG_TYPE;
  },

  "time.Time": object("time.Time"),
  "*semver.Version": object("*semver.Version"),
  "sprig.certificate": object("sprig.certificate"),
};

/** A constant has no type yet, so it fits any number type that holds it. */
export function convertLiteral({ value }: Literal, type: ParameterType): unknown {
  if (typeof value !== "bigint" && typeof value !== "number") return CONVERSIONS[type](value ?? undefined);
  if (type === "float64") return Number(value);
  if (typeof value === "bigint" && value > MAX_INT64) return WRONG_TYPE;
  if (type === "any") return value;
  if (!Number.isInteger(Number(value)) || Math.abs(Number(value)) > 2 ** 63) return WRONG_TYPE;
  if (type === "int64") return BigInt(value);
  if (type === "uint32") return value < 0 ? WRONG_TYPE : Number(BigInt.asUintN(32, BigInt(value)));
  return type === "int" ? Number(value) : WRONG_TYPE;
}

const GO_NAMES: Partial<Record<ParameterType, string>> = {
  any: "interface {}",
  map: "map[string]interface {}",
  list: "[]interface {}",
};

export function wrongTypeMessage(value: Result, type: ParameterType): string {
  const expected = GO_NAMES[type] ?? type;
  if (value === undefined) return `invalid value; expected ${expected}`;
  return `wrong type for value; expected ${expected}; got ${value === null ? "interface {}" : typeOf(value)}`;
}
