import { type CallContext, counted, define, type FunctionTable } from "../template/function.ts";
import { ALLOCATION_STEPS } from "../template/limits.ts";
import {
  ByteSlice,
  type GoList,
  type GoMap,
  GoObject,
  type GoValue,
  isList,
  isMap,
  isTrue,
  kindOf,
  SizedInt,
  typeOf,
} from "../template/value.ts";
import { deeper } from "./print.ts";

/** Go's `reflect.DeepEqual`: the types must be the same too, so the integer 1 is not the float 1. */
export function deepEqual(a: GoValue, b: GoValue, context: CallContext, depth = 0): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  if (typeOf(a) !== typeOf(b)) return false;
  if (a instanceof SizedInt) return a.value === (b as SizedInt).value;
  if (a instanceof ByteSlice) return a.bytes === (b as ByteSlice).bytes;
  const equal = (left: GoValue, right: GoValue | undefined) =>
    right !== undefined && deepEqual(left, right, context, deeper(depth));
  if (a instanceof GoObject) return a.text?.() === (b as GoObject).text?.() && equal(a.fields, (b as GoObject).fields);
  if (Boolean(a.isNil) !== Boolean((b as GoList | GoMap).isNil)) return false;
  context.spend(isList(a) ? a.length : a.size);
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, index) => equal(item, b[index]));
  return isMap(b) && a.size === b.size && [...a].every(([key, item]) => equal(item, b.get(key)));
}

function deepCopy(value: GoValue, context: CallContext, depth: number): GoValue {
  if (!isList(value) && !isMap(value)) return value;
  const inner = deeper(depth);
  let copy: GoList | GoMap;
  if (isList(value)) copy = value.map((item) => deepCopy(item, context, inner));
  else {
    copy = new Map();
    for (const [key, item] of value) copy.set(key, deepCopy(item, context, inner));
  }
  if (isList(copy)) context.spend(ALLOCATION_STEPS.entry + copy.length);
  else counted(copy, context);
  const { goType, isNil, methods } = value;
  return goType || isNil ? Object.assign(copy, { goType, isNil, methods }) : copy;
}

const copy = define(["any"], (value, context) => {
  if (value === null) throw new Error("reflect: call of reflect.Value.Type on zero Value");
  return deepCopy(value, context, 0);
});

export const TYPE_FUNCTIONS: FunctionTable = {
  default: define(["any", "...any"], (fallback, [given = null]) => (isTrue(given) ? given : fallback)),
  empty: define(["any"], (value) => !isTrue(value)),
  coalesce: define(["...any"], (values) => values.find(isTrue) ?? null),
  all: define(["...any"], (values) => values.every(isTrue)),
  any: define(["...any"], (values) => values.some(isTrue)),
  ternary: define(["any", "any", "bool"], (ifTrue, ifFalse, condition) => (condition ? ifTrue : ifFalse)),
  typeOf: define(["any"], typeOf),
  typeIs: define(["string", "any"], (name, value) => name === typeOf(value)),
  typeIsLike: define(["string", "any"], (name, value) => [name, `*${name}`].includes(typeOf(value))),
  kindOf: define(["any"], kindOf),
  kindIs: define(["string", "any"], (name, value) => name === kindOf(value)),
  deepEqual: define(["any", "any"], deepEqual),
  deepCopy: copy,
  mustDeepCopy: copy,
};
