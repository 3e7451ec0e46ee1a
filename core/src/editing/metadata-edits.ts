/** The rules for edits of labels and annotations. */
import { code } from "../findings/words.ts";
import { orRefusal, Refusal } from "../limits.ts";
import { describeObject } from "../manifest/describe.ts";
import { compileGlob, isGlob } from "../match/glob.ts";
import { textAsTyped } from "../rules/filter.ts";
import { renameSteps } from "../rules/recipes.ts";
import { groupBy } from "../value/maps.ts";
import type { Path } from "../value/path.ts";
import { type Mapping, mappingAt, type Value } from "../value/value.ts";
import { EDITED, type EditedRules, listed } from "./edited-rules.ts";
import type { ChosenBy, Column, EditedPlace, MetadataEdit, ObjectId } from "./model.ts";
import { filtersFor, generatedName, joinFilters, selectedBy, type Target, toRule } from "./targets.ts";

interface Cell {
  readonly target: Target;
  readonly place: EditedPlace;
}

/** One value for one key. */
interface Entry extends Column {
  readonly value: string | null;
}

export function editMetadata(rules: EditedRules, edit: MetadataEdit, find: (id: ObjectId) => Target): void {
  if (edit.type === "cells") {
    for (const same of groupBy(edit.cells, ({ field, key, value }) => JSON.stringify([field, key, value])).values()) {
      const cells = same.map(({ object, place }) => ({ target: find(object), place }));
      setByNames(rules, cells, same[0]);
    }
    return;
  }
  const { key, field, places } = edit;
  const cellsOf = (targets: readonly Target[]): Cell[] =>
    targets
      .flatMap((target) => places.map((place) => ({ target, place })))
      .filter((cell) => mapsOf(cell, edit).length > 0);
  switch (edit.type) {
    case "rows": {
      const cells = cellsOf(edit.objects.map(find));
      const rest = edit.by ? setByFilter(rules, cellsOf(rules.targets), cells, edit, ...filterOf(edit.by)) : cells;
      setByNames(rules, rest, edit);
      break;
    }
    case "replaceValue": {
      const all = cellsOf(rules.targets);
      const cells = all.filter((cell) =>
        mapsOf(cell, edit).every((map) => textAsTyped(cell.target, [...map, key]) === edit.from),
      );
      const entry = { ...edit, value: edit.to };
      // Only a plain word is safe in a selector, and short enough for a name.
      const isPlain = /^[\w.-]{1,63}$/.test(edit.from);
      const match = { [field]: `${key}=${edit.from}` };
      setByNames(rules, isPlain ? setByFilter(rules, all, cells, entry, match, `=${edit.from}`) : cells, entry);
      break;
    }
    case "removeKey":
      requireLiteral(cellsOf(rules.targets), { ...edit, value: null });
      rules.add(keyRule(edit, "", null));
      break;
    case "fill":
      rules.add(keyRule(edit, " filled in", { default: edit.value }));
      break;
    case "renameKey":
      if (edit.inSteps) addSteps(rules, key, edit.to);
      else rules.add({ ...keyRule(edit, " renamed", null), [field]: { [edit.to]: { renameFrom: key } } });
  }
}

function mapsOf({ target, place }: Cell, { field }: Column): Path[] {
  const places = target.run.catalog.placesOf(target).filter(({ name }) => name === place);
  return places.map((each) => each[field]).filter((map) => map !== undefined);
}

function placesKey(places: readonly EditedPlace[]): Mapping {
  return places.includes("pods") ? { places: places.toSorted() } : {};
}

function keyRule(
  { field, key, places }: Column & { places: readonly EditedPlace[] },
  suffix: string,
  entry: Value,
  match: Mapping | Value = {},
): Mapping {
  const name = `${EDITED}${places.includes("object") ? "" : "pod "}${field.slice(0, -1)} ${key}${suffix}`;
  return {
    name,
    ...(Object.keys(match ?? {}).length > 0 && { match }),
    ...placesKey(places),
    [field]: { [key]: entry },
  };
}

