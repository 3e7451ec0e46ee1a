import { alignLists } from "../../value/align.ts";
import type { Path } from "../../value/path.ts";
import { child, equal, isList, isMapping, type List, type Mapping, type Value } from "../../value/value.ts";
import { isMappingNode, outerStart, type YamlDocument } from "../document.ts";
import { formatYaml } from "../format.ts";
import type { NodeId } from "../layout.ts";
import { lineEnding, type TextEdit } from "../lines.ts";
import { AnchorTracker } from "./anchors.ts";
import { addExplicitValue, mergeAliasInBlock, replaceInBlock, spliceBlock } from "./block.ts";
import type { EditContext, EditOptions } from "./context.ts";
import { mergeAliasInFlow, replaceInFlow, spliceFlow } from "./flow.ts";
import { editLiteral } from "./literal.ts";
import { type Member, type MemberEdit, membersOf } from "./members.ts";
import { withMovedText } from "./move.ts";
import { reuseText } from "./reuse.ts";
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
  const planner = new Planner({ ...options, document, text, eol, style, edits: [] });
  planner.editRoot(after);
  return { edits: planner.context.edits, expanded: planner.expanded };
}

/** Walks the old and the new value side by side, in the order of the text. */
class Planner {
  readonly expanded: Path[] = [];
  private readonly anchors: AnchorTracker;
  private readonly path: (string | number)[] = [];

  constructor(readonly context: EditContext) {
    this.anchors = new AnchorTracker(context.document);
  }

  editRoot(after: Value): void {
    const { document, text, eol, style, edits } = this.context;
    if (this.editInPlace(0, document.value, after)) return;
    const [start, end] = [outerStart(document, 0), document.layout.end(0)];
    const block = formatYaml(after, style).replaceAll("\n", eol);
    if (style.json) replaceInFlow(this.context, 0, start, after);
    else if (start === end) edits.push({ start: text.length, end: text.length, text: block });
    else {
      const opening = start === 0 || text[start - 1] === "\n" ? "" : eol;
      edits.push({ start, end, text: opening + block.trimEnd() });
    }
  }

  /** Returns false, with nothing done, where the node has to be replaced as a whole. */
  private editInPlace(node: NodeId, before: Value | undefined, after: Value): boolean {
    const { layout } = this.context.document;
    const kind = layout.kind(node);
    if (kind === "alias") {
      const stays = equal(this.anchors.resolve(node, before), after);
      if (!stays) this.expanded.push([...this.path]);
      return stays;
    }
    if (!equal(before, after)) this.anchors.edited(node, after);
    else if (!this.anchors.hasStaleAlias(node)) return true;

    if (typeof before === "string" && typeof after === "string") {
      return kind === "literal" && editLiteral(this.context, node, before, after);
    }
    const inFlow = kind === "flow-mapping" || kind === "flow-list";
    const isLonePair = kind === "flow-mapping" && layout.start(node) === outerStart(this.context.document, node + 1);
    if (isLonePair || typeof after !== "object" || after === null || Object.keys(after).length === 0) return false;

    const editCount = this.context.edits.length;
    let steps: MemberEdit[];
    if (isMapping(before) && isMapping(after)) steps = this.mappingSteps(node, before, after, inFlow);
    else if (isList(before) && isList(after)) steps = this.listSteps(node, before, after, inFlow);
    else return false;

    if (inFlow && !steps.some((step) => step.type === "keep")) {
      this.context.edits.length = editCount;
      return false;
    }
    if (steps.every((step) => step.type === "keep")) return true;
    if (inFlow) spliceFlow(this.context, steps);
    else spliceBlock(this.context, node, steps);
    return true;
  }

