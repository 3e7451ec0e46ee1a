/** The forms that the server's rules about several fields take. */
import { code, enumerate } from "../../findings/words.ts";
import type { Path } from "../../value/path.ts";
import { child, listAt, type Mapping, type Value, valueAt } from "../../value/value.ts";
import { excluded, type FieldProblem, invalid, isSet, missing } from "./problem.ts";
import { FIELD_TABLE } from "./schema.ts";

/** What the server asks of several fields of one mapping together. Paths start at that mapping. */
export type FieldRule = (value: Mapping) => FieldProblem[];

/** By the names of the types in the table. */
export type RulesByType = Readonly<Record<string, readonly FieldRule[]>>;

export const NONE: FieldProblem[] = [];

export const fieldsOf = (type: string): string[] => Object.keys(FIELD_TABLE.types[type] ?? {});

export function atMostOne(...names: string[]): FieldRule {
  return (value) => {
    const set = Object.keys(value).filter((name) => names.includes(name) && isSet(value[name]));
    const [first, second] = set.length > 1 ? names.filter((name) => set.includes(name)) : [];
    return first && second ? [excluded([second], code(first))] : NONE;
  };
}

export function atLeastOne(...names: string[]): FieldRule {
  const problem = { ...missing([]), summary: `needs one of ${enumerate(names.map(code))}`, remedy: "Add one." };
  return (value) => (names.some((name) => isSet(value[name])) ? NONE : [problem]);
}

export const exactlyOne = (...names: string[]): FieldRule[] => [atLeastOne(...names), atMostOne(...names)];

export function notWith(field: string, other: string, ...choices: string[]): FieldRule {
  return (value) =>
    isSet(value[field]) && choices.includes(value[other] as string)
      ? [excluded([field], code(`${other}: ${value[other]}`))]
      : NONE;
}

/** `field` may be a path with dots, here and below. */
export function neededWith(field: string, other: string, ...choices: string[]): FieldRule {
  const path = field.split(".");
  return (value) =>
    choices.includes(value[other] as string) && !isSet(valueAt(value, path))
      ? [missing(path, `with ${code(`${other}: ${value[other]}`)}`)]
      : NONE;
}

/** A field that is wrong because of the others. The test allows for the server's defaults. */
export function wrongIf(field: string, summary: string, test: (value: Mapping, own: Value) => unknown): FieldRule {
  const path = field.split(".");
  return (value) => {
    const own = valueAt(value, path);
    return isSet(own) && test(value, own) ? [invalid(path, summary, "Change it, or remove it.")] : NONE;
  };
}

export function onlyWith(field: string, other: string, choice: Value): FieldRule {
  const path = other.split(".");
  return wrongIf(field, `needs ${code(`${other}: ${choice}`)}`, (value) => valueAt(value, path) !== choice);
}

/** Applies a rule to each item of a list, or with a longer path to each item of their lists. */
export function inEach(
  lists: readonly [string, ...string[]],
  rule: (item: Mapping, owner: Mapping) => FieldProblem[],
): FieldRule {
  const below = (value: Value, path: Path, owner: Mapping): FieldProblem[] => {
    const list = lists[path.length / 2];
    if (list !== undefined) return listAt(value, [list]).flatMap((item, at) => below(item, [...path, list, at], owner));
    const problems = typeof value === "object" && value !== null ? rule(value as Mapping, owner) : NONE;
    return problems.length === 0 ? NONE : problems.map((problem) => ({ ...problem, path: [...path, ...problem.path] }));
  };
  return (owner) => (owner[lists[0]] ? below(owner, [], owner) : NONE);
}

/** The first item of these lists that has the same value in a field as an earlier one. */
export function unique(field: string, ...lists: string[]): FieldRule {
  return (value) => {
    const seen = new Set<Value>();
    for (const list of lists) {
      for (const [index, item] of listAt(value, [list]).entries()) {
        const own = child(item, field);
        if (own && seen.has(own)) return [invalid([list, index], `has the ${field} of another`, "Change one of them.")];
        seen.add(own ?? null);
      }
    }
    return NONE;
  };
}
