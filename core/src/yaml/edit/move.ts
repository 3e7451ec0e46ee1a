import { child, equal, type Value } from "../../value/value.ts";
import type { YamlDocument } from "../document.ts";
import { applyEdits, splitLines, startsLine, type TextEdit } from "../lines.ts";
import { readDocument } from "../read.ts";
import type { EditContext } from "./context.ts";
import { commentsStart, extentEnd, hasAnchorsOrAliases, linesFrom, type Member, type MemberEdit } from "./members.ts";

type Plan = (document: YamlDocument, after: Value) => { readonly edits: readonly TextEdit[] };

/**
 * A merge patch may reorder a block list. An item that is removed here and added there, under the same name, takes its text
 * and the comments above it along, and `plan` edits that text where the item changed too.
 */
export function withMovedText(
  context: EditContext,
  steps: MemberEdit[],
  oldValues: ReadonlyMap<Member, Value | undefined>,
  plan: Plan,
): MemberEdit[] {
  const { text, document } = context;
  const removed = new Map<Value | undefined, Member>();
  for (const step of steps) {
    if (
      step.type !== "remove" ||
      hasAnchorsOrAliases(document, step.member.node) ||
      document.properties.has(step.member.node)
    )
      continue;
    if (startsLine(text, step.member.start)) removed.set(child(oldValues.get(step.member), "name"), step.member);
  }
  removed.delete(undefined);

  const moved = new Set<Member>();
  const withText = steps.map((step): MemberEdit => {
    const name = step.type === "add" ? child(step.value, "name") : undefined;
    const member = removed.get(name);
    if (step.type !== "add" || !member) return step;
    removed.delete(name);
    moved.add(member);
    const own = `${linesFrom(text, commentsStart(text, member.start), extentEnd(text, member)).join("\n")}\n`;
    const edits = equal(oldValues.get(member), step.value) ? [] : plan(readDocument(own), [step.value]).edits;
    return { ...step, lines: splitLines(applyEdits(own, edits)) };
  });
  return withText.map((step) =>
    step.type === "remove" && moved.has(step.member) ? { ...step, withComments: true } : step,
  );
}
