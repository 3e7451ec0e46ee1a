import { encodeUtf8 } from "../template/bytes.ts";
import { checkTextLength } from "../template/limits.ts";
import { ByteSlice, type GoList, type GoMap, GoObject, type GoValue, isList, SizedInt } from "../template/value.ts";
import { formatFloat, MIN_INT64 } from "./go-numbers.ts";
import { toUnicode } from "./go-text.ts";
import { ConversionError, checkForCycle, jsonNumber, toJson } from "./json.ts";
import { TimeObject } from "./time/time-object.ts";
import { type Dialect, formatString, isSimpleKey } from "./yaml-string.ts";

/** What `toYaml` gives. It goes by way of JSON and version 2 of Go's YAML library. Throws `ConversionError`. */
export const toYaml = (value: GoValue): string => new YamlWriter("toYaml").document(value);

/** What `toYamlPretty` gives. It uses version 3 of the library, which indents lists and folds no lines. */
export const toYamlPretty = (value: GoValue): string => new YamlWriter("toYamlPretty").document(value);

const BINARY_LINE_BYTES = 51;

class YamlWriter {
  private text = "";

  constructor(private readonly dialect: Dialect) {}

  document(value: GoValue): string {
    this.node(value, 0, 0, false);
    return encodeUtf8(this.text.slice(0, this.text.endsWith("\n") ? -1 : undefined));
  }

  /** Writes a value and its line break. `column` is the line's indentation, and `indent` that of the value's own lines. */
  private node(given: GoValue, indent: number, column: number, followsKey: boolean): void {
    checkForCycle(indent / 2);
    checkTextLength(this.text.length);
    const value = given instanceof GoObject ? this.contentOf(given) : given;
    const space = column > 0 ? " " : "";
    if (given instanceof TimeObject && this.dialect === "toYamlPretty") this.text += `${space}${value}\n`;
    else if (typeof value === "string") {
      this.text += space + this.string(value, this.unicode(value), column + space.length, indent || 2);
    } else if (typeof value !== "object" || value === null || value instanceof SizedInt) {
      this.text += `${space}${this.scalar(value)}\n`;
    } else if (value instanceof GoObject) this.node(value, indent, column, followsKey);
    else if ((isList(value) ? value.length : value.size) === 0) {
      const isNull = value.isNil && this.dialect === "toYaml";
      this.text += `${space}${isNull ? "null" : isList(value) ? "[]" : "{}"}\n`;
    } else {
      const own = isList(value) && followsKey && this.dialect === "toYaml" ? indent - 2 : indent;
      const start = followsKey ? `\n${" ".repeat(own)}` : space;
      if (isList(value)) this.list(value, own, start);
      else this.map(value, own, start, given instanceof GoObject && this.dialect === "toYamlPretty");
    }
  }

  private list(list: GoList, indent: number, start: string): void {
    const margin = " ".repeat(indent);
    for (const [index, item] of list.entries()) {
      this.text += `${index === 0 ? start : margin}-`;
      this.node(item, indent + 2, indent + 1, false);
    }
  }

  private map(map: GoMap, indent: number, start: string, keepsOrder: boolean): void {
    const margin = " ".repeat(indent);
    const entries = Array.from(map, ([key, value]) => ({ key: this.key(key), bytes: key, value }));
    if (!keepsOrder) entries.sort((a, b) => compareKeys(a.key, b.key, this.dialect));
    for (const [index, { key, bytes, value }] of entries.entries()) {
      this.text += index === 0 ? start : margin;
      if (this.isBinary(bytes, key) ? bytes.length <= BINARY_LINE_BYTES : isSimpleKey(key, bytes.length)) {
        const written = this.string(bytes, key, "key", 0);
        this.text += `${written}:`;
        this.node(value, indent + 2, indent + written.length + 1, true);
      } else {
        this.text += `? ${this.string(bytes, key, indent + 2, indent + 2)}${margin}:`;
        this.node(value, indent + 2, indent + 1, false);
      }
    }
  }

