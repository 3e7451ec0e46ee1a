import type { Fix, Observation } from "../../findings/finding.ts";
import { enumerate } from "../../findings/words.ts";
import { describeObject } from "../../manifest/describe.ts";
import type { Scope, Subject, Targeting } from "../filter.ts";
import { nearMiss } from "../miss.ts";
import type { Rule } from "../model.ts";

export function matchesNothing(
  rule: Rule,
  targeting: Targeting,
  subjects: readonly Subject[],
  scope: Scope,
): Observation {
  const miss = nearMiss(targeting, subjects, scope);
  return {
    ...miss,
    check: "no-match",
    rule,
    location: rule.location,
    message: `“${rule.name}” matches no object. ${miss.message}`,
  };
}

export function findsNoPlace(rule: Rule, matched: readonly Subject[]): Observation {
  const kinds = [...new Set(matched.map(({ kind }) => kind))].slice(0, 10).join(", ");
  const places = rule.places.map((place) => `\`${place}\``).join(" or ");
  return {
    check: "no-match",
    rule,
    location: rule.location,
    message: `“${rule.name}” changes nothing: what it matches (${kinds}) has no ${places} place for it.`,
    remedy: "Choose another place, or name this kind's place under `customPlaces`.",
  };
}

/** For a rule that would match manifests inside ConfigMaps. It is a warning if it matches nothing else. */
export function missesEmbedded(rule: Rule, missed: readonly Subject[], matchesOthers: boolean): Observation {
  const listed = enumerate(
    missed.map(({ manifest }) => describeObject(manifest)),
    5,
  );
  const fix: Fix = {
    title: `Let “${rule.name}” reach into ConfigMaps`,
    file: rule.address.file,
    edits: [{ op: "set", path: [...rule.address.path, "embedded"], value: true }],
  };
  return {
    check: matchesOthers ? "place-suggested" : "no-match",
    rule,
    location: rule.location,
    message: `“${rule.name}” ${matchesOthers ? "misses" : "matches no object, but would match"} what ConfigMaps hold as text: ${listed}.`,
    remedy: "Set `embedded: true` on the rule.",
    related: [...new Set(missed.flatMap(({ manifest }) => manifest.host ?? []))].slice(0, 5),
    fix,
  };
}
