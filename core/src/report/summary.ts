import type { Severity } from "../findings/catalog.ts";
import type { Finding } from "../findings/finding.ts";
import { count } from "../findings/words.ts";
import type { Report } from "../preview.ts";

export const SEVERITIES: readonly Severity[] = ["error", "warning", "note"];

/** "1 error, 7 notes", or "no findings". */
function countFindings(findings: readonly Finding[]): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const amount = findings.filter((finding) => finding.severity === severity).length;
    return amount === 0 ? [] : [count(amount, severity)];
  });
  return counts.join(", ") || "no findings";
}

/** "7 of 59 objects change". */
export function countChanges(objects: readonly { readonly changed: boolean }[]): string {
  const changed = objects.filter((object) => object.changed).length;
  return `${changed} of ${count(objects.length, "object")} ${objects.length === 1 ? "changes" : "change"}`;
}

export function summaryOf({ objects, findings }: Report): string {
  return `${countChanges(objects)}; ${countFindings(findings)}`;
}

/** `web.yaml:12`, or as much of it as is known. */
export function locationOf({ file, line }: Finding): string | undefined {
  if (file === null) return undefined;
  return line === null ? file : `${file}:${line}`;
}