  private contentOf(object: GoObject): GoValue {
    if (this.dialect === "toYaml") return object.json();
    if (object instanceof ByteSlice) return Array.from(object.bytes, (byte) => BigInt(byte.charCodeAt(0)));
    if (object.fields.size === 0) return object.json();
    return new Map(Array.from(object.fields, ([name, value]) => [name.toLowerCase(), value]));
  }

  private isBinary(bytes: string, text: string): boolean {
    return this.dialect === "toYamlPretty" && encodeUtf8(text) !== bytes;
  }

  private string(bytes: string, text: string, column: number | "key", indent: number): string {
    if (!this.isBinary(bytes, text)) return formatString(text, this.dialect, column, indent);
    const encoded = bytes.length > BINARY_LINE_BYTES ? btoa(bytes).replace(/.{1,70}/g, "$&\n") : btoa(bytes);
    return `!!binary ${formatString(encoded, this.dialect, column, indent)}`;
  }

  /** On its way through JSON, a key must fit on one line and in 1024 characters. */
  private key(bytes: string): string {
    const isTooLong = bytes.length > 150 && toUnicode(toJson(bytes)).length > 1024;
    if (this.dialect === "toYaml" && (isTooLong || bytes.includes("\xc2\x85"))) {
      throw new ConversionError("yaml: did not find expected ',' or '}'");
    }
    return this.unicode(bytes);
  }

  private unicode(bytes: string): string {
    if (this.dialect !== "toYaml" || !/[\x7f-\xff]/.test(bytes)) return toUnicode(bytes);
    // JSON leaves these characters as they are, and the YAML reader that comes next refuses or folds them.
    const text = toUnicode(bytes);
    if (/[\x7f-\x84\x86-\x9f\ufffe\uffff]/.test(text))
      throw new ConversionError("yaml: control characters are not allowed");
    return text.replace(/ *\x85[ \x85]*/g, (run) => "\n".repeat(run.split("\x85").length - 2) || " ");
  }

  private scalar(value: number | bigint | boolean | null | SizedInt): string {
    if (value instanceof SizedInt) {
      const isDuration = value.named?.goType === "time.Duration" && this.dialect === "toYamlPretty";
      return isDuration ? value.named.text : String(value.value);
    }
    if (typeof value !== "number") return String(value);
    if (this.dialect === "toYaml") {
      const text = jsonNumber(value);
      if (/^-?\d+$/.test(text) && BigInt(text) >= MIN_INT64 && BigInt(text) < 2n ** 64n) return String(BigInt(text));
    }
    if (Number.isFinite(value)) return formatFloat(value);
    return Number.isNaN(value) ? ".nan" : value > 0 ? ".inf" : "-.inf";
  }
}

const isLetter = (character: string): boolean => /\p{L}/u.test(character);
const characterAt = (text: string, index: number): string => String.fromCodePoint(text.codePointAt(index) ?? 0);

/** A natural order: letters come after other characters, and runs of digits compare as numbers. */
function compareKeys(a: string, b: string, dialect: Dialect): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  if (at === a.length || at === b.length) return a.length - b.length;
  const [left, right] = [characterAt(a, at), characterAt(b, at)];
  const byCode = (left.codePointAt(0) ?? 0) - (right.codePointAt(0) ?? 0);
  if (isLetter(left) && isLetter(right)) return byCode;
  const digitsBefore = /\d*$/.exec(a.slice(Math.max(0, at - 64), at))?.[0] ?? "";
  if (isLetter(left) || isLetter(right)) {
    const lettersFirst = dialect === "toYamlPretty" && digitsBefore !== "";
    return isLetter(left) === lettersFirst ? -1 : 1;
  }
  const lead = (left === "0" || right === "0") && /[1-9]/.test(digitsBefore) ? "1" : "0";
  const [first = "", second = ""] = [a, b].map((key) => /^\d*/.exec(key.slice(at))?.[0]);
  const difference = BigInt.asIntN(64, BigInt(lead + first)) - BigInt.asIntN(64, BigInt(lead + second));
  return Number(difference) || first.length - second.length || byCode;
}
