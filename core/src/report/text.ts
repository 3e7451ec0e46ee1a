import type { Severity } from "../findings/catalog.ts";
import type { Finding } from "../findings/finding.ts";
import { describeObject } from "../manifest/describe.ts";
import type { Report } from "../preview.ts";
import { locationOf, summaryOf } from "./summary.ts";
import { type Paint, printable, type Style } from "./terminal.ts";

const STYLE_OF: Record<Severity, Style> = { error: "red", warning: "yellow", note: "cyan" };

export function formatText(report: Report, paint: Paint): string {
  const findings = formatFindings(report.findings, paint);
  return `${findings}${findings && "\n"}${paint("bold", summaryOf(report))}\n`;
}

/** Findings as a compiler prints them, so that editors and terminals link each `file:line`. */
export function formatFindings(findings: readonly Finding[], paint: Paint): string {
  return findings.map((finding) => formatFinding(finding, paint)).join("");
}

function formatFinding(finding: Finding, paint: Paint): string {
  const { severity, check, object, path, rule } = finding;
  const location = paint("bold", `${printable(locationOf(finding) ?? "kubestamp")}:`);
  const label = paint(STYLE_OF[severity], `${severity}:`);
  const details = [
    ["object", object && describeObject(object) + (path ? `, at ${path}` : "")],
    ["rule", rule],
    ["remedy", finding.remedy],
  ];
  return [
    `${location} ${label} ${printable(finding.message)} ${paint("dim", `[${check}]`)}\n`,
    ...details.map(([name, text]) => (text ? `  ${paint("dim", `${name}:`.padEnd(7))} ${printable(text)}\n` : "")),
  ].join("");
}
