import type { RawFinding } from "../findings/finding.ts";
import { code, ruleName } from "../findings/words.ts";
import { compileGlob } from "../match/glob.ts";
import {
  enabledRules,
  type Filter,
  type MetadataRequirement,
  type Operation,
  type Rule,
  type RuleSet,
} from "../rules/model.ts";

/**
 * Requirements are tested after all rules have run, so one that a rule in its own file meets passes whatever the manifests hold.
 * Rules in another file are not counted: naming both files is how one tests rules against a policy.
 */
export function* cannotFail({ layers }: RuleSet): Generator<RawFinding> {
  const rules = enabledRules(layers);
  for (const rule of rules) {
    for (const requirement of rule.require) {
      const { field, key, allowed } = requirement;
      const writer = rules.find(
        (other) =>
          other.address.file === rule.address.file &&
          other[field].some((operation) => meets(operation, requirement)) &&
          covers(other, rule),
      );
      if (!writer) continue;
      const isPartial = !rule.places.every((place) => writer.places.includes(place));
      const shared = rule.places.filter((place) => writer.places.includes(place)).map(code);
      yield {
        check: "cannot-fail",
        rule,
        message: `The requirement on ${code(key)} cannot fail${isPartial ? ` at ${shared.join(" or ")}` : ""}: ${ruleName(writer, "rule")} in the same file ${allowed ? "sets" : "removes"} the key before it is tested.`,
        remedy:
          "To test the manifests as they are, move the requirement to a file of its own, and give `check` only that.",
        location: rule.location,
      };
    }
  }
}

function meets(operation: Operation, { key, allowed }: MetadataRequirement): boolean {
  if (!allowed) return operation.op === "remove" && compileGlob(operation.key)(key);
  if (operation.key !== key) return false;
  if (operation.op === "set") return allowed.some((glob) => compileGlob(glob)(operation.value));
  return allowed.includes("*") && ["default", "template", "append"].includes(operation.op);
}

/** Whether one rule reaches every object that another matches, at one of its places, as far as their filters show. */
function covers(wide: Rule, narrow: Rule): boolean {
  const all = ({ match }: Rule): readonly Filter[] => (match.length > 0 ? match : [{}]);
  const liesIn = (filters: readonly Filter[]) => (filter: Filter) => filters.some((other) => includes(other, filter));
  return (
    narrow.places.some((place) => wide.places.includes(place)) &&
    all(narrow).every(liesIn(all(wide))) &&
    wide.exclude.every(liesIn(narrow.exclude))
  );
}

function includes(wide: Filter, narrow: Filter): boolean {
  return (Object.keys(wide) as (keyof Filter)[]).every(
    (key) => wide[key] === undefined || narrow[key]?.every((pattern) => wide[key]?.includes(pattern)),
  );
}
