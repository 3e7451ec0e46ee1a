import { printable } from "../report/terminal.ts";
import { indentLines } from "../yaml/format.ts";

export const SIGNATURE = "Made by kubestamp.";

/** Comment lines for YAML or a shell. A line end in the user's text cannot end the comment. */
export function comment(...lines: string[]): string {
  return lines.map((line) => `# ${printable(line)}\n`).join("");
}

export function indent(text: string, columns: number): string {
  return indentLines(text.split("\n"), columns).join("\n");
}

/** A name that Kubernetes and Helm take for an object or a plugin. */
export function slug(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
}

/** The entries that have a value. */
export function withoutUndefined<T>(entries: Record<string, T | undefined>): Record<string, T> {
  return Object.fromEntries(Object.entries(entries).filter((entry): entry is [string, T] => entry[1] !== undefined));
}
