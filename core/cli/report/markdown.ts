import { count, enumerate } from "../../src/findings/index.ts";
import { describeObject } from "../../src/manifest/index.ts";
import {
  bySeverity,
  type FindingGroup,
  type FullReport,
  formatHunks,
  groupAcrossReleases,
  locationOf,
  type ObjectDiff,
  summaryOf,
} from "../../src/report/index.ts";
import type { Outcome } from "../../src/rules/index.ts";
import { codeBlock, codeSpan, prose } from "./markdown-text.ts";
import { remedyOf } from "./remedy.ts";

/** GitHub refuses a comment of more than 65,536 characters. This leaves room for headings and for a bot's own words. */
export const MAX_LENGTH = 63_000;
const MAX_NAMED = 5;

/** A pull request comment: the findings, most severe first, then the diff. It says so when not everything fits. */
export function formatMarkdown(report: FullReport): string {
  const findings = bySeverity(groupAcrossReleases(report.findings));
  const changed: readonly (Outcome | ObjectDiff)[] =
    report.diffs ?? report.outcomes.filter((outcome) => outcome.changes.length > 0);
  const listed = fit(findings, findingItem, changed.length > 0 ? MAX_LENGTH / 2 : MAX_LENGTH);
  const diffs = fit(changed, (item) => objectDiff(item, report), MAX_LENGTH - listed.text.length);
  return [
    `### kubestamp: ${summaryOf({ ...report, findings })}\n`,
    listed.text,
    listed.left > 0 && `Left out for length: ${count(listed.left, "finding")}. \`kubestamp check\` prints all.\n`,
    diffs.text.slice(0, -1),
    diffs.left > 0 &&
      `Left out for length: the diff of ${count(diffs.left, "object")}. \`kubestamp diff\` prints all.\n`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function fit<T>(items: readonly T[], format: (item: T) => string, room: number): { text: string; left: number } {
  let text = "";
  for (const [index, item] of items.entries()) {
    const next = format(item);
    if (text.length + next.length > room) return { text, left: items.length - index };
    text += next;
  }
  return { text, left: 0 };
}

export function findingItem(finding: FindingGroup): string {
  const { severity, check, object, path, rule, members, releases } = finding;
  const others = members.length > 1 ? `, and ${members.length - 1} more` : "";
  const label = releases.length > 1 ? count(releases.length, "release") : "Release";
  const location = locationOf(finding);
  const template = finding.template && `${finding.template.file}:${finding.template.line}`;
  // A template's name starts with that of its chart, and its path with the chart's folder.
  const isLocation = template && `/${location}`.endsWith(template.slice(template.indexOf("/")));
  const where = [object && describeObject(object), path, location, !isLocation && template].flatMap((part) =>
    part ? [codeSpan(part)] : [],
  );
  return [
    `- **${severity}** \`${check}\`: ${prose(finding.message)}\n`,
    where.length > 0 ? `  - Where: ${where.join(", ")}${others}\n` : "",
    releases.length > 0 ? `  - ${label}: ${enumerate(releases.map(codeSpan), MAX_NAMED)}\n` : "",
    rule ? `  - Rule: ${codeSpan(rule)}\n` : "",
    `  - Remedy: ${prose(remedyOf(finding))}\n`,
    ...(finding.commands ?? []).map((command) => `    - ${codeSpan(command)}\n`),
  ].join("");
}

function objectDiff(item: Outcome | ObjectDiff, { mask }: FullReport): string {
  const { object, source, hunks } =
    "hunks" in item ? item : { object: item.manifest, source: item.manifest.file, hunks: formatHunks(item, { mask }) };
  return `#### ${codeSpan(describeObject(object))} in ${codeSpan(source)}\n\n${codeBlock("diff", hunks)}\n`;
}
