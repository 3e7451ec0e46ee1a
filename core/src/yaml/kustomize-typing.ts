import { memoize } from "../value/memoize.ts";
import type { Scalar } from "../value/value.ts";
import type { ScalarResolver } from "./composer.ts";
import type { YamlDocument } from "./document.ts";
import { readDocument } from "./read.ts";
import { typePlain, typePlainKey } from "./scalar.ts";

const BOOLEAN_WORD = /^(y|n|yes|no|on|off)$/i;

/** `allowedTimestampFormats` in go-yaml v3. */
const TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)?)?$/;

/** kustomize reads resources and strategic merges with go-yaml v3, in which `no` is text and `2020-01-01` a time. */
export const KUSTOMIZE_TYPING: ScalarResolver = {
  typeScalar: (text): Scalar => (BOOLEAN_WORD.test(text) ? text : (asTime(text) ?? typePlain(text))),
  typeKey: (text) => (BOOLEAN_WORD.test(text) ? text : typePlainKey(text)),
};

export const asKustomizeReads = memoize(
  (document: YamlDocument): YamlDocument =>
    /\b(y|n|yes|no|on|off)\b|\d{4}-\d/i.test(document.text) ? readDocument(document.text, KUSTOMIZE_TYPING) : document,
);

/** As Go's JSON has it. */
function asTime(text: string): string | undefined {
  const [, year, month, day, separator = " ", hour, minute, second, fraction = "", zone] = TIMESTAMP.exec(text) ?? [];
  if (!year || (separator.trim() === "") !== (zone === undefined)) return undefined;
  const padded = (...parts: (string | undefined)[]): string[] => parts.map((part = "") => part.padStart(2, "0"));
  const time = `${padded(year, month, day).join("-")}T${padded(hour, minute, second).join(":")}`;
  if (!new Date(`${time}Z`).toJSON()?.startsWith(time)) return undefined;
  return time + `.${fraction.slice(0, 9)}`.replace(/\.?0*$/, "") + (zone ?? "Z").replace(/^.00:00$/, "Z");
}
