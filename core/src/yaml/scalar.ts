import type { Scalar } from "../value/value.ts";

const spellings = (words: string, value: Scalar): [string, Scalar][] => words.split(" ").map((word) => [word, value]);

const WORDS = new Map<string, Scalar>([
  ["", null],
  ...spellings("~ null Null NULL", null),
  ...spellings("y Y yes Yes YES true True TRUE on On ON", true),
  ...spellings("n N no No NO false False FALSE off Off OFF", false),
  ...spellings(".inf .Inf .INF +.inf +.Inf +.INF", Number.POSITIVE_INFINITY),
  ...spellings("-.inf -.Inf -.INF", Number.NEGATIVE_INFINITY),
  ...spellings(".nan .NaN .NAN", Number.NaN),
]);
const MAX_WORD_LENGTH = 5;

/** Every number starts with a character between these. */
const [PLUS, NINE] = [43, 57];

const INTEGER = /^([-+]?)(0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|0[0-7]*|[1-9][0-9]*)$/;
const FLOAT = /^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$/;

/** Types an unquoted scalar as kubectl does, which is neither YAML 1.1 nor 1.2: `on` is true, `12:30` is text. */
export function typePlain(text: string): Scalar {
  if (text.length <= MAX_WORD_LENGTH) {
    const word = WORDS.get(text);
    if (word !== undefined) return word;
  }
  const first = text.charCodeAt(0);
  if (first > NINE || first < PLUS) return text;
  if (/^[1-9][0-9]{0,14}$/.test(text)) return Number(text);
  const digits = text.replaceAll("_", "");
  const integer = readInteger(digits);
  if (integer !== undefined) return integer;
  if (/^\._/.test(text)) return text;
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}

function readInteger(text: string): number | bigint | undefined {
  const [, sign, digits] = INTEGER.exec(text) ?? [];
  if (digits === undefined || digits.length > 80) return undefined;
  const magnitude = BigInt(/^0[0-7]/.test(digits) ? `0o${digits}` : digits);
  const integer = sign === "-" ? -magnitude : magnitude;
  if (integer < -(2n ** 63n) || integer >= 2n ** 64n) return undefined;
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
}

/** The name that kubectl gives an unquoted key: `on` becomes "true" and `0x1F` "31". Undefined for a null key. */
export function typePlainKey(text: string): string | undefined {
  const value = typePlain(text);
  if (typeof value === "string") return value;
  if (value === null) return undefined;
  const isFloat = typeof value === "number" && readInteger(text.replaceAll("_", "")) === undefined;
  return isFloat ? formatFloatKey(value) : String(value);
}

/** Go's shortest `%g` of a 32-bit float. */
function formatFloatKey(value: number): string {
  const single = Math.fround(value);
  if (!Number.isFinite(single)) return formatNumber(single);
  let precision = 1;
  while (Math.fround(Number(single.toPrecision(precision))) !== single) precision++;
  const shortest = Number(single.toPrecision(precision));
  const [mantissa, exponent] = shortest.toExponential().split("e");
  const power = Number(exponent);
  if (power >= -4 && power < 6) return String(shortest);
  return `${mantissa}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
}

export function formatNumber(value: number | bigint): string {
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return String(value);
  if (Number.isNaN(value)) return ".nan";
  if (!Number.isFinite(value)) return value > 0 ? ".inf" : "-.inf";
  // YAML 1.1 wants a dot in every float, and without one a huge whole number would read back as a bigint.
  const text = Number.isInteger(value) ? value.toExponential() : String(value);
  return text.includes(".") ? text : text.replace("e", ".0e");
}
