import type { Layer, Rule } from "#core/rules/index.ts";
import { type Mapping, textAt } from "#core/value/index.ts";
import { uniqueName } from "../common/unique-name.ts";
import { partLabel } from "../common/wording.ts";
import { offerUndo } from "../state/rule-history.ts";
import { duplicate, insertRule, moveLayer, moveRule, type Position, removePart } from "./edits/structure.ts";
import { type FocusTarget, moveFocus } from "./focus.ts";
import { currentRuleSet, edit } from "./rule-text.ts";

/** Rules that start with one empty row. */
export const BLANK_RULES = [
  { title: "Label", part: "labels" },
  { title: "Annotation", part: "annotations" },
  { title: "Patch", part: "patch" },
  { title: "Requirement", part: "require" },
] as const;

/** Adds to the layer at `layer`, or else to the last one that is switched on. */
export function addRule(rule: Mapping, part: FocusTarget["part"], layer?: number): void {
  const { layers } = currentRuleSet();
  const into = layer ?? layers.findLastIndex((candidate) => candidate.enabled);
  const target = layers[into];
  const value = { ...rule, name: uniqueName(textAt(rule, ["name"]) ?? "Rule", target?.rules ?? []) };
  if (!edit(() => (target && layer !== undefined ? insertRule(target, value) : [{ op: "addRule", value }]))) return;
  const now = currentRuleSet().layers;
  const index = target ? into : now.length - 1;
  moveFocus({ layer: index, rule: (now[index]?.rules.length ?? 1) - 1, part });
}

export function addLayer(): void {
  const value = { name: uniqueName("New layer", currentRuleSet().layers), rules: [] };
  if (edit(() => [{ op: "addLayer", value }])) moveFocus({ layer: currentRuleSet().layers.length - 1, part: "name" });
}

export function duplicateAt(at: Position): void {
  const { part, siblings } = partAt(at);
  const copy = at.rule === undefined ? { layer: at.layer + 1 } : { ...at, rule: at.rule + 1 };
  if (part && edit(() => duplicate(part, siblings))) moveFocus({ ...copy, part: "name" });
}

export function removeAt(at: Position): void {
  const { part, siblings } = partAt(at);
  if (!part || !edit(() => removePart(part))) return;
  const next = Math.min(at.rule ?? at.layer, siblings.length - 2);
  const neighbour = at.rule === undefined ? { layer: next } : { ...at, rule: next };
  moveFocus(next < 0 ? { part: "grip" } : { ...neighbour, part: "grip" });
  offerUndo(`Deleted “${partLabel(at.rule === undefined ? "Layer" : "Rule", part.name)}”.`);
}

/** Moves a rule to a rule's position, or a layer to a layer's. */
export function move(from: Position, to: Position): void {
  const { layers } = currentRuleSet();
  const source = layers[from.layer];
  const destination = layers[to.layer];
  if (!source || !destination || (from.layer === to.layer && from.rule === to.rule)) return;
  const rule = source.rules[from.rule ?? -1];
  const edits = rule ? moveRule(rule, destination, to.rule ?? 0) : moveLayer(source, to.layer);
  if (edit(() => edits)) moveFocus({ ...to, part: "grip" });
}

function partAt({ layer, rule }: Position): { part?: Layer | Rule; siblings: readonly (Layer | Rule)[] } {
  const { layers } = currentRuleSet();
  const siblings = rule === undefined ? layers : (layers[layer]?.rules ?? []);
  return { part: siblings[rule ?? layer], siblings };
}
