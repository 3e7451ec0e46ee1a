import { describeObject } from "../manifest/describe.ts";
import { type Hunk, type ObjectReview, type ReviewOptions, reviewObject } from "../review/hunks.ts";
import { reviewUpgrade, type UpgradeChange } from "../review/upgrade.ts";
import type { Outcome } from "../rules/outcome.ts";
import type { ObjectDiff } from "./report.ts";
import { type Colorize, printable } from "./terminal.ts";

/** One object's diff under its file and name, or nothing if it does not change. */
export function formatDiff(outcome: Outcome, paint: Colorize, options: ReviewOptions): string {
  const { manifest } = outcome;
  return titledDiff({ object: manifest, source: manifest.file, hunks: formatHunks(outcome, paint, options) }, paint);
}

export function titledDiff({ object, source, hunks }: ObjectDiff, paint: Colorize): string {
  return hunks && `${paint("bold", `=== ${printable(`${source}: ${describeObject(object)}`)}`)}\n${hunks}`;
}

/** Hunks as in a unified diff, with the file's line numbers. Each header names the path and the rules at work. */
export function formatHunks(outcome: Outcome, paint: Colorize, options: ReviewOptions): string {
  if (outcome.changes.length === 0) return "";
  return formatReview(reviewObject(outcome, options), paint);
}

/** What an upgrade does to one object, or nothing if it stays as it is. */
export function formatUpgrade(change: UpgradeChange, paint: Colorize, options: ReviewOptions): string {
  const { status, object } = change;
  if (status === "unchanged") return "";
  const title = printable(`${object.file}: ${describeObject(object)} (${status})`);
  return `${paint("bold", `=== ${title}`)}\n${formatReview(reviewUpgrade(change, options), paint)}`;
}

function formatReview({ hunks }: ObjectReview, paint: Colorize): string {
  const lines = hunks.flatMap((hunk) => [
    paint("cyan", printable(headerOf(hunk))),
    ...hunk.lines.map(({ type, text }) => {
      const shown = printable(text.replace(/\r$/, ""));
      if (type === "same") return ` ${shown}`;
      return type === "added" ? paint("green", `+${shown}`) : paint("red", `-${shown}`);
    }),
  ]);
  return lines.map((line) => `${line}\n`).join("");
}

function headerOf({ heading, lines }: Hunk): string {
  const before = range(lines.flatMap((line) => line.oldLine ?? []));
  const after = range(lines.flatMap((line) => line.newLine ?? []));
  const rules = [...new Set(lines.flatMap((line) => line.change?.rule.id ?? []))];
  return [`@@ -${before} +${after} @@`, heading, rules.length > 0 && `(${rules.join(", ")})`].filter(Boolean).join(" ");
}

function range(numbers: readonly number[]): string {
  return `${numbers[0] ?? 0},${numbers.length}`;
}
