/** The rules for an edit of one object's YAML. */

import { placePath } from "../kinds/place.ts";
import { Refusal } from "../limits.ts";
import { isGlob } from "../match/glob.ts";
import { reviewObject } from "../review/hunks.ts";
import { textAsTyped } from "../rules/filter.ts";
import { METADATA_FIELDS } from "../rules/model.ts";
import type { Outcome } from "../rules/outcome.ts";
import { diffValues } from "../value/diff.ts";
import { toJson } from "../value/json.ts";
import { removeAt, setAt } from "../value/update.ts";
import { childrenOf, equal, isMapping, type Mapping, mappingAt, type Value, valueAt } from "../value/value.ts";
import { readIfValid } from "../yaml/read.ts";
import { NO_SECRETS, readDraft } from "./draft.ts";
import { CHOOSING_KEYS, type EditedRules, isEmpty, type ListedRule, listed, replaced } from "./edited-rules.ts";
import { objectRule } from "./metadata-edits.ts";
import type { CellEdit, EditedPlace, MetadataEdit, ObjectEdit } from "./model.ts";
import { patchesBetween } from "./patches-between.ts";
import type { Target } from "./targets.ts";

const PLACES: readonly EditedPlace[] = ["object", "pods"];
/** A rule with any other key has been added to by the user. */
const OWN_KEYS = [...CHOOSING_KEYS, "accept", "labels", "annotations", "patch", "jsonPatch"];

/** Returns the object's own rules. */
export function editObject(rules: EditedRules, target: Target, edit: ObjectEdit): Mapping[] {
  return changeObject(rules, target, readDraft(target.value, edit), edit);
}

/** `places: [pods]` means all of an object's pod templates, so the cell of one among several is patched. Returns whether this is one. */
export function editTemplateCell(
  rules: EditedRules,
  target: Target,
  { place, path, field, key, value }: Omit<CellEdit, "object">,
): boolean {
  const templates = target.run.catalog.placesOf(target).filter(({ name }) => name === place);
  const map = templates.find((each) => placePath(each) === path)?.[field];
  if (!map || templates.length === 1) return false;
  const [now = target.value] = rules.resultOf(rules.list, [target]);
  const wanted = value === null ? removeAt(now, [...map, key]) : setAt(now, [...map, key], value);
  changeObject(rules, target, wanted, { opened: "", text: toJson(value) });
  return true;
}

/** A value that only some of an object's pod templates have is replaced cell by cell. */
export function replaceInSomeTemplates(rules: EditedRules, edit: MetadataEdit & { type: "replaceValue" }): void {
  const { field, key, from, to: value, places } = edit;
  for (const target of places.includes("pods") ? rules.targets : []) {
    const templates = target.run.catalog.placesOf(target).filter((each) => each.name === "pods" && each[field]);
    const having = templates.filter((each) => textAsTyped(target, [...(each[field] ?? []), key]) === from);
    for (const each of having.length < templates.length ? having : [])
      editTemplateCell(rules, target, { place: "pods", path: placePath(each), field, key, value });
  }
}

