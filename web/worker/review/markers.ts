import { count, type Finding } from "#core/findings/index.ts";
import { describeObject } from "#core/manifest/index.ts";
import { bySeverity } from "#core/report/index.ts";
import type { Run } from "#core/run/index.ts";
import { groupBy } from "#core/value/index.ts";
import { ruleKey } from "../../common/keys.ts";
import type { Marker } from "../../common/marker.ts";
import { withRemedy } from "../../common/remedy.ts";
import { findingsToShow } from "../outcomes.ts";

/** As many as Monaco draws. */
const MAX_MARKERS = 500;

const isSerious = ({ severity }: Finding): boolean => severity !== "note";

/** Errors and warnings at their lines in one file. Notes would underline nearly every workload. */
export function manifestMarkers(run: Run, file: string): Marker[] {
  const inFile = run.findings().filter((finding) => finding.file === file && !finding.inDeployedState);
  return bySeverity(inFile.filter(isSerious))
    .slice(0, MAX_MARKERS)
    .map((each) => ({ severity: each.severity, line: each.line ?? 1, message: withRemedy(each.message, each) }));
}

/** At each rule, one marker for each check that blames it. */
export function ruleMarkers(run: Run): Marker[] {
  const rules = run.ruleSet.layers.flatMap((layer) => layer.rules);
  const lines = new Map(rules.map(({ address, location }) => [ruleKey(address), location.line]));
  const lineOf = ({ ruleAddress }: Finding): number | undefined => ruleAddress && lines.get(ruleKey(ruleAddress));
  const groups = groupBy(findingsToShow(run).filter(isSerious), (finding) => `${lineOf(finding)} ${finding.check}`);
  return [...groups.values()].flatMap(([first, ...others]) => {
    const line = first && lineOf(first);
    if (!first || line === undefined) return [];
    const subject = first.object ? `${describeObject(first.object)}: ` : "";
    const more = others.length > 0 ? ` (and ${count(others.length, "similar finding")})` : "";
    return { severity: first.severity, line, message: subject + first.message + more };
  });
}
