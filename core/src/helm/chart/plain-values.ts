import { putKey } from "../../value/update.ts";
import type { Mapping, Value } from "../../value/value.ts";
import { decodeUtf8, encodeUtf8 } from "../template/bytes.ts";
import { LIMITS } from "../template/limits.ts";
import { type GoMap, type GoValue, int64, integerOf, isList, isMap } from "../template/value.ts";
import { ChartError } from "./error.ts";

/** A number becomes a float, as from a values file, and a bigint an integer, as from `--set`. */
export function goValuesOf(values: Mapping): GoMap {
  return goValueOf(values, 0) as GoMap;
}

function goValueOf(value: Value, depth: number): GoValue {
  if (typeof value === "string") return encodeUtf8(value);
  if (typeof value === "bigint") return int64(value);
  if (typeof value !== "object" || value === null) return value ?? null;
  if (depth > LIMITS.syntaxDepth) {
    throw new ChartError("limit", `The values are nested deeper than the limit of ${LIMITS.syntaxDepth}.`);
  }
  if (Array.isArray(value)) return value.map((item) => goValueOf(item, depth + 1));
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return new Map(entries.map(([key, item]) => [encodeUtf8(key), goValueOf(item, depth + 1)]));
}

/** As the rest of the engine holds values, where only an integer too large for a number is a bigint. */
export function plainValuesOf(values: GoMap): Mapping {
  return plainValueOf(values, (integer) =>
    Number.isSafeInteger(Number(integer)) ? Number(integer) : integer,
  ) as Mapping;
}

/** With no bigint at all. */
export const jsonValuesOf = (values: GoMap): Value => plainValueOf(values, Number);

function plainValueOf(value: GoValue, fromInteger: (integer: bigint) => Value): Value {
  if (typeof value === "string") return decodeUtf8(value);
  if (typeof value !== "object" || value === null) return value;
  if (isList(value)) return value.map((item) => plainValueOf(item, fromInteger));
  if (!isMap(value)) return fromInteger(integerOf(value) ?? 0n);
  const mapping: Record<string, Value> = {};
  for (const [key, item] of value) putKey(mapping, decodeUtf8(key), plainValueOf(item, fromInteger));
  return mapping;
}
