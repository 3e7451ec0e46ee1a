import type { RawFinding } from "../../findings/finding.ts";
import type { CheckContext } from "../check.ts";
import { suggestCustomPlace } from "./custom-place.ts";
import { noteMissingField, suggestChildren, suggestReferencedWorkload } from "./indirect-pods.ts";
import { suggestMissingParent } from "./missing-parent.ts";
import type { PlaceSuggester } from "./suggestion.ts";

const SUGGESTERS: readonly PlaceSuggester[] = [
  suggestCustomPlace,
  suggestMissingParent,
  suggestChildren,
  noteMissingField,
  suggestReferencedWorkload,
];

/** Says where a rule asked for a place below a custom resource and did not get there. */
export function* placeSuggested(context: CheckContext): Iterable<RawFinding> {
  const seen = new Set<string>();
  for (const { rule, matched } of context.usage) {
    const operations = [...rule.labels, ...rule.annotations];
    if (operations.length === 0 || rule.places.every((place) => place === "object" || place === "selectors")) continue;
    // A rule that only removes has nothing to do in a place that does not exist.
    const suggesters = operations.some(({ op }) => op !== "remove") ? SUGGESTERS : [suggestCustomPlace];
    for (const manifest of matched) {
      if (context.catalog.knownPlacesOf(manifest).builtIn) continue;
      const outcome = context.outcomes[manifest.index];
      const value = outcome?.manifest === manifest ? outcome.value : manifest.value;
      const object = { group: manifest.group, kind: manifest.kind, value, manifest, rule };
      for (const { topic, ...suggestion } of suggesters.flatMap((suggest) => [...suggest(object, context)])) {
        const identity = topic ?? `${manifest.index} ${suggestion.message}`;
        if (seen.has(identity)) continue;
        seen.add(identity);
        yield { check: "place-suggested", ...suggestion, object: manifest, rule };
      }
    }
  }
}
