import type { Observation } from "../../findings/finding.ts";
import type { Catalog } from "../../kinds/catalog.ts";
import type { Rule } from "../../rules/model.ts";
import { changeAt, type Outcome } from "../../rules/outcome.ts";
import { entryOf } from "../../value/entry-of.ts";
import type { CheckContext } from "../check.ts";
import { moveInInput, moveInRule } from "./move-fix.ts";
import { isHome, type Stray, straysIn } from "./strays.ts";
import { observe } from "./wording.ts";

export function* misplaced(context: CheckContext): Iterable<Observation> {
  const { catalog, fixFile } = context;
  const landings = new Map<string, boolean>();
  const toldOnce = new Set<string>();

  for (const outcome of context.outcomes.flatMap((host) => [host, ...host.embedded])) {
    for (const stray of straysIn(outcome.value, outcome.manifest, catalog)) {
      const { home } = stray;
      const rule = changeAt(outcome, stray.path)?.rule;
      if (!rule) {
        if (!isClassicMistake(stray, outcome, catalog)) continue;
        yield { ...observe(stray, outcome), fix: home && moveInInput(stray, home, outcome.manifest, fixFile) };
      } else if (!isSpareCopy(stray, rule)) {
        const identity = `${rule.order} ${stray.field} ${stray.key}`;
        const landsRight = entryOf(landings, identity, () => reachesAHome(rule, stray, context));
        // A broad rule also reaches kinds that the tool ignores, which is harmless unless it reaches no others.
        if (!home && (landsRight || toldOnce.has(identity))) continue;
        if (!home) toldOnce.add(identity);
        const keepPlaces = landsRight && !stray.known.refusedElsewhere;
        yield { ...observe(stray, outcome), rule, fix: home && moveInRule(stray, home, rule, keepPlaces) };
      }
    }
  }
}

/** Whether the right place in the same object has the value, or the rule aims there too. */
function isSpareCopy({ known, field, home, value, valueAtHome }: Stray, rule: Rule): boolean {
  if (known.refusedElsewhere || !home) return false;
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
