import type { Observation } from "../../findings/finding.ts";
import { code } from "../../findings/words.ts";
import { slotsOf } from "../../kinds/place-spec.ts";
import { changesAt, rulesBehind } from "../cause.ts";
import type { CheckContext } from "../check.ts";
import { excludeObject } from "../fixes.ts";

/** `misplaced`, for a pod label that a rule sets and the operator overwrites. */
export function* reservedLabel({ outcomes, catalog }: CheckContext): Iterable<Observation> {
  for (const outcome of outcomes) {
    const { manifest, value } = outcome;
    if (value === manifest.value) continue;
    for (const spec of catalog.knownPlacesOf(manifest).table ?? []) {
      for (const key of spec.reservedLabels ?? []) {
        const paths = slotsOf(spec, value).map((slot) => [...slot, "labels", key]);
        const changes = changesAt(outcome, paths).filter(({ after }) => after !== undefined);
        const change = changes.at(-1);
        if (!change) continue;
        yield {
          check: "misplaced",
          message: `${code(key)} will not reach the pods. The operator sets that label itself, whatever ${code(spec.path)} says.`,
          remedy: `Use another key, or exclude the ${manifest.kind} from the rule.`,
          object: manifest,
          path: change.path,
          rule: change.rule,
          fix: excludeObject(rulesBehind(changes), manifest),
        };
      }
    }
  }
}
