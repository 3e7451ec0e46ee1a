import type { Observation } from "../../findings/finding.ts";
import type { CheckContext } from "../check.ts";
import { suggestCustomPlace } from "./custom-place.ts";
import { suggestChildren, suggestReferencedWorkload } from "./indirect-pods.ts";
import { suggestMissingParent } from "./missing-parent.ts";
import type { Suggester } from "./suggestion.ts";

const SUGGESTERS: readonly Suggester[] = [
  suggestCustomPlace,
  suggestMissingParent,
  suggestChildren,
  suggestReferencedWorkload,
];

/** Says where a rule asked for a place below a custom resource and did not get there. */
export function* placeSuggested(context: CheckContext): Iterable<Observation> {
  const seen = new Set<string>();
  for (const { rule, matched } of context.usage) {
    const adds = [...rule.labels, ...rule.annotations].some(({ op }) => op !== "remove");
    if (!adds || rule.places.every((place) => place === "object" || place === "selectors")) continue;
    for (const manifest of matched) {
      if (context.catalog.knownPlacesOf(manifest).builtIn) continue;
      const outcome = context.outcomes[manifest.index];
      const value = outcome?.manifest === manifest ? outcome.value : manifest.value;
      const object = { group: manifest.group, kind: manifest.kind, value, manifest, rule };
      for (const { topic, ...suggestion } of SUGGESTERS.flatMap((suggest) => [...suggest(object, context)])) {
        const identity = topic ?? `${manifest.index} ${suggestion.message}`;
        if (seen.has(identity)) continue;
        seen.add(identity);
        yield { check: "place-suggested", ...suggestion, object: manifest, rule };
      }
    }
  }
}
