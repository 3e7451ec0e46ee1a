import type { RawFinding } from "../../findings/finding.ts";
import { code, ruleName } from "../../findings/words.ts";
import type { Place } from "../../kinds/place.ts";
import { describeObject } from "../../manifest/describe.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { putKey, removeAt, setAt } from "../../value/update.ts";
import { child, isMapping, type Mapping, mappingAt, type Value, valueAt } from "../../value/value.ts";
import { containersAt, type ObjectVariables, type SkippedEntry } from "../computed.ts";
import { textAsTyped } from "../filter.ts";
import type { MetadataField, Rule } from "../model.ts";
import { type KeyEdit, type OperationTarget, runOperation } from "../operations.ts";
import type { Change } from "../outcome.ts";
import type { ObjectState } from "./state.ts";

export type ReportFinding = (finding: RawFinding) => void;

/** Runs a rule's label or annotation operations at one place of one object. */
export function editMetadata(
  state: ObjectState,
  rule: Rule,
  place: Place,
  field: MetadataField,
  variables: ObjectVariables,
  report: ReportFinding,
): void {
  const path = place[field];
  if (!path || rule[field].length === 0) return;
  const object = state.manifest;
  const blocked = [path.slice(0, -1), path].find((each) => !isMapping(valueAt(state.value, each) ?? {}));
  if (blocked) {
    const message = `${ruleName(rule, "Rule")} leaves ${describeObject(object)} alone: \`${formatPath(blocked)}\` is not a mapping.`;
    report({
      check: "not-edited",
      object,
      rule,
      path: blocked,
      message,
      remedy: "Make it a mapping of keys to text, or replace it with a patch.",
    });
    return;
  }

  const edit = new MapEdit(state, path, variables, () => containersAt(state, place, rule));
  for (const operation of rule[field]) {
    for (const effect of runOperation(operation, edit)) {
      if ("reason" in effect) report(notEdited(state, rule, path, effect));
      else edit.apply(effect);
    }
  }
  const changed = edit.commit(rule, { name: place.name, origin: place.origin });
  if (changed && place.sideEffect) {
    const remedy =
      "If this is meant, list the check under the rule's `accept`. Otherwise, leave the place out of the rule.";
    report({ check: "side-effect", object, rule, path, message: place.sideEffect, remedy });
  }
}

export function notEdited({ manifest }: ObjectState, rule: Rule, map: Path, skipped: SkippedEntry): RawFinding {
  const { key, reason, ...advice } = skipped;
  const message = `${ruleName(rule, "Rule")} does not set ${code(key)} on ${describeObject(manifest)}: ${reason}.`;
  return { check: "not-edited", object: manifest, rule, path: [...map, key], message, ...advice };
}

/** Edits to one map of labels or annotations. They work on a copy, unless an earlier rule has made one. */
export class MapEdit implements OperationTarget {
  map: Mapping;
  private copy: Record<string, Value> | undefined;
  private readonly edits: (KeyEdit & { before: Value | undefined })[] = [];

  constructor(
    private readonly state: ObjectState,
    private readonly path: Path,
    readonly variables: ObjectVariables,
    readonly containers: OperationTarget["containers"] = () => [],
  ) {
    this.map = mappingAt(state.value, path) ?? {};
    if (state.ownMaps.has(this.map)) this.copy = this.map;
  }

  textOf(key: string): string | undefined {
    return textAsTyped(this.state, [...this.path, key], child(this.map, key) ?? null);
  }

  apply({ key, value, keepsEarlier }: KeyEdit): void {
    this.copy ??= { ...this.map };
    this.map = this.copy;
    this.edits.push({ key, value, keepsEarlier, before: child(this.map, key) });
    if (value === undefined) delete this.copy[key];
    else putKey(this.copy, key, value);
  }

  /** Returns whether anything changed. */
  commit(rule: Rule, place: Change["place"]): boolean {
    const { state, path, map } = this;
    for (const { key, value, before, keepsEarlier } of this.edits) {
      state.writes.push({ path: [...path, key], before, after: value, rule, place, keepsEarlier });
    }
    if (this.edits.length === 0) return false;
    state.ownMaps.add(map);
    const isEmptied = this.edits.at(-1)?.value === undefined && Object.keys(map).length === 0;
    state.value = isEmptied
      ? withoutLeftovers(state, path)
      : setAt(withMetadata(state.value, path.slice(0, -1)), path, map);
    return true;
  }
}

/** A map that rules both made and emptied goes again, and so does the mapping that they made to hold it. */
function withoutLeftovers({ value, manifest }: ObjectState, path: Path): Mapping {
  let result = setAt(value, path, {});
  for (const each of [path, path.slice(0, -1)]) {
    const original = valueAt(manifest.value, each);
    if (original != null || Object.keys(mappingAt(result, each) ?? {}).length > 0) break;
    result = original === null ? setAt(result, each, null) : removeAt(result, each);
  }
  return result;
}

/** A new `metadata` goes where people expect it: before `spec`, and not after its last line. */
function withMetadata(root: Mapping, base: Path): Mapping {
  if (base.at(-1) !== "metadata" || valueAt(root, base) !== undefined) return root;
  const parent = base.slice(0, -1);
  const entries = Object.entries(mappingAt(root, parent) ?? {});
  const position = entries.findIndex(([key]) => key !== "apiVersion" && key !== "kind");
  return position === -1
    ? root
    : setAt(root, parent, Object.fromEntries(entries.toSpliced(position, 0, ["metadata", {}])));
}
