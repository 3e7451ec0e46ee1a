// Numbers as text, in the ways of Go's `strconv`.

export const MIN_INT64 = -(2n ** 63n);
export const MAX_INT64 = 2n ** 63n - 1n;

/** The number 0.DIGITS times ten to the power of `point`. Zero has no digits. */
interface Decimal {
  readonly digits: string;
  readonly point: number;
}

function decimal(digits: string, point: number): Decimal {
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return { digits: digits.slice(0, end), point: end === 0 ? 1 : point };
}

/** The fewest digits that read back as the same float. */
export function shortestDecimal(value: number): Decimal {
  const [mantissa = "", exponent] = Math.abs(value).toExponential().split("e");
  return decimal(mantissa.replace(".", ""), Number(exponent) + 1);
}

/** The magnitude is `mantissa` times two to the power of `exponent`. */
function binaryParts(value: number): { mantissa: bigint; exponent: number } {
  const bits = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer)[0] ?? 0n;
  const biased = Number(bits >> 52n);
  const fraction = BigInt.asUintN(52, bits);
  return { mantissa: biased === 0 ? fraction : fraction | (1n << 52n), exponent: Math.max(biased, 1) - 1075 };
}

function exactDecimal(value: number): Decimal {
  const { mantissa, exponent } = binaryParts(value);
  const digits = String(exponent >= 0 ? mantissa << BigInt(exponent) : mantissa * 5n ** BigInt(-exponent));
  return decimal(digits, digits.length + Math.min(exponent, 0));
}

/** A tie goes to the even digit, where JavaScript's `toFixed` would round it up. */
function roundDecimal({ digits, point }: Decimal, count: number): Decimal {
  if (count >= digits.length) return { digits, point };
  if (count < 0) return decimal("", 0);
  const kept = BigInt(digits.slice(0, count));
  const rest = digits.slice(count);
  const rounded = String(rest > "5" || (rest === "5" && kept % 2n === 1n) ? kept + 1n : kept);
  return decimal(rounded, point + rounded.length - count);
}

const exponentText = (exponent: number): string =>
  (exponent < 0 ? "-" : "+") + String(Math.abs(exponent)).padStart(2, "0");

function scientific({ digits, point }: Decimal, places: number): string {
  const fraction = places > 0 ? `.${digits.slice(1).padEnd(places, "0")}` : "";
  return `${digits[0] ?? "0"}${fraction}e${exponentText(point - 1)}`;
}

function fixed({ digits, point }: Decimal, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, "0") : "0";
  const fraction = point > 0 ? digits.slice(point) : "0".repeat(-point) + digits;
  return places > 0 ? `${whole}.${fraction.padEnd(places, "0")}` : whole;
}

function hexadecimal(value: number, precision: number | undefined): string {
  let { mantissa, exponent } = binaryParts(value);
  const places = Math.min(precision ?? 13, 13);
  exponent = value === 0 ? 0 : exponent + 52;
  for (; value !== 0 && mantissa < 1n << 52n; exponent--) mantissa <<= 1n;
  const unit = 1n << BigInt(4 * (13 - places));
  const twiceRest = (mantissa % unit) * 2n;
  mantissa /= unit;
  if (twiceRest > unit || (twiceRest === unit && mantissa % 2n === 1n)) mantissa++;
  if (mantissa >> BigInt(4 * places) > 1n) [mantissa, exponent] = [mantissa >> 1n, exponent + 1];
  const digits = mantissa.toString(16).padStart(places + 1, "0");
  const fraction =
    precision === undefined ? digits.slice(1).replace(/0+$/, "") : digits.slice(1).padEnd(precision, "0");
  return `0x${digits[0]}${fraction && `.${fraction}`}p${exponentText(exponent)}`;
}

export type FloatStyle = "b" | "e" | "f" | "g" | "x";

function formatMagnitude(value: number, style: FloatStyle, precision: number | undefined): string {
  if (style === "x") return hexadecimal(value, precision);
  if (style === "b") {
    const { mantissa, exponent } = binaryParts(value);
    return `${mantissa}p${exponent < 0 ? "" : "+"}${exponent}`;
  }
  let number = precision === undefined ? shortestDecimal(value) : exactDecimal(value);
  if (precision !== undefined) {
    const count = { e: precision + 1, f: number.point + precision, g: Math.max(precision, 1) }[style];
    number = roundDecimal(number, count);
  }
  const { digits, point } = number;
  if (style === "e") return scientific(number, precision ?? digits.length - 1);
  if (style === "f") return fixed(number, precision ?? digits.length - point);
  const isScientific = point < -3 || point > Math.max(precision ?? 6, 1);
  return isScientific ? scientific(number, digits.length - 1) : fixed(number, digits.length - point);
}

/** Without a precision, the fewest digits that read back as the same float. */
export function formatFloat(value: number, style: FloatStyle = "g", precision?: number): string {
  if (Number.isNaN(value)) return "NaN";
  if (!Number.isFinite(value)) return value > 0 ? "+Inf" : "-Inf";
  if (style === "g" && precision === undefined && value >= 1e-4 && value < 1e6) return String(value);
  return (value < 0 || Object.is(value, -0) ? "-" : "") + formatMagnitude(value, style, precision);
}

const INTEGERS = {
  8: /^([-+]?)([0-7]+)$/,
  10: /^([-+]?)(\d+)$/,
  literal: /^([-+]?)(0x(?:_?[\da-f])+|0b(?:_?[01])+|0o(?:_?[0-7])+|0(?:_?[0-7])*|[1-9](?:_?\d)*)$/i,
};

/** A `literal` has the prefixes and underscores of Go's source. The result may be too large for 64 bits. */
export function parseInteger(text: string, base: keyof typeof INTEGERS): bigint | undefined {
  const [, sign, written] = (text.length < 1000 && INTEGERS[base].exec(text)) || [];
  if (written === undefined) return undefined;
  const digits = written.replaceAll("_", "");
  const magnitude = BigInt(base === 8 || (base === "literal" && /^0\d/.test(digits)) ? `0o${digits}` : digits);
  return sign === "-" ? -magnitude : magnitude;
}

export const ifInt64 = (value: bigint | undefined): bigint | undefined =>
  value !== undefined && value >= MIN_INT64 && value <= MAX_INT64 ? value : undefined;

export const clampToInt64 = (value: bigint): bigint => ifInt64(value) ?? (value < 0n ? MIN_INT64 : MAX_INT64);

/** Undefined for text that is not a float, or too large for one. */
export function parseGoFloat(written: string): number | undefined {
  if (/^[-+]?inf(inity)?$/i.test(written)) return written[0] === "-" ? -Infinity : Infinity;
  if (/^nan$/i.test(written)) return Number.NaN;
  const text = written.replace(/^[-+]?0x/i.test(written) ? /(?<=[\da-fx])_(?=[\da-f])/gi : /(?<=\d)_(?=\d)/g, "");
  const [, sign, whole = "", fraction = "", power] =
    /^([-+]?)0x([\da-f]*)(?:\.([\da-f]*))?p([-+]?\d+)$/i.exec(text) ?? [];
  let value = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  if (power !== undefined) {
    value = Number(`${sign}1`) * Number(`0x${whole}${fraction}`) * 2 ** (Number(power) - 4 * fraction.length);
  }
  return Number.isFinite(value) ? value : undefined;
}
