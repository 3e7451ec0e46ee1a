import type { RawFinding } from "../findings/finding.ts";
import { canonicalKindId } from "../kinds/kind.ts";
import { SIDE_EFFECTS } from "../kinds/side-effects.ts";
import { changesAt, rulesBehind } from "./blame.ts";
import type { CheckContext } from "./check.ts";
import { excludeObject } from "./fixes.ts";

/** Side effects that depend on what an edit does. Those of a place itself are reported as the rule runs. */
export function* sideEffect({ outcomes }: CheckContext): Iterable<RawFinding> {
  for (const outcome of outcomes) {
    const { manifest, value } = outcome;
    if (value === manifest.value) continue;
    for (const { path, applies, patchesOnly, message, remedy } of SIDE_EFFECTS.get(canonicalKindId(manifest)) ?? []) {
      const changes = changesAt(outcome, [path]).filter((change) => !(patchesOnly && change.place));
      const [first] = changes;
      if (!first || !applies(manifest.value, value)) continue;
      const fix = excludeObject(rulesBehind(changes), manifest);
      yield { check: "side-effect", message, remedy, object: manifest, path: first.path, rule: first.rule, fix };
    }
  }
}
