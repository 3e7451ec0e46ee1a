import type { Observation } from "../../findings/finding.ts";
import type { Catalog } from "../../kinds/catalog.ts";
import type { PlaceName } from "../../kinds/place.ts";
import type { Home } from "../../kinds/well-known.ts";
import type { Rule } from "../../rules/model.ts";
import { changeAt, type Outcome } from "../../rules/outcome.ts";
import { aKind, code } from "../../server/wording.ts";
import { entryOf } from "../../value/entry-of.ts";
import type { CheckContext } from "../check.ts";
import { moveInInput, moveInRule } from "./move-fix.ts";
import { isHome, type Stray, straysIn } from "./sightings.ts";

export function* misplaced(context: CheckContext): Iterable<Observation> {
  const { catalog } = context;
  const outcomes = context.outcomes.flatMap((outcome) => [outcome, ...outcome.embedded]);
  const landings = new Map<string, boolean>();
  const landsRight = (rule: Rule, stray: Stray): boolean =>
    entryOf(landings, `${rule.order} ${stray.key}`, () => reachesAHome(rule, stray, context));
  const reported = new Set<string>();

  for (const outcome of outcomes) {
    for (const stray of straysIn(outcome.value, outcome.manifest, catalog)) {
      const change = changeAt(outcome, stray.path);
      const rule = change?.rule;
      if (rule ? isSpareCopy(stray, rule) : !isClassicMistake(stray, outcome, catalog)) continue;
      if (rule && !stray.home) {
        // A broad rule reaches objects that the tool ignores, which is harmless. One that reaches no others is told once.
        const identity = `${rule.order} ${stray.key}`;
        if (landsRight(rule, stray) || reported.has(identity)) continue;
        reported.add(identity);
      }
      const keepPlaces = (): boolean => rule !== undefined && !stray.known.refusedElsewhere && landsRight(rule, stray);
      const fix = !stray.home
        ? undefined
        : rule
          ? moveInRule(stray, stray.home, rule, keepPlaces())
          : moveInInput(stray, stray.home, outcome.manifest, context.fixFile);
      yield { check: "misplaced", ...describe(stray, outcome), object: outcome.manifest, path: stray.path, rule, fix };
    }
  }
}

/** Whether the tool also gets what the rule meant, from the right place in the same object. */
function isSpareCopy({ known, field, home, value, valueAtHome }: Stray, rule: Rule): boolean {
  if (known.refusedElsewhere || !home || valueAtHome === undefined) return false;
  return valueAtHome === value || (known.fields.includes(field) && rule.places.includes(home.name));
}

/** Charts spread common annotations over everything, so in the input only a mix-up within a workload is reported. */
function isClassicMistake(stray: Stray, { manifest, value }: Outcome, catalog: Catalog): boolean {
  if (stray.valueAtHome !== undefined && !stray.known.refusedElsewhere) return false;
  return stray.known.fields.includes(stray.field) && catalog.podTemplatesOf({ ...manifest, value }).length > 0;
}

/** Whether any object that the rule matched has a home for the key among the rule's places. */
function reachesAHome(rule: Rule, { known, field }: Stray, { usage, catalog }: CheckContext): boolean {
  const matched = usage.find((each) => each.rule === rule)?.matched ?? [];
  return (
    known.fields.includes(field) &&
    matched.some((manifest) =>
      catalog
        .placesOf(manifest)
        .some((place) => rule.places.includes(place.name) && isHome(known, place, manifest, catalog)),
    )
  );
}

const PLACE_PHRASES: Partial<Record<PlaceName, string>> = {
  pods: "the pod template",
  jobs: "the Job template",
  volumeClaims: "a claim template",
};

function describeHome({ place, kinds }: Home): string {
  if (place === "pods") return "the pod template";
  if (!kinds || kinds.includes("workloads")) return `the ${kinds ? "workload" : "object"} itself`;
  return kinds.map((kind) => aKind(kind.replace(/\.core$/, "")).replace("A", "a")).join(" or ");
}

function describe(
  { known, key, field, place, home }: Stray,
  { manifest }: Outcome,
): { message: string; remedy: string } {
  const form = known.fields[0] === "labels" ? "a label" : "an annotation";
  if (home === place) {
    return {
      message: `${code(key)} is among the ${field}, but ${known.tool} reads it as ${form}.`,
      remedy: `Make it ${form}.`,
    };
  }
  const here = PLACE_PHRASES[place.name] ?? `the ${manifest.kind} itself`;
  const there = known.homes.slice(0, 2).map(describeHome).join(" or ");
  const refusal = known.refusedElsewhere ? " Anywhere else it is refused." : "";
  return {
    message: `${code(key)} is on ${here}, but ${known.tool} expects it as ${form} on ${there}.${refusal}`,
    remedy: home ? `Set it with \`places: [${home.name}]\`.` : `Set it on ${there} instead.`,
  };
}