/** The rule of one object or of its pods, before it has anything to do. */
export function objectRule(rules: EditedRules, { target, place }: Cell): Mapping {
  const object = { ...target.manifest, name: generatedName(target) ?? target.manifest.name };
  const name = `${EDITED}${place === "pods" ? "pods of " : ""}${describeObject(object)}`;
  return { name, ...filtersFor(target, rules.targets), ...placesKey([place]) };
}

function filterOf({ kind, namespace, release }: ChosenBy): [match: Mapping, suffix: string] {
  const match = {
    ...(kind && { kinds: kind }),
    ...(namespace && { namespaces: namespace }),
    ...(release && { releases: release }),
  };
  const words = [kind && ` of every ${kind}`, namespace && ` in ${namespace}`, release && ` in the release ${release}`];
  return [match, words.filter(Boolean).join("")];
}

/** Uses a filter unless it reaches a cell that was not chosen. Returns the chosen cells that are still to do. */
function setByFilter(
  rules: EditedRules,
  all: readonly Cell[],
  cells: readonly Cell[],
  entry: Entry & { places: readonly EditedPlace[] },
  match: Mapping,
  suffix: string,
): readonly Cell[] {
  const written = keyRule(entry, suffix, entry.value, match);
  const rule = orRefusal(() => toRule(written));
  if (rule instanceof Refusal) return cells;
  const selects = selectedBy(rule);
  const [reached, rest] = [all.filter(({ target }) => selects(target)), cells.filter(({ target }) => !selects(target))];
  if (reached.length === 0 || reached.length + rest.length !== cells.length) return cells;
  requireLiteral(reached, entry);
  rules.add(written);
  return rest;
}

function setByNames(rules: EditedRules, cells: readonly Cell[], entry: Entry): void {
  const { field, key, value } = entry;
  const missing = cells.find((cell) => mapsOf(cell, entry).length === 0);
  if (missing) throw new Refusal(`${describeObject(missing.target.manifest)} has no place for ${field} of pods.`);
  requireLiteral(cells, entry);
  const rows = [...groupBy(cells, ({ target }) => target)].map(([target, own]) => ({
    own,
    places: [...new Set(own.map(({ place }) => place))].sort(),
    ...filtersFor(target, rules.targets),
  }));
  // What one object's rule excludes may be another of these.
  for (const group of groupBy(rows, (row) => (row.exclude ? row : row.places.join())).values()) {
    const [{ own, places }] = group;
    const match = joinFilters(group.map((row) => row.match));
    if (group.length > 1) rules.add(keyRule({ field, key, places }, " of chosen objects", value, match));
    else for (const cell of own) rules.add({ ...objectRule(rules, cell), [field]: { [key]: value } });
  }
}

/** A key that is removed is read as a glob. */
function requireLiteral(cells: readonly Cell[], entry: Entry): void {
  if (entry.value !== null || !isGlob(entry.key)) return;
  const keys = cells.flatMap((cell) =>
    mapsOf(cell, entry).flatMap((map) => Object.keys(mappingAt(cell.target.value, map) ?? {})),
  );
  const other = keys.filter(compileGlob(entry.key)).find((key) => key !== entry.key);
  if (other === undefined) return;
  throw new Refusal(
    `A rule reads ${code(entry.key)} as a glob, which would remove ${code(other)} too. Use “Edit” on the object.`,
  );
}

/** The user switches each further step on, so these rules are theirs from the start. */
function addSteps(rules: EditedRules, from: string, to: string): void {
  const steps = renameSteps({ [from]: to }).map(([title, , rule], step) => ({
    name: `${from} to ${to}. ${title}`,
    ...(step > 0 && { enabled: false }),
    ...rule,
  }));
  if (!rules.list.some(({ rule }) => rule.name === steps[0]?.name))
    rules.list = [...rules.list, ...steps.map((step) => listed(step))];
}
