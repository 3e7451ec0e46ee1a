import { alignLists } from "../../value/align.ts";
import type { Path } from "../../value/path.ts";
import { child, equal, isList, isMapping, type List, type Mapping, type Value } from "../../value/value.ts";
import { outerStart, type YamlDocument } from "../document.ts";
import { formatYaml } from "../format.ts";
import type { NodeId } from "../layout.ts";
import { lineEnding, type TextEdit } from "../lines.ts";
import { AnchorWatch } from "./anchors.ts";
import { replaceInBlock, spliceBlock } from "./block.ts";
import type { Draft, EditOptions } from "./draft.ts";
import { replaceInFlow, spliceFlow } from "./flow.ts";
import { editLiteral } from "./literal.ts";
import { withMovedText } from "./move.ts";
import { reuseText } from "./reuse.ts";
import { type Slot, type Step, slotsOf } from "./slots.ts";
import { detectStyle } from "./style.ts";

export interface EditPlan {
  /** Against the document's text with a final line break. */
  readonly edits: readonly TextEdit[];
  /** Where an alias or a `<<` had to be written out. */
  readonly expanded: readonly Path[];
}

/** The smallest edits after which the document reads as `after`. */
export function planEdits(document: YamlDocument, after: Value, options: EditOptions = {}): EditPlan {
  const eol = lineEnding(document.text);
  const text = document.text === "" || document.text.endsWith("\n") ? document.text : document.text + eol;
  const { carryComments, mayInsertAt } = options;
  // A template is read through a mask, so its text is not there to be reused.
  const style = Object.assign(detectStyle(document), !mayInsertAt && reuseText(document, carryComments));
  const planner = new Planner({ carryComments, mayInsertAt, document, text, eol, style, edits: [] });
  planner.editRoot(after);
  return { edits: planner.draft.edits, expanded: planner.expanded };
}

/** Walks the old and the new value side by side, in the order of the text. */
class Planner {
  readonly expanded: Path[] = [];
  private readonly anchors: AnchorWatch;
  private readonly path: (string | number)[] = [];

  constructor(readonly draft: Draft) {
    this.anchors = new AnchorWatch(draft.document);
  }

  editRoot(after: Value): void {
    const { document, text, eol, style, edits } = this.draft;
    if (this.editInPlace(0, document.value, after)) return;
    const [start, end] = [outerStart(document, 0), document.layout.end(0)];
    const block = formatYaml(after, style).replaceAll("\n", eol);
    if (style.json) replaceInFlow(this.draft, 0, start, after);
    else if (start === end) edits.push({ start: text.length, end: text.length, text: block });
    else {
      const opening = start === 0 || text[start - 1] === "\n" ? "" : eol;
      edits.push({ start, end, text: opening + block.trimEnd() });
    }
  }

  /** Returns false, with nothing done, where the node has to be replaced as a whole. */
  private editInPlace(node: NodeId, before: Value | undefined, after: Value): boolean {
    const { layout } = this.draft.document;
    const kind = layout.kind(node);
    if (kind === "alias") {
      const stays = this.anchors.yields(node, before, after);
      if (!stays) this.expanded.push([...this.path]);
      return stays;
    }
    if (!equal(before, after)) this.anchors.edited(node, after);
    else if (!this.anchors.disturbs(node)) return true;

    if (typeof before === "string" && typeof after === "string") {
      return kind === "literal" && editLiteral(this.draft, node, before, after);
    }
    const inFlow = kind === "flow-mapping" || kind === "flow-list";
    const isLonePair = kind === "flow-mapping" && layout.start(node) === outerStart(this.draft.document, node + 1);
    if (isLonePair || typeof after !== "object" || after === null || Object.keys(after).length === 0) return false;

    const editCount = this.draft.edits.length;
    let steps: Step[];
    if (isMapping(before) && isMapping(after)) steps = this.mappingSteps(node, before, after, inFlow);
    else if (isList(before) && isList(after)) steps = this.listSteps(node, before, after, inFlow);
    else return false;

    if (inFlow && !steps.some((step) => step.type === "keep")) {
      this.draft.edits.length = editCount;
      return false;
    }
    if (steps.every((step) => step.type === "keep")) return true;
    if (inFlow) spliceFlow(this.draft, steps);
    else spliceBlock(this.draft, node, steps);
    return true;
  }

  private listSteps(node: NodeId, before: List, after: List, inFlow: boolean): Step[] {
    const slots = slotsOf(this.draft.document, node);
    const origins = alignLists(before, after);
    const steps: Step[] = [];
    let next = 0;
    const removeUpTo = (end: number): void => {
      for (const slot of slots.slice(next, end)) steps.push(this.remove(slot));
    };
    after.forEach((value, index) => {
      const origin = origins[index];
      const slot = origin === undefined ? undefined : slots[origin];
      if (origin === undefined || !slot) {
        steps.push({ type: "add", value });
        return;
      }
      removeUpTo(origin);
      next = origin + 1;
      steps.push(...this.editSlot(slot, index, before[origin], value, inFlow));
    });
    removeUpTo(slots.length);
    if (inFlow || this.draft.mayInsertAt || !origins.includes(undefined)) return steps;
    return withMovedText(this.draft, steps, new Map(slots.map((slot, at) => [slot, before[at]])), planEdits);
  }

