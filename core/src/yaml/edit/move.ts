import { child, equal, type Value } from "../../value/value.ts";
import type { YamlDocument } from "../document.ts";
import { applyEdits, splitLines, startsLine, type TextEdit } from "../lines.ts";
import { readDocument } from "../read.ts";
import type { Draft } from "./draft.ts";
import { commentsStart, extentEnd, hasMarks, linesFrom, type Slot, type Step } from "./slots.ts";

type Plan = (document: YamlDocument, after: Value) => { readonly edits: readonly TextEdit[] };

/**
 * A merge patch may reorder a block list. An item that is removed here and added there, under the same name, takes its text
 * and the comments above it along, and `plan` edits that text where the item changed too.
 */
export function withMovedText(
  draft: Draft,
  steps: Step[],
  oldValues: ReadonlyMap<Slot, Value | undefined>,
  plan: Plan,
): Step[] {
  const { text, document } = draft;
  const removed = new Map<Value | undefined, Slot>();
  for (const step of steps) {
    if (step.type !== "remove" || hasMarks(document, step.slot.node) || document.properties.has(step.slot.node))
      continue;
    if (startsLine(text, step.slot.start)) removed.set(child(oldValues.get(step.slot), "name"), step.slot);
  }
  removed.delete(undefined);

  const moved = new Set<Slot>();
  const withText = steps.map((step): Step => {
    const name = step.type === "add" ? child(step.value, "name") : undefined;
    const slot = removed.get(name);
    if (step.type !== "add" || !slot) return step;
    removed.delete(name);
    moved.add(slot);
    const own = `${linesFrom(text, commentsStart(text, slot.start), extentEnd(text, slot)).join("\n")}\n`;
    const edits = equal(oldValues.get(slot), step.value) ? [] : plan(readDocument(own), [step.value]).edits;
    return { ...step, lines: splitLines(applyEdits(own, edits)) };
  });
  return withText.map((step) =>
    step.type === "remove" && moved.has(step.slot) ? { ...step, withComments: true } : step,
  );
}
