import type { SavedRuleSet } from "../storage/format.ts";

export function savedWhen({ savedAt }: SavedRuleSet): string {
  return `Saved ${new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}`;
}
