import type { RuleEdit } from "#core/findings/index.ts";
import type { Layer, Rule } from "#core/rules/index.ts";
import type { Path, Value } from "#core/value/index.ts";
import { uniqueName } from "../../common/unique-name.ts";

/** The path of a layer, or with `rule` of a rule, whichever shape the file has. */
export interface Position {
  readonly layer: number;
  readonly rule?: number;
}

export function rename(part: Layer | Rule, name: string): RuleEdit[] {
  const path = [...part.address.path, "name"];
  if (name.trim() !== "") return [{ op: "set", path, value: name.trim() }];
  return part.title === undefined ? [] : [{ op: "reset", path, value: "" }];
}

/** Switched on is the default, so it is written only to hold a comment. */
export function setEnabled(part: Layer | Rule, enabled: boolean): RuleEdit[] {
  const path = [...part.address.path, "enabled"];
  return [{ op: enabled ? "reset" : "set", path, value: enabled }];
}

export function duplicate(part: Layer | Rule, siblings: readonly (Layer | Rule)[]): RuleEdit[] {
  const from = part.address.path;
  const path = [...from.slice(0, -1), Number(from.at(-1)) + 1];
  const copy: RuleEdit = { op: "copy", from, path };
  if (part.title === undefined) return [copy];
  return [copy, { op: "set", path: [...path, "name"], value: uniqueName(`${part.title} copy`, siblings) }];
}

export function removePart(part: Layer | Rule): RuleEdit[] {
  return [{ op: "remove", path: part.address.path }];
}

export function insertRule(layer: Layer, value: Value): RuleEdit[] {
  return [{ op: "insert", path: rulePath(layer, layer.rules.length), value }];
}

/** `index` counts after the rule was taken out. */
export function moveRule(rule: Rule, layer: Layer, index: number): RuleEdit[] {
  return [{ op: "move", from: rule.address.path, path: rulePath(layer, index) }];
}

export function moveLayer(layer: Layer, index: number): RuleEdit[] {
  return [{ op: "move", from: layer.address.path, path: ["layers", index] }];
}

/** One step up or down. A rule crosses into the next layer at either end. Undefined where it can go no further. */
export function stepFrom(layers: readonly Layer[], from: Position, step: -1 | 1): Position | undefined {
  const next = layers[from.layer + step];
  if (from.rule === undefined) return next && { layer: from.layer + step };
  if (layers[from.layer]?.rules[from.rule + step]) return { layer: from.layer, rule: from.rule + step };
  return next && { layer: from.layer + step, rule: step === 1 ? 0 : next.rules.length };
}

function rulePath(layer: Layer, index: number): Path {
  return [...layer.address.path, "rules", index];
}