/** Writes the object's own rules anew, so that they lead from what the other rules give to what is wanted. */
function changeObject(
  rules: EditedRules,
  target: Target,
  wanted: Mapping,
  edit: Pick<ObjectEdit, "opened" | "text">,
): Mapping[] {
  const heads = PLACES.map((place) => objectRule(rules, { target, place }));
  const isFor = (head: Mapping, { written }: ListedRule): boolean =>
    written !== undefined &&
    CHOOSING_KEYS.every((key) => equal(written[key], head[key])) &&
    Object.keys(written).every((key) => OWN_KEYS.includes(key));
  const ownIn = (list: readonly ListedRule[]): ListedRule[] =>
    list.filter((each) => heads.some((head) => isFor(head, each)));
  const own = ownIn(rules.list);
  if (equal(wanted, target.value)) return own.map(({ written = {} }) => written);

  const hidden = hiddenIn(target, own);
  const typed = new Set(scalarsIn(readIfValid(edit.text)?.value));
  const stored = toJson(own.map(({ written }) => written ?? null));
  const repeatsRevealed = (text: string): boolean => {
    const masked = target.run.mask(text);
    return text
      .split(/[\s=:@"',;]+/)
      .some((word) => !masked.includes(word) && edit.opened.includes(word) && !stored.includes(word));
  };
  const expected = rules.resultOf(rules.list, [target]).with(0, wanted);
  // Where a later rule passes their labels on to other objects, the earlier edits have to stay.
  for (const [old, places] of [
    [own, PLACES],
    [[], PLACES],
    [own, []],
  ] as const) {
    const others = rules.list.filter((each) => !old.some((rule) => rule === each));
    const [base = target.value] = rules.resultOf(others, [target]);
    const contents = contentsBetween({ ...target, value: base }, wanted, places, hidden);
    const written = heads.map((head, at): Mapping => {
      const accept = old.find((each) => isFor(head, each))?.written?.accept;
      return { ...head, ...contents[at], ...(accept && { accept }) };
    });
    const made = written.filter((each) => !isEmpty(each));
    const list = [...others, ...made.map((each) => listed(each))];
    if (!equal(rules.resultOf(list, [target]), expected)) continue;
    if (scalarsIn(contents).some((text) => (hidden.has(text) && !typed.has(text)) || repeatsRevealed(text)))
      throw new Refusal(`This edit moves a masked value, or changes the text around one. ${NO_SECRETS}`);

    let inPlace = rules.list;
    for (const [at, head] of heads.entries()) {
      const [first, ...further] = old.filter((each) => isFor(head, each));
      const rule = written[at] as Mapping;
      inPlace = inPlace.filter((each) => !further.includes(each));
      inPlace = first ? replaced(inPlace, first, rule) : [...inPlace, ...(isEmpty(rule) ? [] : [listed(rule)])];
    }
    rules.list = list;
    rules.adopt(inPlace);
    return made;
  }
  throw new Refusal("No rule can make this edit.");
}

/** What the object's rule and that of its pods say. Labels and annotations are written as such, and the rest is patched. */
function contentsBetween(
  base: Target,
  wanted: Mapping,
  places: readonly EditedPlace[],
  hidden: Set<string>,
): Mapping[] {
  const { catalog } = base.run;
  let patched = wanted;
  const [ofObject, ofPods = {}] = places.map((name) => {
    const [place, ...others] = catalog.placesOf(base).filter((each) => each.name === name);
    const fields = METADATA_FIELDS.flatMap((field) => {
      const path = others.length === 0 ? place?.[field] : undefined;
      if (!path) return [];
      const [old, now] = [valueAt(base.value, path), mappingAt(patched, path)];
      if (!now || !isMapping(old ?? {})) return [];
      const entries = diffValues(old ?? {}, now, (each) => each.path.length > 0).map(
        ({ path, after }) => [`${path[0]}`, after] as const,
      );
      const isPlain = entries.every(([key, value]) => (value === undefined ? !isGlob(key) : typeof value === "string"));
      if (entries.length === 0 || !isPlain) return [];
      patched = old === undefined ? removeAt(patched, path) : setAt(patched, path, old);
      const parent = path.slice(0, -1);
      if (valueAt(base.value, parent) === undefined && equal(valueAt(patched, parent), {}))
        patched = removeAt(patched, parent);
      return [[field, Object.fromEntries(entries.map(([key, value]) => [key, value ?? null]))]];
    });
    return Object.fromEntries(fields) as Mapping;
  });
  const object = { ...base, apiVersion: base.manifest.apiVersion };
  const isHidden = (value: Value): boolean => scalarsIn(value).some((text) => hidden.has(text));
  return [{ ...ofObject, ...patchesBetween(object, patched, catalog, isHidden) }, ofPods];
}

/** The object's values that a card masks, unless its rules have them already. */
function hiddenIn({ run, manifest, value }: Target, own: readonly ListedRule[]): Set<string> {
  const shown = readIfValid(reviewObject(run.outcomes[manifest.index] as Outcome, { mask: run.mask }).after)?.value;
  const open = new Set(scalarsIn([shown ?? null, ...own.map(({ written }) => written ?? null)]));
  return new Set(scalarsIn(value).filter((text) => !open.has(text)));
}

function scalarsIn(value: Value | undefined): string[] {
  return typeof value === "object" ? childrenOf(value).flatMap(([, inner]) => scalarsIn(inner)) : [String(value)];
}
