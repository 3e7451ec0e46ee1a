import { ChartError } from "../../helm/chart/error.ts";
import { Refusal } from "../../limits.ts";
import { overlaps } from "../../value/path.ts";
import { type Mapping, valueAt } from "../../value/value.ts";
import { type Assignment, type KnownKey, LINES_AFTER_READ } from "./known-keys.ts";

type Suspect = Pick<KnownKey, "key"> & Partial<Pick<KnownKey, "readAt">>;

export const chartErrorOf = (failure: Refusal): ChartError | undefined =>
  [failure, failure.cause].find((each) => each instanceof ChartError);

/** The switches that a chart names when it refuses some values, as Bitnami's do for another registry. */
export function switchesNamedBy(failure: Refusal, values: Mapping): Assignment[] {
  const error = chartErrorOf(failure);
  if (error && error.code !== "chart-failed") return [];
  const words = new Set((error?.reason ?? failure.message).match(/\w+(?:\.[\w-]+)+|\w*[a-z][A-Z]\w+/g));
  return [...words].flatMap((word) => {
    const key = word.replace(/^Values\./, "").split(".");
    const isOff = (valueAt(values, key) ?? !/^global\..*allow/.test(word)) === false;
    return isOff ? { key, value: true } : [];
  });
}

/** Splits what was set for a failed render in two: what the error points to and the rest, or else in halves. */
export function splitSuspects<T>(
  all: readonly T[],
  keysOf: (each: T) => readonly Suspect[],
  failure: unknown,
  hints: readonly ((each: T) => boolean)[] = [],
): T[][] {
  const error = failure instanceof Refusal ? chartErrorOf(failure) : undefined;
  const named = [error?.valuesPath ?? [], ...(error?.violations ?? []).map(({ valuesPath }) => valuesPath)];
  const lines = error ? [error, ...error.includeChain] : [];
  const isNear = ({ readAt = [] }: Suspect, within: number): boolean =>
    readAt.some((read) =>
      lines.some(({ file, line = 0 }) => file === read.file && read.line <= line && line - read.line <= within),
    );
  const clues = [
    (each: T) => keysOf(each).some(({ key }) => named.some((path) => path.length > 0 && overlaps(key, path))),
    ...[1, LINES_AFTER_READ].map((within) => (each: T) => keysOf(each).some((key) => isNear(key, within))),
    ...hints,
    (_: T, index: number) => index < all.length / 2,
  ];
  const suspects = clues.map((clue) => all.filter(clue)).find(({ length }) => length > 0 && length < all.length) ?? [];
  return [suspects, all.filter((each) => !suspects.includes(each))];
}
