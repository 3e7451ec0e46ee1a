import { notify } from "../state/notices.ts";

const warned = new Set<string>();

/** Says once that something is not being saved. The page works on without. */
export function warnUnsaved(what: "rules" | "manifests", error: unknown): void {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const message = isFull
    ? `This browser's storage is full, so your ${what} are not saved. Delete a rule set to make room, or download them from Export.`
    : "This browser blocks storage, so your work will not survive a reload. Download it from Export, or make a link.";
  if (warned.has(message)) return;
  warned.add(message);
  notify({ tone: "warning", sticky: true, message });
}
