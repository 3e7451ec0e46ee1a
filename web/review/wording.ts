import type { Finding, RuleRef } from "#core/findings/finding.ts";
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
  const rule = partLabel("Rule", name);
  return address.path[0] === "rules" ? rule : `${partLabel("Layer", layerName)} › ${rule}`;
}

export function partLabel(noun: "Layer" | "Rule", name: string): string {
  return name.replace(/^#(\d+)$/, `${noun} $1`);
}

/** The engine calls a rule without a name “#1”. In the page it is rule 1. What stands in backticks is the user's. */
export function reworded(sentences: string): string {
  return sentences.replace(/`[^`]*`|(?:\b[Rr]ule )?“#(\d+)”/g, (match, number: string | undefined, at: number) => {
    if (number === undefined) return match;
    return `${/(^|[.!?] )$/.test(sentences.slice(0, at)) ? "Rule" : "rule"} ${number}`;
  });
}

export function rewordedFinding(finding: Finding): Finding {
  const { message, remedy, fix } = finding;
  return {
    ...finding,
    message: reworded(message),
    remedy: reworded(remedy),
    fix: fix && { ...fix, title: reworded(fix.title) },
  };
}
