import type { Finding } from "../src/findings/finding.ts";
import { readManifests } from "../src/manifest/read.ts";
import { applyFix as applyToRules } from "../src/rules/edit/edit.ts";
import { type Preview, type PreviewRequest, preview } from "../src/run/preview.ts";
import type { Mapping } from "../src/value/value.ts";

/** `preview` on one file and one rule file. */
export function stamp(manifests: string, rules = "", options: Partial<PreviewRequest> = {}): Preview {
  return preview({ files: [{ name: "in.yaml", text: manifests }], rules: [rules], ...options });
}

/** The rule file after a finding's one-click fix. */
export function applyFix(rules: string, finding: Finding | undefined): string {
  if (!finding?.fix) throw new Error(`There is no fix for ${finding?.check ?? "a missing finding"}`);
  return applyToRules(rules, finding.fix);
}

/** The objects of a text, as kubectl reads them. */
export function valuesOf(text: string): Mapping[] {
  return readManifests([{ name: "out.yaml", text }]).objects.map((object) => object.value);
}

export function findingsOf({ findings }: Preview, check: Finding["check"]): Finding[] {
  return findings.filter((finding) => finding.check === check);
}
