import type { Severity } from "../findings/catalog.ts";
import type { Finding } from "../findings/finding.ts";
import { describeObject } from "../manifest/describe.ts";
import type { Report } from "../run/preview.ts";
import { locationOf, remedyOf, summaryOf } from "./summary.ts";
import { type Colorize, printable, type TerminalStyle } from "./terminal.ts";

const STYLE_OF: Record<Severity, TerminalStyle> = { error: "red", warning: "yellow", note: "cyan" };

export function formatText(report: Report, paint: Colorize): string {
  const findings = formatFindings(report.findings, paint);
  return `${findings}${findings && "\n"}${paint("bold", summaryOf(report))}\n`;
}

/** Findings as a compiler prints them, so that editors and terminals link each `file:line`. */
export function formatFindings(findings: readonly Finding[], paint: Colorize): string {
  return findings.map((finding) => formatFinding(finding, paint)).join("");
}

function formatFinding(finding: Finding, paint: Colorize): string {
  const { severity, check, object, path, rule } = finding;
  const location = paint("bold", `${printable(locationOf(finding) ?? "kubestamp")}:`);
  const label = paint(STYLE_OF[severity], `${severity}:`);
  const details = [
    ["in", object && finding.release],
    ["object", object && describeObject(object) + (path ? `, at ${path}` : "")],
    ["from", finding.template && `${finding.template.file}:${finding.template.line}`],
    ["rule", rule],
    ["remedy", remedyOf(finding)],
    ...(finding.commands ?? []).map((command) => ["run", command]),
  ];
  return [
    `${location} ${label} ${printable(finding.message)} ${paint("dim", `[${check}]`)}\n`,
    ...details.map(([name, text]) => (text ? `  ${paint("dim", `${name}:`.padEnd(7))} ${printable(text)}\n` : "")),
  ].join("");
}
