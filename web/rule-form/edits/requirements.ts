import type { RuleEdit } from "#core/findings/index.ts";
import { Refusal } from "#core/limits.ts";
import { commaItems, type MetadataField, type MetadataRequirement, type Rule } from "#core/rules/index.ts";
import { equal } from "#core/value/index.ts";
import { splitLines } from "#core/yaml/index.ts";
import { uniqueKey } from "./operations.ts";

/** A requirement as its row of fields holds it. */
export interface RequirementFields {
  readonly field: MetadataField;
  readonly key: string;
  readonly test: "present" | "oneOf" | "absent";
  /** Globs, separated by commas. */
  readonly allowed: string;
}

export function requirementFields(requirement: MetadataRequirement | undefined): RequirementFields {
  if (!requirement) return { field: "labels", key: "", test: "oneOf", allowed: "" };
  const { field, key, allowed } = requirement;
  if (allowed === null || equal(allowed, ["*"]))
    return { field, key, test: allowed ? "present" : "absent", allowed: "" };
  return { field, key, test: "oneOf", allowed: joinAllowed(allowed) };
}

/** A comma or a bracket in quotes is part of its glob. */
function joinAllowed(globs: readonly string[]): string {
  const isPlain = (glob: string): boolean => equal(commaItems(glob), [glob]) && !/"|^['[]/.test(glob);
  return globs.map((glob) => (isPlain(glob) ? glob : JSON.stringify(glob))).join(", ");
}

/** What the field holds for pasted lines, which are a YAML list or have one value each. */
export function allowedFromLines(text: string): string {
  const lines = splitLines(text).map((line) =>
    line
      .replace(/(^|\s)#[^"']*$/, "")
      .replace(/^\s*- |,\s*$/g, "")
      .trim(),
  );
  return lines
    .filter((line) => line !== "")
    .join(", ")
    .replace(/^\[, /, "[")
    .replace(/, \]$/, "]");
}

/** Writes the row at `index`, which may be the one after the last. Refuses a row that is not complete. */
export function writeRequirement(rule: Rule, index: number, fields: RequirementFields): RuleEdit[] {
  const saved = rule.require[index];
  const sameField = rule.require.filter(({ field }) => field === fields.field);
  const key = uniqueKey(fields.key, sameField, saved ? sameField.indexOf(saved) : -1);
  const allowed = allowedBy(fields);
  const pathOf = (field: MetadataField, name: string) => [...rule.address.path, "require", field, name];
  const path = pathOf(fields.field, key);
  const edits: RuleEdit[] = [];
  if (saved && (saved.key !== key || saved.field !== fields.field)) {
    edits.push({ op: "move", from: pathOf(saved.field, saved.key), path });
    if (saved.field !== fields.field && isLastOfField(rule, saved)) {
      edits.push({ op: "remove", path: pathOf(saved.field, "").slice(0, -1), deleted: pathOf(saved.field, saved.key) });
    }
  }
  if (!saved || !equal(saved.allowed, allowed)) {
    edits.push({ op: "set", path, value: allowed?.length === 1 ? allowed.join() : allowed });
  }
  return edits;
}

/** An empty mapping is an error, so whatever the removal would leave empty goes with it. */
export function removeRequirement(rule: Rule, requirement: MetadataRequirement): RuleEdit[] {
  const deleted = [...rule.address.path, "require", requirement.field, requirement.key];
  const emptied = Number(isLastOfField(rule, requirement)) + Number(rule.require.length === 1);
  return [{ op: "remove", path: deleted.slice(0, deleted.length - emptied), deleted }];
}

function isLastOfField(rule: Rule, requirement: MetadataRequirement): boolean {
  return rule.require.every((other) => other === requirement || other.field !== requirement.field);
}

function allowedBy({ test, allowed }: RequirementFields): string[] | null {
  if (test !== "oneOf") return test === "present" ? ["*"] : null;
  // The list may be in brackets, as in the rule file.
  const list = /^\s*\[(.*)\]\s*$/.exec(allowed)?.[1] ?? allowed;
  if (/^\s*\[/.test(list)) throw new Refusal("Close the list with `]`, or put a value that starts with `[` in quotes.");
  const items = list.match(/"(?:[^"\\]|\\["\\/bfnrt])*"|'(?:[^']|'')*'|[^,\s][^,]*/g) ?? [];
  if (items.length === 0) throw new Refusal("Enter the allowed values, such as `shop, platform, cc-*`.");
  return items.map(unquote);
}

function unquote(item: string): string {
  if (/^'.*'$/.test(item)) return item.slice(1, -1).replaceAll("''", "'");
  return /^"(?:[^"\\\p{Cc}]|\\["\\/bfnrt])*"$/u.test(item) ? JSON.parse(item) : item.trim();
}
