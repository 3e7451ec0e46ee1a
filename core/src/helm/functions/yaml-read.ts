import type { Value } from "../../value/value.ts";
import { readFirstDocument } from "../first-document.ts";
import { decodeUtf8, encodeUtf8 } from "../template/bytes.ts";
import type { GoMap, GoValue } from "../template/value.ts";

/** Helm reads YAML by way of JSON, so every number is a float. */
export function toGoValue(value: Value): GoValue {
  if (typeof value === "string") return encodeUtf8(value);
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(toGoValue);
  const map: GoMap = new Map();
  for (const [key, item] of Object.entries(value)) map.set(encodeUtf8(key), toGoValue(item));
  return map;
}

/** The first document of a byte string. Throws `YamlError`. */
export const readYaml = (bytes: string): GoValue =>
  toGoValue(readFirstDocument(decodeUtf8(bytes).replace(/^\ufeff/, "")).value);
