import { define } from "../../template/function.ts";
import { int64, SizedInt } from "../../template/value.ts";
import { clampToInt64, ifInt64 } from "../go-numbers.ts";

// Durations count nanoseconds.

export const SECOND = 1_000_000_000n;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;

const UNITS = new Map([
  ["ns", 1n],
  ["us", 1000n],
  ["\xc2\xb5s", 1000n],
  ["\xce\xbcs", 1000n],
  ["ms", 1_000_000n],
  ["s", SECOND],
  ["m", MINUTE],
  ["h", HOUR],
]);

export const absolute = (value: bigint): bigint => (value < 0n ? -value : value);

/** Reads text such as `-1h30.5m`. */
export function parseDuration(text: string): bigint | undefined {
  const unsigned = text.replace(/^[-+]/, "");
  if (unsigned === "0") return 0n;
  if (unsigned === "" || text.length > 1000) return undefined;
  let total = 0n;
  for (const [all, whole = "", fraction = "", name = ""] of unsigned.matchAll(/(\d*)(?:\.(\d*))?([^\d.]*)/g)) {
    if (all === "") break;
    const unit = UNITS.get(name);
    if (unit === undefined || whole + fraction === "") return undefined;
    const digits = fraction.slice(0, 18);
    total += BigInt(whole) * unit + BigInt(Math.trunc(Number(digits) * (Number(unit) / Number(`1e${digits.length}`))));
  }
  return ifInt64(text.startsWith("-") ? -total : total);
}

function inUnit(value: bigint, unit: bigint): string {
  const fraction = String(unit + (value % unit)).slice(1);
  return `${value / unit}${`.${fraction}`.replace(/\.?0*$/, "")}`;
}

export function formatDuration(duration: bigint): string {
  if (duration < 0n) return `-${formatDuration(-duration)}`;
  if (duration === 0n) return "0s";
  if (duration < 1000n) return `${duration}ns`;
  if (duration < 1_000_000n) return `${inUnit(duration, 1000n)}\xc2\xb5s`;
  if (duration < SECOND) return `${inUnit(duration, 1_000_000n)}ms`;
  const hours = duration >= HOUR ? `${duration / HOUR}h` : "";
  const minutes = duration >= MINUTE ? `${(duration % HOUR) / MINUTE}m` : "";
  return `${hours}${minutes}${inUnit(duration % MINUTE, SECOND)}s`;
}

export const truncateTo = (value: bigint, unit: bigint): bigint => (unit > 0n ? value - (value % unit) : value);
export const roundTo = (value: bigint, unit: bigint): bigint =>
  unit > 0n ? truncateTo(value + (value < 0n ? -unit : unit) / 2n, unit) : value;

export function durationValue(nanoseconds: bigint): SizedInt {
  const value = clampToInt64(nanoseconds);
  const text = formatDuration(value);
  const asFloat = (unit: bigint) => define([], () => Number(value / unit) + Number(value % unit) / Number(unit));
  const asInteger = (unit: bigint) => define([], () => int64(value / unit));
  const methods = {
    Hours: asFloat(HOUR),
    Minutes: asFloat(MINUTE),
    Seconds: asFloat(SECOND),
    Milliseconds: asInteger(1_000_000n),
    Microseconds: asInteger(1000n),
    Nanoseconds: asInteger(1n),
    Abs: define([], () => durationValue(absolute(value))),
    Round: define(["int64"], (unit) => durationValue(roundTo(value, unit))),
    Truncate: define(["int64"], (unit) => durationValue(truncateTo(value, unit))),
    String: define([], () => text),
  };
  return new SizedInt(value, "int64", { goType: "time.Duration", text, methods });
}