  private listSteps(node: NodeId, before: List, after: List, inFlow: boolean): MemberEdit[] {
    const members = membersOf(this.context.document, node);
    const origins = alignLists(before, after);
    const steps: MemberEdit[] = [];
    let next = 0;
    const removeUpTo = (end: number): void => {
      for (const member of members.slice(next, end)) steps.push(this.remove(member));
    };
    after.forEach((value, index) => {
      const origin = origins[index];
      const member = origin === undefined ? undefined : members[origin];
      if (origin === undefined || !member) {
        steps.push({ type: "add", value });
        return;
      }
      removeUpTo(origin);
      next = origin + 1;
      steps.push(...this.editMember(member, index, before[origin], value, inFlow));
    });
    removeUpTo(members.length);
    if (inFlow || this.context.mayInsertAt || !origins.includes(undefined)) return steps;
    return withMovedText(this.context, steps, new Map(members.map((member, at) => [member, before[at]])), planEdits);
  }

  private mappingSteps(node: NodeId, written: Mapping, after: Mapping, inFlow: boolean): MemberEdit[] {
    const { merges, warnings } = this.context.document;
    const members = membersOf(this.context.document, node);
    const renewed = this.context.mergeAliases ? this.renewedMerge(members, written) : undefined;
    const before = renewed?.mapping ?? written;
    const broughtBy = (member: Member): Mapping | undefined =>
      member === renewed?.member ? renewed.brought : merges.size > 0 ? merges.get(member.key ?? -1) : undefined;

    // Of several lines that give a key its value, the last one counts.
    const deciding = new Map<string, Member>();
    const mayRepeatKeys = merges.size > 0 || warnings.length > 0;
    for (const member of mayRepeatKeys ? members : []) {
      if (member.name !== undefined) deciding.set(member.name, member);
      for (const name of Object.keys(broughtBy(member) ?? {})) {
        if (!this.context.ownKeysWin || !deciding.has(name)) deciding.set(name, member);
      }
    }
    const isUnchanged = (name: string): boolean => equal(child(before, name), child(after, name));
    const { leading, trailing } = newKeys(before, after);
    const add = (name: string): MemberEdit => ({ type: "add", name, value: child(after, name) ?? null });

    const steps: MemberEdit[] = [];
    for (const member of members) {
      const { name } = member;
      const brought = broughtBy(member);
      if (brought) {
        const names = Object.keys(brought);
        const isKnown = member === renewed?.member || !this.anchors.hasStaleAlias(member.node);
        const stays = isKnown && names.every((key) => child(after, key) !== undefined);
        const decided = names.filter((key) => deciding.get(key) === member && child(after, key) !== undefined);
        const own = decided.filter((key) => !stays || !isUnchanged(key));
        if (stays) this.noteCopies(brought, after, own);
        else this.expanded.push([...this.path]);
        steps.push(stays ? { type: "keep", member } : this.remove(member), ...own.map(add));
        trailing.push(...decided.flatMap((key) => leading.get(key) ?? []));
      } else if (name === undefined) {
        steps.push({ type: "keep", member });
      } else if (mayRepeatKeys && deciding.get(name) !== member) {
        // The earlier line goes only if the key itself is set or removed, and not for an edit further down.
        const isSet = !isUnchanged(name) && !(isMapping(child(after, name)) || isList(child(after, name)));
        steps.push(isSet || this.anchors.hasStaleAlias(member.node) ? this.remove(member) : { type: "keep", member });
      } else {
        const value = child(after, name);
        for (const key of leading.get(name) ?? []) steps.push(add(key));
        if (value === undefined) steps.push(this.remove(member));
        else if (value === child(before, name) && this.anchors.areIntact) steps.push({ type: "keep", member });
        else steps.push(...this.editMember(member, name, child(before, name), value, inFlow));
      }
    }
    return steps.concat(trailing.map(add));
  }

