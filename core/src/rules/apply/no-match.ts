import type { Fix, RawFinding } from "../../findings/finding.ts";
import { enumerate, ruleName } from "../../findings/words.ts";
import { describeObject } from "../../manifest/describe.ts";
import type { CurrentObject, RuleContext, RuleMatcher } from "../filter.ts";
import type { Rule } from "../model.ts";
import { nearMiss } from "../near-miss.ts";

export function matchesNothing(
  rule: Rule,
  matcher: RuleMatcher,
  objects: readonly CurrentObject[],
  context: RuleContext,
): RawFinding {
  const miss = nearMiss(matcher, objects, context);
  return {
    ...miss,
    check: "no-match",
    rule,
    location: rule.location,
    message: `${ruleName(rule, "Rule")} matches no object. ${miss.message}`,
  };
}

export function findsNoPlace(rule: Rule, matched: readonly CurrentObject[]): RawFinding {
  const kinds = [...new Set(matched.map(({ kind }) => kind))].slice(0, 10).join(", ");
  const places = rule.places.map((place) => `\`${place}\``).join(" or ");
  return {
    check: "no-match",
    rule,
    location: rule.location,
    message: `${ruleName(rule, "Rule")} does nothing: what it matches (${kinds}) has no ${places} place for it.`,
    remedy: "Choose another place, or name this kind's place under `customPlaces`.",
  };
}

/** For a rule that would match manifests inside ConfigMaps. It is a warning if it matches nothing else. */
export function missesEmbedded(rule: Rule, missed: readonly CurrentObject[], matchesOthers: boolean): RawFinding {
  const listed = enumerate(
    missed.map(({ manifest }) => describeObject(manifest)),
    5,
  );
  const fix: Fix = {
    title: `Let ${ruleName(rule, "rule")} reach into ConfigMaps`,
    file: rule.address.file,
    edits: [{ op: "set", path: [...rule.address.path, "embedded"], value: true }],
  };
  return {
    check: matchesOthers ? "place-suggested" : "no-match",
    rule,
    location: rule.location,
    message: `${ruleName(rule, "Rule")} ${matchesOthers ? "misses" : "matches no object, but would match"} what ConfigMaps hold as text: ${listed}.`,
    remedy: "Set `embedded: true` on the rule.",
    related: [...new Set(missed.flatMap(({ manifest }) => manifest.host ?? []))].slice(0, 5),
    fix,
  };
}
