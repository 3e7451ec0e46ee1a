import { isList, isMapping, type Value } from "./value.ts";

/** `JSON.stringify` that also prints bigints, digit for digit. */
export function toJson(value: Value, indent: number | string = 0): string {
  const unit = typeof indent === "number" ? " ".repeat(indent) : indent;
  const print = (current: Value, margin: string): string => {
    const inner = unit === "" ? "" : margin + unit;
    const wrap = (open: string, parts: string[], close: string): string =>
      parts.length === 0 ? open + close : open + inner + parts.join(`,${inner}`) + margin + close;
    if (isList(current)) {
      const items = current.map((item) => print(item, inner));
      return wrap("[", items, "]");
    }
    if (isMapping(current)) {
      const colon = unit === "" ? ":" : ": ";
      const entries = Object.entries(current).map(([key, item]) => JSON.stringify(key) + colon + print(item, inner));
      return wrap("{", entries, "}");
    }
    return typeof current === "bigint" ? String(current) : JSON.stringify(current);
  };
  return print(value, unit === "" ? "" : "\n");
}

/** Undefined if the text is not JSON. */
export function parseJson(text: string | undefined): Value | undefined {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}
