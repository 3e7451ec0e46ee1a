import { type FloatStyle, formatFloat } from "./go-numbers.ts";
import { characters, fromCodePoint, hex, isInvalidByte, isPrintable, quote } from "./go-text.ts";

/** One `%` of a format. */
export interface Directive {
  verb: string;
  flags: string;
  width: number;
  precision: number | undefined;
  /** The value is shown inside `%!d(...)`, where the flags keep the meaning that they have for other verbs than `v`. */
  isComplaint?: boolean;
}

/** With the verb `v`, the flags `+` and `#` ask for field names and Go syntax, not for a sign and a prefix. */
const hasFlag = ({ verb, flags, isComplaint }: Directive, flag: "+" | "#"): boolean =>
  flags.includes(flag) && (verb !== "v" || isComplaint === true);

const isGoSyntax = (directive: Directive): boolean => directive.flags.includes("#") && !hasFlag(directive, "#");
const padsWithZeros = ({ flags }: Directive): boolean => flags.includes("0") && !flags.includes("-");

export function pad(text: string, directive: Directive, filler = padsWithZeros(directive) ? "0" : " "): string {
  if (directive.width === 0) return text;
  const padding = filler.repeat(Math.max(0, directive.width - characters(text).length));
  return directive.flags.includes("-") ? text + padding : padding + text;
}

function signOf(isNegative: boolean, directive: Directive): string {
  if (isNegative) return "-";
  return hasFlag(directive, "+") ? "+" : directive.flags.includes(" ") ? " " : "";
}

const fitsBackquotes = (character: string): boolean =>
  character.length > 1 ? character !== "\xef\xbb\xbf" : !isInvalidByte(character) && /[\t -_a-~]/.test(character);

export function formatStringVerb(value: string, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive;
  if (verb === "x" || verb === "X") {
    const prefix = flags.includes("#") && value !== "" && precision !== 0 ? "0x" : "";
    const bytes = Array.from(value.slice(0, precision), (byte) => hex(byte.charCodeAt(0), 2));
    const text = prefix + bytes.join(flags.includes(" ") ? ` ${prefix}` : "");
    return pad(verb === "X" ? text.toUpperCase() : text, directive);
  }
  const text = precision === undefined ? value : characters(value).slice(0, precision).join("");
  if (verb === "s" || (verb === "v" && !isGoSyntax(directive))) return pad(text, directive);
  if (verb !== "q" && verb !== "v") return undefined;
  const isRaw = hasFlag(directive, "#") && characters(text).every(fitsBackquotes);
  return pad(isRaw ? `\`${text}\`` : quote(text, '"', hasFlag(directive, "+")), directive);
}

const BASES: Readonly<Record<string, readonly [base: number, prefix: string]>> = {
  v: [10, ""],
  d: [10, ""],
  b: [2, "0b"],
  o: [8, "0"],
  O: [8, "0"],
  x: [16, "0x"],
  X: [16, "0x"],
};

export function formatIntegerVerb(value: bigint, directive: Directive): string | undefined {
  const { verb, width, precision } = directive;
  if (verb === "c") return pad(fromCodePoint(value), directive);
  if (verb === "q") return pad(quote(fromCodePoint(value), "'", hasFlag(directive, "+")), directive);
  if (verb === "U") return pad(codePointName(value, directive), directive, " ");
  const [base, prefix] = BASES[verb] ?? [];
  if (base === undefined) return undefined;
  if (precision === 0 && value === 0n) return pad("", directive, " ");
  const sign = signOf(value < 0n, directive);
  const length = precision ?? (padsWithZeros(directive) ? width - sign.length : 0);
  let text = (value < 0n ? -value : value).toString(base).padStart(length, "0");
  if (hasFlag(directive, "#") && !(base === 8 && text[0] === "0")) text = prefix + text;
  return pad(sign + (verb === "O" ? `0o${text}` : verb === "X" ? text.toUpperCase() : text), directive, " ");
}

function codePointName(value: bigint, directive: Directive): string {
  const digits = BigInt.asUintN(64, value).toString(16).toUpperCase();
  const name = `U+${digits.padStart(Math.max(4, directive.precision ?? 0), "0")}`;
  const character = fromCodePoint(value);
  const isShown =
    hasFlag(directive, "#") && isPrintable(character) && (value === 0xfffdn || character !== "\xef\xbf\xbd");
  return isShown ? `${name} '${character}'` : name;
}

export function formatFloatVerb(value: number, directive: Directive): string | undefined {
  const { verb, width } = directive;
  if (!"vbeEfFgGxX".includes(verb)) return undefined;
  const style = (verb === "v" ? "g" : verb.toLowerCase()) as FloatStyle;
  const precision = directive.precision ?? (style === "e" || style === "f" ? 6 : undefined);
  const sign = signOf(value < 0 || Object.is(value, -0), directive);
  if (Number.isNaN(value)) return pad(`${sign}NaN`, directive, " ");
  if (!Number.isFinite(value)) return pad(`${sign || "+"}Inf`, directive, " ");
  let text = formatFloat(Math.abs(value), style, precision);
  if (hasFlag(directive, "#") && style !== "b") {
    text = withDecimalPoint(text, style === "g" || verb === "x" ? (precision ?? 6) : 0);
  }
  if ("EGX".includes(verb)) text = text.toUpperCase();
  return pad(sign + (padsWithZeros(directive) ? text.padStart(width - sign.length, "0") : text), directive);
}

/** The flag `#` always shows the point, and for some verbs the zeros up to a number of significant digits. */
function withDecimalPoint(text: string, significant: number): string {
  const end = text.search(text.includes("p") ? /p/ : /e|$/);
  const mantissa = text.slice(0, end);
  const present = mantissa === "0" ? 1 : mantissa.replace(".", "").replace(/^0+/, "").length;
  const point = mantissa.includes(".") ? "" : ".";
  return mantissa + point + "0".repeat(Math.max(0, significant - present)) + text.slice(end);
}
