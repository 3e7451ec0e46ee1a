import { define, type FunctionTable } from "./function.ts";
import { ByteSlice, GoObject, type GoValue, integerOf, isNil, kindOf, typeOf } from "./value.ts";

/** Integers of all types compare with each other, but not with floats. */
function comparable(value: GoValue): string | number | bigint | boolean | undefined {
  return typeof value === "object" ? integerOf(value) : value;
}

function incompatible(a: GoValue, b: GoValue): Error {
  return new Error(`incompatible types for comparison: ${typeOf(a)} and ${typeOf(b)}`);
}

function equal(a: GoValue, b: GoValue): boolean {
  if (a === null || b === null) return isNil(a) && isNil(b);
  const left = comparable(a);
  const right = comparable(b);
  if (typeof left !== typeof right) throw incompatible(a, b);
  if (left !== undefined) return left === right;
  if (kindOf(a) !== kindOf(b)) throw new Error(`non-comparable types ${typeOf(a)} and ${typeOf(b)}`);
  if (isNil(a) || isNil(b)) return isNil(a) && isNil(b);
  if (!(a instanceof GoObject && b instanceof GoObject) || b instanceof ByteSlice) {
    throw new Error(`non-comparable type ${typeOf(b)}`);
  }
  if (a === b || kindOf(a) === "ptr" || a.goType !== b.goType) return a === b;
  return a.text?.() === b.text?.() && [...a.fields].every(([name, field]) => field === b.fields.get(name));
}

function less(a: GoValue, b: GoValue): boolean {
  const left = comparable(a);
  const right = comparable(b);
  if (left !== undefined && right !== undefined) {
    if (typeof left !== typeof right) throw incompatible(a, b);
    if (typeof left !== "boolean") return left < right;
  }
  throw new Error(`invalid type for comparison: ${typeOf(left === undefined ? a : b)}`);
}

export const COMPARISONS: FunctionTable = {
  eq: define(["any", "...any"], (value, others) => {
    if (others.length === 0) throw new Error("missing argument for comparison");
    return others.some((other) => equal(value, other));
  }),
  ne: define(["any", "any"], (a, b) => !equal(a, b)),
  lt: define(["any", "any"], less),
  le: define(["any", "any"], (a, b) => less(a, b) || equal(a, b)),
  gt: define(["any", "any"], (a, b) => !(less(a, b) || equal(a, b))),
  ge: define(["any", "any"], (a, b) => !less(a, b)),
};
