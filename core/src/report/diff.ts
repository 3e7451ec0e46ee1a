import { describeObject } from "../manifest/describe.ts";
import { type Hunk, reviewObject } from "../review/hunks.ts";
import type { Outcome } from "../rules/outcome.ts";
import { type Paint, printable } from "./terminal.ts";

/** One object's diff under its file and name, or nothing if it does not change. */
export function formatDiff(outcome: Outcome, paint: Paint, revealSecrets = false): string {
  const hunks = formatHunks(outcome, paint, revealSecrets);
  const { manifest } = outcome;
  const title = printable(`${manifest.file}: ${describeObject(manifest)}`);
  return hunks && `${paint("bold", `=== ${title}`)}\n${hunks}`;
}

/** Hunks as in a unified diff, with the file's line numbers. Each header names the path and the rules at work. */
export function formatHunks(outcome: Outcome, paint: Paint, revealSecrets = false): string {
  if (outcome.changes.length === 0) return "";
  const lines = reviewObject(outcome, { revealSecrets }).hunks.flatMap((hunk) => [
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
