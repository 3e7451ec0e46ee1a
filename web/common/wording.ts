import { code, enumerate, type RuleRef } from "#core/findings/index.ts";
import type { PlaceOrigin } from "#core/kinds/index.ts";
import type { MissingPart } from "./input.ts";
import type { FileLine } from "./marker.ts";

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

/** "deployment.yaml:12" */
export function shortPlace({ file, line }: FileLine): string {
  return `${file.slice(file.lastIndexOf("/") + 1)}:${line}`;
}

/** The first few, as code. */
export function listNames(files: readonly { readonly name: string }[]): string {
  const names = files.map(({ name }) => code(name));
  return enumerate(names, Math.min(names.length, 3));
}

const LEFT_OUT_WORDS: Partial<Record<MissingPart, string>> = {
  against: "deployed state",
  secrets: "secret values",
  drafts: "unfinished rows",
};

/** "your values and your deployed state" */
export function describeLeftOut(leftOut: readonly MissingPart[], whose: string): string {
  return enumerate(leftOut.map((part) => `${whose} ${LEFT_OUT_WORDS[part] ?? part}`));
}

export function describeLinkGaps(leftOut: readonly MissingPart[]): string {
  return `The link lacks ${describeLeftOut(leftOut, "the sender's")}, so the sender's preview may differ from yours.`;
}
