import {
  ByteSlice,
  type GoValue,
  integerOf,
  isList,
  isMap,
  SizedInt,
  sortedKeys,
  typeOf,
  uint8,
} from "../template/value.ts";
import { characters } from "./go-text.ts";
import { deeper, formatValue, joinTexts } from "./print.ts";
import { type Directive, formatFloatVerb, formatIntegerVerb, formatStringVerb, pad } from "./printf-verbs.ts";

const MAX_WIDTH = 1_000_000;

/** Flags, a width and a precision, each of which may name its argument, and then the verb's own argument. */
const DIRECTIVE = /%([-+# 0]*)(\[[^\]]*\]|\[)?(\*|\d*)(?:\.(?=[\s\S])(\[[^\]]*\]|\[)?(\*|\d*))?/y;
const ARGUMENT_INDEX = /\[[^\]]*\]|\[/y;

/** Go's `fmt.Sprintf`, which writes its complaints into the result. */
export function printf(format: string, values: readonly GoValue[]): string {
  return new Printf(format, values).run();
}

class Printf {
  private position = 0;
  private next = 0;
  private isReordered = false;
  private hasBadIndex = false;

  constructor(
    private readonly format: string,
    private readonly values: readonly GoValue[],
  ) {}

  run(): string {
    const text = joinTexts(this.pieces(), "", (piece) => piece);
    const extra = this.isReordered ? [] : this.values.slice(this.next);
    const describe = (value: GoValue) => (value === null ? "<nil>" : `${typeOf(value)}=${formatValue(value)}`);
    return extra.length === 0 ? text : `${text}%!(EXTRA ${joinTexts(extra, ", ", describe)})`;
  }

  private pieces(): string[] {
    const { format } = this;
    const pieces: string[] = [];
    for (let start = format.indexOf("%"); start !== -1; start = format.indexOf("%", this.position)) {
      pieces.push(format.slice(this.position, start), this.directive(start));
    }
    pieces.push(format.slice(this.position));
    return pieces;
  }

  private directive(start: number): string {
    const { format, values } = this;
    this.hasBadIndex = false;
    const first = format[start + 1];
    if ((first === "s" || first === "v") && typeof values[this.next] === "string") {
      this.position = start + 2;
      return values[this.next++] as string;
    }

    DIRECTIVE.lastIndex = start;
    const [written = "", flags = "", widthIndex, width = "", precisionIndex, precision] = DIRECTIVE.exec(format) ?? [];
    this.position = start + written.length;
    const directive: Directive = { verb: "", flags, width: 0, precision: undefined };
    let complaints = "";

    let followsIndex = this.select(widthIndex);
    if (followsIndex && width !== "*" && (width !== "" || precision !== undefined)) this.hasBadIndex = true;
    const size = this.number(width);
    if (size === undefined) complaints += "%!(BADWIDTH)";
    else Object.assign(directive, { width: Math.abs(size), flags: size < 0 ? `${flags}-` : flags });
    if (width === "*") followsIndex = false;

    if (precision !== undefined) {
      followsIndex = this.select(precisionIndex) && precision !== "*";
      const digits = this.number(precision);
      if (digits === undefined || digits < 0) complaints += "%!(BADPREC)";
      else directive.precision = digits;
    }
    if (Math.max(Number(width) || 0, Number(precision) || 0) > MAX_WIDTH * 10) this.position = format.length;

    ARGUMENT_INDEX.lastIndex = this.position;
    const index = followsIndex ? undefined : ARGUMENT_INDEX.exec(format)?.[0];
    this.select(index);
    this.position += index?.length ?? 0;
    return complaints + this.verb(directive);
  }

  private verb(directive: Directive): string {
    const [verb] = characters(this.format.slice(this.position, this.position + 4));
    if (verb === undefined) return "%!(NOVERB)";
    this.position += verb.length;
    if (verb === "%") return "%";
    if (this.hasBadIndex) return `%!${verb}(BADINDEX)`;
    const value = this.values[this.next];
    if (value === undefined) return `%!${verb}(MISSING)`;
    this.next++;
    directive.verb = verb;
    if (value === null) return verb === "v" || verb === "T" ? pad("<nil>", directive) : `%!${verb}(<nil>)`;
    if (verb === "T") return formatStringVerb(typeOf(value), { ...directive, verb: "s" }) ?? "";
    return formatVerb(value, directive, 0);
  }

  /** Goes to the argument that `[2]` names. False if there is no number. */
  private select(index: string | undefined): boolean {
    if (index === undefined) return false;
    this.isReordered = true;
    const number = /^\[\d+\]$/.test(index) ? Number(index.slice(1, -1)) : undefined;
    if (number !== undefined && number >= 1 && number <= this.values.length) this.next = number - 1;
    else this.hasBadIndex = true;
    return number !== undefined;
  }

  /** Digits, or `*` for the next argument. Undefined if that is not a usable integer. */
  private number(written: string): number | undefined {
    if (written !== "*") return Number(written);
    if (this.next >= this.values.length) return undefined;
    const number = Number(integerOf(this.values[this.next++] ?? null));
    return Math.abs(number) <= MAX_WIDTH ? number : undefined;
  }
}

function formatVerb(value: GoValue, directive: Directive, depth: number): string {
  const text = formatIfAccepted(value, directive, depth);
  if (text !== undefined) return text;
  const plain = value instanceof SizedInt ? value.value : value;
  const shown = formatIfAccepted(plain, { ...directive, verb: "v", isComplaint: true }, depth);
  return `%!${directive.verb}(${typeOf(value)}=${shown})`;
}

/** Undefined if the verb is not one for the value's type. A container hands the verb on to what it holds. */
function formatIfAccepted(value: GoValue, directive: Directive, depth: number): string | undefined {
  const { verb, flags, isComplaint } = directive;
  const isGoSyntax = verb === "v" && flags.includes("#") && !isComplaint;
  if (value === null) return isGoSyntax ? "interface {}(nil)" : "<nil>";
  if (typeof value === "boolean") return verb === "t" || verb === "v" ? pad(String(value), directive) : undefined;
  if (typeof value === "string") return formatStringVerb(value, directive);
  if (typeof value === "number") return formatFloatVerb(value, directive);
  if (typeof value === "bigint") return formatIntegerVerb(value, directive);
  const usesText = "vsxXq".includes(verb) && !isGoSyntax && !isComplaint;
  if (value instanceof SizedInt) {
    if (value.named && usesText) return formatStringVerb(value.named.text, directive);
    const isHex = isGoSyntax && value.kind[0] === "u";
    return formatIntegerVerb(value.value, isHex ? { ...directive, verb: "x" } : directive);
  }
  if (verb === "w" && !isComplaint) return undefined;

  const inner = (item: GoValue | undefined) => formatVerb(item ?? null, directive, deeper(depth));
  const enclose = <T>(items: Iterable<T>, open: string, format: (item: T) => string) => {
    if (!isGoSyntax) return open + joinTexts(items, " ", format) + (open.endsWith("[") ? "]" : "}");
    const name = value instanceof ByteSlice && depth === 0 ? "[]byte" : typeOf(value).replace(/^\*/, "&");
    return "isNil" in value && value.isNil ? `${name}(nil)` : `${name}{${joinTexts(items, ", ", format)}}`;
  };
  if (isList(value)) return enclose(value, "[", inner);
  if (isMap(value)) return enclose(sortedKeys(value), "map[", (key) => `${inner(key)}:${inner(value.get(key))}`);
  if (value instanceof ByteSlice) {
    if ("sqxX".includes(verb)) return formatStringVerb(value.bytes, directive);
    return enclose(value.bytes, "[", (byte) => inner(uint8(byte)));
  }
  if (value.text && usesText) return formatStringVerb(value.text(), directive);
  const showsNames = isGoSyntax || (verb === "v" && flags.includes("+"));
  const open = value.goType.startsWith("*") ? "&{" : "{";
  return enclose(value.fields, open, ([name, field]) => (showsNames ? `${name}:` : "") + inner(field));
}