  private mappingSteps(node: NodeId, before: Mapping, after: Mapping, inFlow: boolean): Step[] {
    const { merges, oddities } = this.draft.document;
    const slots = slotsOf(this.draft.document, node);
    const broughtBy = (slot: Slot): Mapping | undefined => (merges.size > 0 ? merges.get(slot.key ?? -1) : undefined);

    // Of several lines that give a key its value, the last one counts.
    const deciding = new Map<string, Slot>();
    const hasRivals = merges.size > 0 || oddities.length > 0;
    for (const slot of hasRivals ? slots : []) {
      if (slot.name !== undefined) deciding.set(slot.name, slot);
      else for (const name of Object.keys(broughtBy(slot) ?? {})) deciding.set(name, slot);
    }
    const isUnchanged = (name: string): boolean => equal(child(before, name), child(after, name));
    const { leading, trailing } = newKeys(before, after);
    const add = (name: string): Step => ({ type: "add", name, value: child(after, name) ?? null });

    const steps: Step[] = [];
    for (const slot of slots) {
      const { name } = slot;
      const brought = broughtBy(slot);
      if (brought) {
        const names = Object.keys(brought);
        const stays = !this.anchors.disturbs(slot.node) && names.every((key) => child(after, key) !== undefined);
        if (!stays) this.expanded.push([...this.path]);
        const written = names.filter((key) => deciding.get(key) === slot && child(after, key) !== undefined);
        steps.push(stays ? { type: "keep", slot } : this.remove(slot));
        steps.push(...written.filter((key) => !stays || !isUnchanged(key)).map(add));
        trailing.push(...written.flatMap((key) => leading.get(key) ?? []));
      } else if (name === undefined) {
        steps.push({ type: "keep", slot });
      } else if (hasRivals && deciding.get(name) !== slot) {
        // The earlier line goes only if the key itself is set or removed, and not for an edit further down.
        const isSet = !isUnchanged(name) && !(isMapping(child(after, name)) || isList(child(after, name)));
        steps.push(isSet || this.anchors.disturbs(slot.node) ? this.remove(slot) : { type: "keep", slot });
      } else {
        const value = child(after, name);
        for (const key of leading.get(name) ?? []) steps.push(add(key));
        if (value === undefined) steps.push(this.remove(slot));
        else if (value === child(before, name) && this.anchors.areIntact) steps.push({ type: "keep", slot });
        else steps.push(...this.editSlot(slot, name, child(before, name), value, inFlow));
      }
    }
    return steps.concat(trailing.map(add));
  }

  private editSlot(
    slot: Slot,
    step: string | number,
    before: Value | undefined,
    after: Value,
    inFlow: boolean,
  ): Step[] {
    const isEntry = typeof step === "string";
    const isEditable = !isEntry || slot.indicatorEnd !== undefined;
    if (!isEditable || (slot.key !== undefined && this.anchors.disturbs(slot.key))) {
      const stays =
        equal(before, after) && !this.anchors.disturbs(slot.key ?? slot.node) && !this.anchors.disturbs(slot.node);
      return stays ? [{ type: "keep", slot }] : [this.remove(slot), { type: "add", name: String(step), value: after }];
    }
    this.path.push(step);
    if (!this.editInPlace(slot.node, before, after)) {
      this.anchors.dropped(slot.node);
      if (inFlow || slot.indicatorEnd === undefined) replaceInFlow(this.draft, slot.node, slot.start, after);
      else replaceInBlock(this.draft, slot, slot.indicatorEnd, after);
    }
    this.path.pop();
    return [{ type: "keep", slot }];
  }

  private remove(slot: Slot): Step {
    this.anchors.dropped(slot.key ?? slot.node, slot.node);
    return { type: "remove", slot };
  }
}

/** The new keys, by the old key that follows them in `after`, and those that no old key follows. */
function newKeys(before: Mapping, after: Mapping): { leading: Map<string, string[]>; trailing: string[] } {
  const leading = new Map<string, string[]>();
  const numeric: string[] = [];
  let pending: string[] = [];
  for (const name of Object.keys(after)) {
    if (child(before, name) === undefined) {
      // JavaScript lists keys such as "8080" first, wherever they were put.
      (/^\d+$/.test(name) ? numeric : pending).push(name);
    } else if (pending.length > 0) {
      leading.set(name, pending);
      pending = [];
    }
  }
  return { leading, trailing: [...pending, ...numeric] };
}
