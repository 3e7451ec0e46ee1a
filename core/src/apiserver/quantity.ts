import type { Value } from "../value/value.ts";

const QUANTITY = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|[eE]([+-]?\d{1,2})|([numkMGTPE]))?$/;
const BINARY_SUFFIXES = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL_SUFFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/** A resource quantity such as `1Gi` or `500m`, in billionths and rounded away from zero, as the server rounds. */
export function parseQuantity(value: Value | undefined): bigint | undefined {
  const match = typeof value === "object" || value === undefined ? null : QUANTITY.exec(String(value).trim());
  if (!match) return undefined;
  const [, sign, whole = "", fraction = "", binary = "", exponent = "0", decimal = ""] = match;
  if (whole + fraction === "") return undefined;

  const digits = BigInt(whole + fraction) * 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binary) + 1);
  const power = 3 * DECIMAL_SUFFIXES.indexOf(decimal) + Number(exponent) - fraction.length;
  const scale = 10n ** BigInt(Math.abs(power));
  const amount = power >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return sign === "-" ? -amount : amount;
}

/** One spelling for equal quantities. What is not a quantity stays as it is. */
export function canonicalQuantity(value: Value): Value {
  const amount = parseQuantity(value);
  return amount === undefined ? value : `${amount}n`;
}
