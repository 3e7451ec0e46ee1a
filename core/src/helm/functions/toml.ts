import { decodeUtf8, encodeUtf8 } from "../template/bytes.ts";
import { lazyLibrary } from "../template/function.ts";
import { checkTextLength } from "../template/limits.ts";
import {
  type GoMap,
  GoObject,
  type GoValue,
  int64,
  isList,
  isMap,
  isNil,
  SizedInt,
  sortedKeys,
  typedList,
} from "../template/value.ts";
import { formatFloat } from "./go-numbers.ts";
import { ConversionError } from "./json.ts";
import { deeper, joinTexts } from "./print.ts";
import { formatTime, parseTime } from "./time/layout.ts";
import { RFC_3339, TimeObject, ZERO_TIME } from "./time/time-object.ts";
import { fixedZone } from "./time/zone.ts";

const library = lazyLibrary(() => import("smol-toml"));

/** Go marks a date or time that has no offset by the name of its zone. */
const LOCAL_LAYOUTS: Readonly<Record<string, string>> = {
  "datetime-local": "2006-01-02T15:04:05.999999999",
  "date-local": "2006-01-02",
  "time-local": "15:04:05.999999999",
};

function toTime(text: string): TimeObject {
  for (const [name, layout] of Object.entries(LOCAL_LAYOUTS)) {
    const time = parseTime(layout, text);
    if (typeof time === "string") continue;
    return new TimeObject({ ...time, zone: fixedZone(name, time.zone.offsetAt(Date.now() / 1000)) });
  }
  const time = parseTime(RFC_3339, text);
  return new TimeObject(typeof time === "string" ? ZERO_TIME : time);
}

function toGoValue(value: unknown, headers: ReadonlySet<string>, name = ""): GoValue {
  if (typeof value === "string") return encodeUtf8(value);
  if (typeof value === "bigint") return int64(value);
  if (value instanceof Date) return toTime(value.toISOString());
  if (typeof value !== "object" || value === null) return value as number | boolean;
  if (!Array.isArray(value)) {
    return new Map(Object.entries(value).map(([key, item]) => [encodeUtf8(key), toGoValue(item, headers, key)]));
  }
  const items = value.map((item) => toGoValue(item, headers));
  return headers.has(name) && items.length > 0 && items.every(isMap)
    ? typedList("[]map[string]interface {}", items)
    : items;
}

/** Throws `ConversionError`. */
export function parseToml(bytes: string): GoValue {
  const { parse, TomlError } = library();
  const text = decodeUtf8(bytes);
  // A list that is written with `[[name]]` has another Go type than one in brackets.
  const headers = new Set(Array.from(text.matchAll(/([\w-]+)["']?[ \t]*\]\]/g), ([, name = ""]) => name));
  try {
    return toGoValue(parse(text, { integersAsBigInt: true }), headers);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new ConversionError(`toml: line ${error.line}: ${encodeUtf8(error.message.split("\n")[0] ?? "")}`);
  }
}

const tomlString = (text: string): string => JSON.stringify(text).replaceAll("\x7f", "\\u007f");
const tomlKey = (key: string): string => (/^[\w-]+$/.test(key) ? key : tomlString(key));

const isTable = (value: GoValue): value is GoMap | GoObject =>
  isMap(value) || (value instanceof GoObject && !value.text);
const isTableList = (value: GoValue): value is (GoMap | GoObject)[] =>
  isList(value) && value.length > 0 && value.every(isTable);

/** The entries that hold tables come last. */
function entriesOf(table: GoMap | GoObject): Record<"direct" | "nested", [string, GoValue][]> {
  const entries: [string, GoValue][] = isMap(table)
    ? sortedKeys(table).map((key) => [key, table.get(key) ?? null])
    : [...table.fields];
  const isNested = ([, value]: [string, GoValue]) => !isNil(value) && (isTable(value) || isTableList(value));
  return { direct: entries.filter((entry) => !isNested(entry)), nested: entries.filter(isNested) };
}

function inline(value: GoValue, depth: number): string {
  if (typeof value === "string") return tomlString(value);
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return formatFloat(value).toLowerCase().replace("+", "");
    return formatFloat(value).replace(/^-?\d+$/, "$&.0");
  }
  if (value === null) throw new ConversionError("toml: cannot encode array with nil element");
  if (typeof value !== "object") return String(value);
  if (value instanceof SizedInt)
    return value.named?.goType === "time.Duration" ? tomlString(value.named.text) : String(value.value);
  if (value instanceof TimeObject) return formatTime(value.time, LOCAL_LAYOUTS[value.time.zone.name] ?? RFC_3339);
  if (isList(value)) return `[${joinTexts(value, ", ", (item) => inline(isNil(item) ? null : item, deeper(depth)))}]`;
  if (value instanceof GoObject && value.text) return tomlString(value.text());
  const entries = Object.values(entriesOf(value)).flat();
  // A nil entry is left out, but the comma before it is not.
  const content = joinTexts(entries.entries(), "", ([index, [key, item]]) =>
    isNil(item) ? "" : `${tomlKey(key)} = ${inline(item, deeper(depth))}${index < entries.length - 1 ? ", " : ""}`,
  );
  return `{${content}}`;
}

/** As the TOML library of Helm writes it. Throws `ConversionError`. */
export function toToml(root: GoValue): string {
  if (root === null) throw new Error("reflect: call of reflect.Value.Type on zero Value");
  if (isTableList(root)) throw new ConversionError("toml: top-level values must be Go maps or structs");
  if (!isTable(root)) return isNil(root) ? "" : inline(root, 0);
  let text = "";
  const write = (table: GoMap | GoObject, path: string, depth: number): void => {
    const margin = "  ".repeat(depth);
    const { direct, nested } = entriesOf(table);
    for (const [key, value] of direct)
      if (!isNil(value)) text += `${margin}${tomlKey(key)} = ${inline(value, depth)}\n`;
    for (const [key, value] of nested) {
      const name = path + tomlKey(key);
      for (const inner of isTableList(value) ? value : [value as GoMap]) {
        if (text !== "" && (isList(value) || depth === 0)) text += "\n";
        text += `${margin}${isList(value) ? `[[${name}]]` : `[${name}]`}\n`;
        checkTextLength(text.length);
        write(inner, `${name}.`, deeper(depth));
      }
    }
  };
  write(root, "", 0);
  return text;
}
