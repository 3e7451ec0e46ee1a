import type { Fix, RawFinding } from "../findings/finding.ts";
import { code, ruleName } from "../findings/words.ts";
import { PLACE_NOUNS } from "../kinds/place.ts";
import { describeObject } from "../manifest/describe.ts";
import { isGlob } from "../match/glob.ts";
import { writeFilters } from "../rules/filter.ts";
import type { MetadataRequirement, Rule } from "../rules/model.ts";
import { type RequirementResult, testRequirements } from "../rules/requirements.ts";
import { isSecretAt } from "../secrets/paths.ts";
import { formatPath } from "../value/path.ts";
import type { Value } from "../value/value.ts";
import type { CheckContext } from "./check.ts";

/** `required`, once for each object, place and key, however many rules ask for it. */
export function required(context: CheckContext): Iterable<RawFinding> {
  const findings = new Map<string, RawFinding>();
  const tested = testRequirements(context.outcomes, context.usage, context);
  // One rule's `accept` must not hide another's error.
  const accepts = ({ rule }: { rule: Rule }): number => Number(rule.accept.includes("required"));
  for (const { rule, requirement, results } of tested.toSorted((a, b) => accepts(a) - accepts(b))) {
    const fix = requirementFix(rule, requirement, context.fixFile);
    for (const result of results) {
      if (result.status === "met") continue;
      const { object, path } = result;
      const id = [object.index, object.embeddedAt?.position, formatPath(path)].join("\n");
      if (!findings.has(id)) findings.set(id, { ...explain(rule, requirement, result, fix), object, path, rule });
    }
  }
  return findings.values();
}

function explain(
  rule: Rule,
  { field, allowed }: MetadataRequirement,
  { object, place, path, status, value = "", isFixable }: RequirementResult,
  fix: Fix,
): RawFinding {
  const entry = `${field === "labels" ? "label" : "annotation"} ${code(String(path.at(-1)))}`;
  const subject = describeObject(object);
  const where = place === "object" || object.kind === "Pod" ? subject : `the ${PLACE_NOUNS[place]} of ${subject}`;
  const wanted = allowed?.includes("*") ? "it" : `it to be ${allowed?.map(code).join(" or ")}`;
  const demand = `Rule ${ruleName(rule)} ${allowed ? `requires ${wanted}` : "forbids it"}.`;
  if (status === "unknown" && !object.host) {
    const message = `The manifest does not show whether the ${entry} is right on ${where}, since that is up to its operator. ${demand}`;
    return {
      check: "not-checked",
      message,
      remedy: "Look in the cluster. If a field sets it, name that under `customPlaces`.",
    };
  }
  if (status === "unknown") {
    const message = `Only running the template tells what the ${entry} is on ${where}. ${demand}`;
    return { check: "not-checked", message, remedy: "Check the objects that are made from the template." };
  }
  if (status === "wrong-value") {
    const shown = isSecretAt(object.value, path) ? "has another value" : `is ${code(value)}`;
    const remedy = "Set an allowed value, in the manifest or with a rule, or allow this one.";
    return { check: "required", message: `The ${entry} ${shown} on ${where}. ${demand}`, remedy };
  }
  const [state, remedy] =
    status === "missing"
      ? ["missing from", "Add it to the manifest, or give it a default with a rule."]
      : ["set on", "Remove it, from the manifest or with a rule."];
  const message = `The ${entry} is ${state} ${where}. ${demand}`;
  if (isFixable) return { check: "required", message, remedy, fix };
  const action = `${status === "missing" ? "Add it to" : "Remove it from"} ${code(formatPath(path.slice(0, -1)))}`;
  const byHand = `${action}, in the manifest or with a patch. A rule on ${code(place)} cannot edit that here.`;
  return { check: "required", message, remedy: byHand };
}

/** A value that meets a requirement: the first that it names, or a placeholder that fits its first glob. */
export function suggestedDefault(allowed: readonly string[]): string {
  return allowed.find((glob) => !isGlob(glob)) ?? (allowed[0] ?? "").replace(/\*+/g, "unknown").replaceAll("?", "0");
}

/** A rule of its own, so that a policy which several teams share stays as it is. It adds a default, or removes the key. */
export function requirementFix(
  rule: Rule,
  { field, key, allowed }: MetadataRequirement,
  file: number,
  value = allowed && suggestedDefault(allowed),
): Fix {
  const added: Value = {
    name: value === null ? `Remove ${key}` : `Default ${key}`,
    ...writeFilters(rule),
    ...(rule.embedded && { embedded: true }),
    places: rule.places,
    [field]: { [key]: value === null ? null : { default: value } },
  };
  const title = value === null ? `Remove ${key}` : `Set ${key} to “${value}” where it is absent`;
  return { title, file, edits: [{ op: "addRule", value: added }] };
}
