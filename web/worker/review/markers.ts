import type { Finding } from "#core/findings/finding.ts";
import { count } from "#core/findings/words.ts";
import { describeObject } from "#core/manifest/describe.ts";
import type { Run } from "#core/run/run.ts";
import { ruleKey } from "../../common/keys.ts";
import type { Marker } from "../../common/marker.ts";
import { findingsToShow } from "../outcomes.ts";

/** As many as Monaco draws. */
const MAX_MARKERS = 500;

/** Errors and warnings at their lines in one file. Notes would underline nearly every workload. */
export function manifestMarkers(run: Run, file: string): Marker[] {
  const inFile = run.findings().filter((finding) => finding.file === file && !finding.inDeployedState);
  return ["error", "warning"]
    .flatMap((severity) => inFile.filter((finding) => finding.severity === severity))
    .slice(0, MAX_MARKERS)
    .map(({ severity, line, message, remedy }) => ({
      severity,
      line: line ?? 1,
      message: `${message} ${remedy}`,
    }));
}

/** At each rule, one marker for each check that blames it. */
export function ruleMarkers(run: Run): Marker[] {
  const rules = run.ruleSet.layers.flatMap((layer) => layer.rules);
  const lines = new Map(rules.map(({ address, location }) => [ruleKey(address), location.line]));
  const groups = new Map<string, { first: Finding; line: number; others: number }>();
  for (const finding of findingsToShow(run)) {
    const line = finding.ruleAddress && lines.get(ruleKey(finding.ruleAddress));
    if (line === undefined || finding.severity === "note") continue;
    const id = `${line} ${finding.check}`;
    const group = groups.get(id);
    if (group) group.others++;
    else groups.set(id, { first: finding, line, others: 0 });
  }
  return [...groups.values()].map(({ first: { severity, object, message }, line, others }) => {
    const subject = object ? `${describeObject(object)}: ` : "";
    return {
      severity,
      line,
      message: subject + message + (others > 0 ? ` (and ${count(others, "similar finding")})` : ""),
    };
  });
}
