import type { Value } from "../../value/value.ts";
import { outerStart } from "../document.ts";
import { type FlowBreaks, formatFlow, formatFlowEntry } from "../format.ts";
import type { NodeId, NodeKind } from "../layout.ts";
import { marginAt, nextToken, startsLine } from "../lines.ts";
import { doubleQuote, singleQuote } from "../quote.ts";
import type { Draft } from "./draft.ts";
import type { Slot, Step } from "./slots.ts";

/** A new text in the quotes that the old one had. */
export function requote(kind: NodeKind, value: Value): string | undefined {
  if (typeof value !== "string") return undefined;
  if (kind === "double") return doubleQuote(value);
  return kind === "single" ? singleQuote(value) : undefined;
}

/** Adds and removes the entries or items of a flow collection. At least one of them must stay. */
export function spliceFlow(draft: Draft, steps: readonly Step[]): void {
  const { text, edits } = draft;
  const slots = steps.flatMap((step) => (step.type === "add" ? [] : step.slot));
  const lastStart = slots.at(-1)?.start ?? 0;
  const breaks = breaksAt(draft, lastStart);
  const isTight =
    slots.length > 1
      ? text[lastStart - 1] === ","
      : draft.style.json && text[slots[0]?.indicatorEnd ?? lastStart] !== " ";
  const comma = `,${breaks?.margin ?? (isTight ? "" : " ")}`;

  let previous: Slot | undefined;
  let removed: Slot[] = [];
  let added: string[] = [];
  for (const step of steps) {
    if (step.type === "add") {
      const { name, value } = step;
      const { style } = draft;
      added.push(
        name === undefined ? formatFlow(value, style, true, breaks) : formatFlowEntry(name, value, style, breaks),
      );
    } else if (step.type === "remove") {
      removed.push(step.slot);
    } else {
      if (removed.length + added.length > 0) {
        const start = (removed[0] ?? step.slot).start;
        edits.push({ start, end: step.slot.start, text: added.map((part) => part + comma).join("") });
      }
      [previous, removed, added] = [step.slot, [], []];
    }
  }

  const [firstRemoved, lastRemoved] = [removed[0], removed.at(-1)];
  if (!previous || removed.length + added.length === 0) return;
  if (firstRemoved && lastRemoved && text.slice(previous.end, firstRemoved.start).includes("#")) {
    // The comment belongs to the entry that stays, so the comma before it stays too.
    const after = nextToken(text, lastRemoved.end);
    edits.push({
      start: firstRemoved.start,
      end: text[after] === "," ? after + 1 : lastRemoved.end,
      text: added.join(comma),
    });
    return;
  }
  const gap = text[previous.end - 1] === ":" && added.length > 0 ? " " : "";
  edits.push({
    start: previous.end,
    end: (lastRemoved ?? previous).end,
    text: gap + added.map((part) => comma + part).join(""),
  });
}

/** Replaces a node with a value in flow style. `holder` is where the node's entry or item starts. */
export function replaceInFlow(draft: Draft, node: NodeId, holder: number, value: Value): void {
  const { document, style } = draft;
  const [start, end] = [outerStart(document, node), document.layout.end(node)];
  const text = requote(document.layout.kind(node), value) ?? formatFlow(value, style, true, breaksAt(draft, holder));
  draft.edits.push({ start, end, text: start === end ? ` ${text}` : text });
}

/** New collections are spread over lines where their neighbours each have a line. */
function breaksAt({ text, eol, document }: Draft, offset: number): FlowBreaks | undefined {
  if (offset === document.layout.start(0) || !startsLine(text, offset)) return undefined;
  const unit = /\n([ \t]+)\S/.exec(text)?.[1] ?? "  ";
  return { margin: eol + marginAt(text, offset), unit };
}
