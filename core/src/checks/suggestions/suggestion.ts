import type { RawFinding } from "../../findings/finding.ts";
import type { KindedObject } from "../../kinds/kind.ts";
import type { Manifest } from "../../manifest/model.ts";
import type { Rule } from "../../rules/model.ts";
import type { CheckContext } from "../check.ts";

/** A custom resource that a label or annotation rule matched. */
export interface MatchedObject extends KindedObject {
  readonly manifest: Manifest;
  readonly rule: Rule;
}

export interface PlaceSuggestion extends Pick<RawFinding, "message" | "remedy" | "path" | "related" | "fix"> {
  /** Suggestions with the same topic have the same remedy, so only the first is shown. */
  readonly topic?: string;
}

export type PlaceSuggester = (object: MatchedObject, context: CheckContext) => Iterable<PlaceSuggestion>;
