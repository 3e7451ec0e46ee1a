import type { RuleRef } from "#core/findings/finding.ts";
import type { PlaceName, PlaceOrigin } from "#core/kinds/place.ts";

export const PLACE_WORDS: Record<PlaceName, string> = {
  object: "the object",
  pods: "pods",
  jobs: "Job templates",
  children: "children",
  volumeClaims: "claim templates",
  selectors: "selectors",
};

export const ORIGIN_WORDS: Record<PlaceOrigin, string> = {
  "built-in": "built into Kubernetes",
  table: "known for this kind",
  customPlaces: "named in customPlaces",
  schema: "found in the CRD's schema",
  structure: "found by its structure",
};

/** "platform › Owner". Parts without a name go by their number, and a lone nameless layer is not worth naming. */
export function ruleLabel({ layerName, name, address }: RuleRef): string {
  const rule = name.replace(/^#(\d+)$/, "Rule $1");
  return address.path[0] === "rules" ? rule : `${layerLabel(layerName)} › ${rule}`;
}

export function layerLabel(name: string): string {
  return name.replace(/^#(\d+)$/, "Layer $1");
}
