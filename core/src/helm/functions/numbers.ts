import { type CallContext, define, type FunctionTable } from "../template/function.ts";
import { ALLOCATION_STEPS, checkListLength } from "../template/limits.ts";
import { type GoValue, int64, SizedInt, typedList } from "../template/value.ts";
import { clampToInt64, ifInt64, MIN_INT64, parseGoFloat, parseInteger, shortestDecimal } from "./go-numbers.ts";
import { formatValue } from "./print.ts";

/** Sprig's conversions never fail: what is not a number is 0. A float that does not fit gives what it gives on x86. */
export function toInteger(value: GoValue): bigint {
  if (typeof value === "bigint" || typeof value === "boolean") return BigInt(value);
  if (typeof value === "number") return Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : MIN_INT64;
  if (typeof value === "string") return ifInt64(parseInteger(value.replace(/\.0+\.*$/, ""), "literal")) ?? 0n;
  return value instanceof SizedInt && value.named?.goType !== "time.Duration" ? BigInt.asIntN(64, value.value) : 0n;
}

function toFloat(value: GoValue): number {
  if (typeof value === "number") return value;
  return typeof value === "string" ? (parseGoFloat(value) ?? 0) : Number(toInteger(value));
}

function divisor(value: bigint, message = "runtime error: integer divide by zero"): bigint {
  if (value === 0n) throw new Error(message);
  return value;
}

const foldIntegers = (combine: (a: bigint, b: bigint) => bigint) =>
  define(["any", "...any"], (first, rest) =>
    int64(rest.map(toInteger).reduce((a, b) => BigInt.asIntN(64, combine(a, b)), toInteger(first))),
  );

const pairOfIntegers = (combine: (a: bigint, b: bigint) => bigint) =>
  define(["any", "any"], (a, b) => int64(combine(toInteger(a), toInteger(b))));

/** `units` divided by ten to the power of `places`. The float functions count in decimal, so 0.1 and 0.2 make 0.3. */
interface Decimal {
  readonly units: bigint;
  readonly places: number;
}

function toDecimal(value: GoValue): Decimal {
  const float = toFloat(value);
  if (!Number.isFinite(float)) throw new Error(`Cannot create a Decimal from ${formatValue(float)}`);
  const { digits, point } = shortestDecimal(float);
  return { units: BigInt(digits) * (float < 0 ? -1n : 1n), places: digits.length - point };
}

const scaled = ({ units, places }: Decimal, to: number): bigint => units * 10n ** BigInt(to - places);

function add(a: Decimal, b: Decimal): Decimal {
  const places = Math.max(a.places, b.places);
  return { units: scaled(a, places) + scaled(b, places), places };
}

const QUOTIENT_PLACES = 16;

function divide(a: Decimal, b: Decimal): Decimal {
  const places = Math.max(a.places, b.places);
  const twice = (2n * scaled(a, places + QUOTIENT_PLACES)) / divisor(scaled(b, places), "decimal division by 0");
  return { units: (twice + (twice < 0n ? -1n : 1n)) / 2n, places: QUOTIENT_PLACES };
}

function foldDecimals(first: GoValue, rest: readonly GoValue[], combine: (a: Decimal, b: Decimal) => Decimal): number {
  const { units, places } = rest.map(toDecimal).reduce(combine, toDecimal(first));
  return Number(`${units}e${-places}`);
}

const decimalFunction = (combine: (a: Decimal, b: Decimal) => Decimal) =>
  define(["any", "...any"], (first, rest) => foldDecimals(first, rest, combine));

/** In Go, an infinity beats NaN. */
const floatExtreme = (pick: (a: number, b: number) => number, winner: number) =>
  define(["any", "...any"], (first, rest) =>
    rest.map(toFloat).reduce((a, b) => (a === winner || b === winner ? winner : pick(a, b)), toFloat(first)),
  );

function round(value: GoValue, places: number, [threshold = 0.5]: number[]): number {
  const factor = places < 0 ? 1 / Number(`1e${-places}`) : Number(`1e${places}`);
  const shifted = factor * toFloat(value);
  return (shifted % 1 >= threshold ? Math.ceil(shifted) : Math.floor(shifted)) / factor;
}

function steps(start: number, stop: number, step: number): bigint[] {
  const length = step === 0 ? 0 : Math.max(0, Math.ceil((stop - start) / step));
  checkListLength(length);
  return Array.from({ length }, (_, index) => BigInt(start + index * step));
}

/** Like the shell's `seq`: the last number, the first and the last, or those with a step between them. */
function sequence(bounds: number[]): bigint[] {
  const last = bounds.at(-1);
  if (last === undefined || bounds.length > 3) return [];
  const [first = 1, step] = bounds.slice(0, -1);
  const direction = last < first ? -1 : 1;
  return steps(first, last + direction, step ?? direction);
}

const max = foldIntegers((a, b) => (a - b > 0n ? a : b));

function integers(items: bigint[], context: CallContext): GoValue {
  context.spend(items.length * ALLOCATION_STEPS.integer);
  return typedList("[]int", items);
}

export const NUMBER_FUNCTIONS: FunctionTable = {
  int: define(["any"], toInteger),
  int64: define(["any"], (value) => int64(toInteger(value))),
  float64: define(["any"], toFloat),
  atoi: define(["string"], (text) => clampToInt64(parseInteger(text, 10) ?? 0n)),
  toDecimal: define(["any"], (value) => int64(ifInt64(parseInteger(formatValue(value), 8)) ?? 0n)),
  add: define(["...any"], (values) => int64(values.reduce<bigint>((sum, value) => sum + toInteger(value), 0n))),
  add1: define(["any"], (value) => int64(toInteger(value) + 1n)),
  sub: pairOfIntegers((a, b) => a - b),
  div: pairOfIntegers((a, b) => a / divisor(b)),
  mod: pairOfIntegers((a, b) => a % divisor(b)),
  mul: foldIntegers((a, b) => a * b),
  max,
  biggest: max,
  min: foldIntegers((a, b) => (a - b < 0n ? a : b)),
  addf: define(["...any"], (values) => foldDecimals(0, values, add)),
  add1f: define(["any"], (value) => foldDecimals(value, [1], add)),
  subf: decimalFunction((a, b) => add(a, { ...b, units: -b.units })),
  mulf: decimalFunction((a, b) => ({ units: a.units * b.units, places: a.places + b.places })),
  divf: decimalFunction(divide),
  maxf: floatExtreme(Math.max, Infinity),
  minf: floatExtreme(Math.min, -Infinity),
  floor: define(["any"], (value) => Math.floor(toFloat(value))),
  ceil: define(["any"], (value) => Math.ceil(toFloat(value))),
  round: define(["any", "int", "...float64"], round),
  until: define(["int"], (count, context) => integers(steps(0, count, count < 0 ? -1 : 1), context)),
  untilStep: define(["int", "int", "int"], (start, stop, step, context) => integers(steps(start, stop, step), context)),
  seq: define(["...int"], (bounds) => sequence(bounds).join(" ")),
};
