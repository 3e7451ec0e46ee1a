import type { ReactNode } from "react";
import { PLACE_NAMES, type PlaceName } from "#core/kinds/index.ts";
import type { Rule } from "#core/rules/index.ts";
import { ToggleChip } from "../ui/Chip.tsx";
import { togglePlace } from "./edits/options.ts";
import { Row } from "./Row.tsx";
import { edit } from "./rule-text.ts";

const LANDS_ON: Record<PlaceName, string> = {
  object: "The object's own metadata",
  pods: "Pod templates. A change here replaces the pods.",
  jobs: "Job templates, as in a CronJob",
  children: "What else an operator makes from the object, such as a Certificate's Secret",
  volumeClaims: "Claim templates. A deployed StatefulSet refuses a change here.",
  selectors: "Labels in selectors. A deployed workload refuses a change here.",
};

interface PlacesRowProps {
  readonly rule: Rule;
  /** The places where this rule's changes would be refused. */
  readonly refused: readonly PlaceName[];
}

export function PlacesRow({ rule, refused }: PlacesRowProps): ReactNode {
  return (
    <Row title="Places">
      {PLACE_NAMES.map((place) => (
        <ToggleChip
          key={place}
          tone={refused.includes(place) ? "error" : "accent"}
          isSelected={rule.places.includes(place)}
          onChange={() => edit((written) => togglePlace(written, rule, place))}
        >
          <span title={LANDS_ON[place]}>{place === "volumeClaims" ? "claims" : place}</span>
        </ToggleChip>
      ))}
    </Row>
  );
}
