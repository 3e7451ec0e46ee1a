import type { Observation } from "../../findings/finding.ts";
import type { Place } from "../../kinds/place.ts";
import { describeObject } from "../../manifest/describe.ts";
import { scalarTextAt } from "../../manifest/position.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { putKey, removeAt, setAt } from "../../value/update.ts";
import { child, isMapping, type Mapping, mappingAt, type Value, valueAt } from "../../value/value.ts";
import type { MetadataField, Rule } from "../model.ts";
import { effectOf, type KeyEdit } from "../operations.ts";
import type { Change } from "../outcome.ts";
import type { ObjectState } from "./state.ts";

export type Report = (observation: Observation) => void;

/** Runs a rule's label or annotation operations at one place of one object. */
export function editMetadata(state: ObjectState, rule: Rule, place: Place, field: MetadataField, report: Report): void {
  const path = place[field];
  if (!path || rule[field].length === 0) return;
  const object = state.manifest;
  const blocked = [path.slice(0, -1), path].find((each) => !isMapping(valueAt(state.value, each) ?? {}));
  if (blocked) {
    const message = `“${rule.name}” leaves ${describeObject(object)} alone: \`${formatPath(blocked)}\` is not a mapping.`;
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

  const edit = new MapEdit(state, path);
  for (const operation of rule[field]) {
    const effect = effectOf(operation, edit.map, edit.textOf);
    if (effect !== "conflict") edit.apply(effect);
    else if ("from" in operation) {
      report({
        check: "not-edited",
        object,
        rule,
        path: [...path, operation.key],
        message: `\`${operation.key}\` already holds another value than \`${operation.from}\`, so both stay as they are.`,
        remedy: `Remove \`${operation.key}\` first, or exclude this object.`,
      });
    }
  }
  const changed = edit.commit(rule, { name: place.name, origin: place.origin });
  if (changed && place.sideEffect) {
    const remedy = "Accept this if it is meant, or leave the place out of the rule.";
    report({ check: "side-effect", object, rule, path, message: place.sideEffect, remedy });
  }
}

/** Edits to one map of labels or annotations. They work on a copy, so that a rule with many keys copies the map once. */
export class MapEdit {
  map: Mapping;
  private copy: Record<string, Value> | undefined;
  private readonly edits: (KeyEdit & { before: Value | undefined })[] = [];

  constructor(
    private readonly state: ObjectState,
    private readonly path: Path,
  ) {
    this.map = mappingAt(state.value, path) ?? {};
  }

  /** A value that lacks its quotes, such as `1.10`, counts as it was typed. */
  readonly textOf = (key: string): string | undefined => {
    const value = child(this.map, key);
    if (typeof value === "object" || value === undefined) return undefined;
    if (typeof value === "string") return value;
    const { manifest } = this.state;
    const path = [...this.path, key];
    return (valueAt(manifest.value, path) === value ? scalarTextAt(manifest, path) : undefined) ?? String(value);
  };

  apply(edits: readonly KeyEdit[]): void {
    for (const edit of edits) {
      this.copy ??= { ...this.map };
      this.map = this.copy;
      this.edits.push({
        key: edit.key,
        value: edit.value,
        keepsEarlier: edit.keepsEarlier,
        before: child(this.map, edit.key),
      });
      if (edit.value === undefined) delete this.copy[edit.key];
      else putKey(this.copy, edit.key, edit.value);
    }
  }

  /** Returns whether anything changed. */
  commit(rule: Rule, place: Change["place"]): boolean {
    const { state, path, map } = this;
    for (const { key, value, before, keepsEarlier } of this.edits) {
      state.writes.push({ path: [...path, key], before, after: value, rule, place, keepsEarlier });
    }
    if (this.edits.length === 0) return false;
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
function withMetadata(root: Mapping, holder: Path): Mapping {
  if (holder.at(-1) !== "metadata" || valueAt(root, holder) !== undefined) return root;
  const parent = holder.slice(0, -1);
  const entries = Object.entries(mappingAt(root, parent) ?? {});
  const position = entries.findIndex(([key]) => key !== "apiVersion" && key !== "kind");
  return position === -1
    ? root
    : setAt(root, parent, Object.fromEntries(entries.toSpliced(position, 0, ["metadata", {}])));
}