  /** A mapping's only `<<`, where its anchors were edited: what it brings in now, and what the mapping then reads as. */
  private renewedMerge(
    members: readonly Member[],
    before: Mapping,
  ): { member: Member; brought: Mapping; mapping: Mapping } | undefined {
    const { merges, layout, aliases, aliasValues } = this.context.document;
    const [member, another] = members.filter(({ key }) => merges.has(key ?? -1));
    if (!member || another || !this.anchors.hasStaleAlias(member.node)) return undefined;
    const sources = (aliases.has(member.node) ? [member.node] : layout.children(member.node)).map((alias) =>
      aliases.has(alias) ? this.anchors.resolve(alias, aliasValues.get(alias)) : undefined,
    );
    if (isMappingNode(this.context.document, member.node) || !sources.every(isMapping)) return undefined;
    const brought: Mapping = Object.fromEntries(sources.toReversed().flatMap((source) => Object.entries(source)));
    // Readers disagree on a key that stands before the `<<` which brings it too.
    const isShared = (name: string): boolean =>
      [brought, merges.get(member.key ?? -1)].some((each) => child(each, name) !== undefined);
    if (members.some(({ name, start }) => start < member.start && name !== undefined && isShared(name)))
      return undefined;
    const own = members.flatMap(({ name }) => (name === undefined ? [] : [[name, child(before, name)]]));
    return { member, brought, mapping: { ...brought, ...Object.fromEntries(own) } };
  }

  /** `<<` does not merge deeply, so a collection that differs from the shared one is written out whole. */
  private noteCopies(shared: Mapping, after: Mapping, names: readonly string[]): void {
    const isFilled = (value: Value | undefined): boolean =>
      (isMapping(value) || isList(value)) && Object.keys(value).length > 0;
    for (const name of names) {
      if (isFilled(child(shared, name)) && isFilled(child(after, name))) this.expanded.push([...this.path, name]);
    }
  }

  /** Returns false, with nothing done, unless `<<` with this alias and some keys after it give the wanted value. */
  private mergeAlias(member: Member, before: Value | undefined, after: Value, inFlow: boolean): boolean {
    if (!this.context.mergeAliases || !this.context.document.aliases.has(member.node)) return false;
    const shared = this.anchors.resolve(member.node, before);
    if (!isMapping(shared) || !isMapping(after) || newKeys(shared, after).leading.size > 0) return false;
    const own = Object.entries(after).filter(([name, value]) => !equal(child(shared, name), value));
    if (own.length === 0 || Object.keys(shared).some((name) => child(after, name) === undefined)) return false;
    this.noteCopies(
      shared,
      after,
      own.map(([name]) => name),
    );
    (inFlow ? mergeAliasInFlow : mergeAliasInBlock)(this.context, member, own);
    return true;
  }

  private editMember(
    member: Member,
    step: string | number,
    before: Value | undefined,
    after: Value,
    inFlow: boolean,
  ): MemberEdit[] {
    const isEntry = typeof step === "string";
    const isEditable = !isEntry || member.indicatorEnd !== undefined;
    if (!isEditable && !inFlow && !equal(before, after) && this.anchors.areIntact) {
      addExplicitValue(this.context, member, after);
      return [{ type: "keep", member }];
    }
    if (!isEditable || (member.key !== undefined && this.anchors.hasStaleAlias(member.key))) {
      const stays =
        equal(before, after) &&
        !this.anchors.hasStaleAlias(member.key ?? member.node) &&
        !this.anchors.hasStaleAlias(member.node);
      return stays
        ? [{ type: "keep", member }]
        : [this.remove(member), { type: "add", name: String(step), value: after }];
    }
    this.path.push(step);
    if (!this.mergeAlias(member, before, after, inFlow) && !this.editInPlace(member.node, before, after)) {
      this.anchors.dropped(member.node);
      if (inFlow || member.indicatorEnd === undefined) replaceInFlow(this.context, member.node, member.start, after);
      else replaceInBlock(this.context, member, member.indicatorEnd, after);
    }
    this.path.pop();
    return [{ type: "keep", member }];
  }

  private remove(member: Member): MemberEdit {
    this.anchors.dropped(member.key ?? member.node, member.node);
    return { type: "remove", member };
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
