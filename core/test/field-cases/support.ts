import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../src/manifest/decode.ts";
import type { Preview, PreviewRequest } from "../../src/run/preview.ts";
import { diffValues } from "../../src/value/diff.ts";
import { formatPath } from "../../src/value/path.ts";
import type { Mapping } from "../../src/value/value.ts";
import { stamp, valuesOf } from "../support.ts";

/** Each folder is a small input made after a public bug report. Its `want.md` has the right outcome, model-labelled. */
export function caseFolder(number: string): string {
  const folder = readdirSync(import.meta.dirname).find((each) => each.startsWith(`${number}-`));
  return join(import.meta.dirname, folder ?? number);
}

export function caseFile(number: string, name = "in.yaml"): string {
  return decodeText(readFileSync(join(caseFolder(number), name)));
}

export interface CaseResult extends Preview {
  readonly input: string;
  readonly values: Mapping[];
  /** Per object, the paths that differ between the input and the output when both are read. */
  readonly changed: string[][];
  /** Such as "immutable Deployment", sorted. */
  readonly found: string[];
}

export function runCase(number: string, rules: string, options: Partial<PreviewRequest> = {}): CaseResult {
  const input = caseFile(number);
  const result = stamp(input, rules, options);
  const values = valuesOf(result.output);
  const changed = valuesOf(input).map((value, index) =>
    diffValues(value, values[index])
      .map(({ path }) => formatPath(path))
      .sort(),
  );
  const found = result.findings.map(({ check, object }) => `${check} ${object?.kind ?? ""}`.trim()).sort();
  return { ...result, input, values, changed, found };
}

export function team(places = "object", more = ""): string {
  return `rules: [{ name: Owner, places: [${places}], labels: { team: pay }${more && `, ${more}`} }]`;
}

export const OWN = "metadata.labels.team";
export const PODS = "spec.template.metadata.labels.team";
