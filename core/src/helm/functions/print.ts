import { checkTextLength, LimitError } from "../template/limits.ts";
import { ByteSlice, type GoValue, isList, isMap, SizedInt, sortedKeys } from "../template/value.ts";
import { formatFloat } from "./go-numbers.ts";

const MAX_DEPTH = 1000;

/** Functions that walk a value call this at each level, because `set` can put a map inside itself. */
export function deeper(depth: number): number {
  if (depth >= MAX_DEPTH) throw new LimitError(`a value contains itself, or has more than ${MAX_DEPTH} levels`);
  return depth + 1;
}

/** Stops at the limit on text, which a few lists that hold each other twice would pass by far. */
export function joinTexts<T>(items: Iterable<T>, separator: string, format: (item: T) => string): string {
  let text: string | undefined;
  for (const item of items) {
    text = text === undefined ? format(item) : text + separator + format(item);
    checkTextLength(text.length);
  }
  return text ?? "";
}

/** What `%v` prints, and so what an action prints. */
export function formatValue(value: GoValue, depth = 0): string {
  if (typeof value === "string") return value;
  if (typeof value === "number") return formatFloat(value);
  if (value === null) return "<nil>";
  if (typeof value !== "object") return String(value);
  if (value instanceof SizedInt) return value.named?.text ?? String(value.value);
  const inner = (item: GoValue | undefined) => formatValue(item ?? null, deeper(depth));
  if (isList(value)) return `[${joinTexts(value, " ", inner)}]`;
  if (isMap(value)) return `map[${joinTexts(sortedKeys(value), " ", (key) => `${key}:${inner(value.get(key))}`)}]`;
  if (value instanceof ByteSlice) return `[${joinTexts(value.bytes, " ", (byte) => String(byte.charCodeAt(0)))}]`;
  if (value.text) return value.text();
  return `${value.goType.startsWith("*") ? "&" : ""}{${joinTexts(value.fields.values(), " ", inner)}}`;
}

/** Sprig's `toString`. */
export const toText = (value: GoValue): string => (value instanceof ByteSlice ? value.bytes : formatValue(value));

/** `print` puts a space between two values if neither is a string. */
export function print(values: readonly GoValue[]): string {
  return joinTexts(values.entries(), "", ([index, value]) => {
    const isSpaced = index > 0 && typeof value !== "string" && typeof values[index - 1] !== "string";
    return (isSpaced ? " " : "") + formatValue(value);
  });
}
