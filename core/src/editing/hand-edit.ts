import type { CheckName } from "../findings/catalog.ts";
import type { Finding } from "../findings/finding.ts";
import { Refusal } from "../limits.ts";
import { editRules } from "../rules/edit/edit.ts";
import { parseRules } from "../rules/parse.ts";
import { createRunCache, namedRules, type Run, run } from "../run/run.ts";
import { groupBy } from "../value/maps.ts";
import { memoize } from "../value/memoize.ts";
import type { Path } from "../value/path.ts";
import { equal, type Mapping } from "../value/value.ts";
import { EditedRules } from "./edited-rules.ts";
import { editMetadata } from "./metadata-edits.ts";
import type { HandEdit, ObjectId } from "./model.ts";
import { editObject, editTemplateCell, replaceInSomeTemplates } from "./object-edit.ts";
import { type Target, targetsOf } from "./targets.ts";

export interface EditedText {
  readonly text: string;
  /** The aliases that had to become copies. */
  readonly expanded: readonly Path[];
  /** After an edit of an object's YAML, the rules of that object. */
  readonly own: readonly Mapping[];
}

const SELECTOR_CHECKS: readonly CheckName[] = ["selector-mismatch", "selector-lost", "selector-gained", "immutable"];

/** The rule file after an edit by hand. `runs` has one run for each release. Throws a `Refusal` if no rule makes the edit. */
export function editByHand(runs: readonly Run[], text: string, edit: HandEdit): EditedText {
  const current = runs.map((each) => withRules(each, text));
  const ruleSet = current[0]?.ruleSet ?? parseRules([]);
  if (ruleSet.problems.length > 0) throw new Refusal("The rules have an error. Mend it first.");
  const rules = new EditedRules(text, ruleSet, targetsOf(current));
  const byRelease = groupBy(rules.targets, (each) => each.run.context.releaseId);
  const find = ({ index, release }: ObjectId): Target => {
    const target = (byRelease.get(release) ?? byRelease.get(undefined))?.[index];
    if (!target) throw new Refusal("The object is no longer among the manifests.");
    return target;
  };
  const own = edit.type === "object" ? editObject(rules, find(edit.object), edit) : [];
  if (edit.type === "cells") {
    const cells = edit.cells.filter((cell) => !editTemplateCell(rules, find(cell.object), cell));
    editMetadata(rules, { ...edit, cells }, find);
  } else if (edit.type !== "object") {
    if (edit.type === "replaceValue") replaceInSomeTemplates(rules, edit);
    editMetadata(rules, edit, find);
  }

  const expanded: Path[] = [];
  const edits = rules.edits();
  const edited = edits.length > 0 ? editRules(text, edits, expanded) : text;
  const [problem] = parseRules(namedRules([edited])).problems;
  if (problem) throw new Refusal(`The rules cannot hold this edit. ${problem.message}`);
  return { text: edited, expanded, own };
}

/** What the checks would say about selectors after an edit, and do not say now. */
export function selectorWarnings(runs: readonly Run[], text: string, edit: HandEdit): string[] {
  const edited = editByHand(runs, text, edit).text;
  const found = runs.flatMap((each) => addedFindings(withRules(each, text), rerun(each, edited)));
  return found.filter(({ check }) => SELECTOR_CHECKS.includes(check)).map(({ message }) => message);
}

export function addedFindings(before: Run, after: Run): Finding[] {
  if (after.outcomes.every(({ value }, index) => equal(value, before.outcomes[index]?.value))) return [];
  const known = new Set(before.findings().map(({ message }) => message));
  return after.findings().filter(({ message }) => !known.has(message));
}

/** The run of all layers of these rules. */
export const withRules = memoize((given: Run, text: string): Run => {
  const { rules, throughLayer } = given.request;
  return throughLayer === undefined && rules.length === 1 && rules[0] === text ? given : rerun(given, text);
});

const cacheOf = memoize((_: Run["input"]) => createRunCache());

export function rerun({ request, input }: Run, text: string): Run {
  const cache = cacheOf(input);
  cache.input.last = { files: request.files, input };
  return run({ ...request, rules: [text], throughLayer: undefined, onlyCaused: true }, cache);
}
