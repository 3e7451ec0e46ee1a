import type { Location, Log, Result } from "sarif";
import { SEVERITY_OF } from "../findings/catalog.ts";
import type { Finding } from "../findings/finding.ts";
import { describeObject } from "../manifest/describe.ts";
import type { Report } from "../preview.ts";
import { CHECK_TITLES } from "./check-titles.ts";
import { printable } from "./terminal.ts";

/** SARIF 2.1.0, which code scanning services read. */
export function formatSarif({ findings }: Report, version: string): string {
  const checks = [...new Set(findings.map((finding) => finding.check))];
  const rules = checks.map((id) => ({
    id,
    shortDescription: { text: CHECK_TITLES[id] },
    defaultConfiguration: { level: SEVERITY_OF[id] },
  }));
  const results = findings.map((finding) => ({ ...toResult(finding), ruleIndex: checks.indexOf(finding.check) }));
  const log: Log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "kubestamp", version, rules } }, results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

function toResult(finding: Finding): Result {
  const { check, severity, object, message, remedy, rule, path, introduced } = finding;
  const text = `${object ? `${describeObject(object)}: ` : ""}${message} ${remedy}${rule ? ` (Rule: ${rule})` : ""}`;
  return {
    ruleId: check,
    level: severity,
    message: { text: literal(text) },
    locations: finding.file === null ? [] : [toLocation(finding, finding.file)],
    properties: { introduced, rule, path },
  };
}

function toLocation({ line, object }: Finding, file: string): Location {
  return {
    physicalLocation: {
      artifactLocation: { uri: toUri(file) },
      region: line === null ? undefined : { startLine: line },
    },
    logicalLocations: object ? [{ name: describeObject(object), kind: "resource" }] : undefined,
  };
}

/** In a SARIF message, `{0}` is a placeholder and `[text](target)` is a link. */
function literal(text: string): string {
  const escaped = printable(text).replace(/[{}]/g, "$&$&");
  return escaped.includes("](") ? escaped.replace(/[\\[\]]/g, "\\$&") : escaped;
}

/** A relative path stays relative, so that a service finds the file in the repository. */
function toUri(file: string): string {
  const path = file.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
  const drive = /^[A-Za-z]:(?=\/)/.exec(path)?.[0] ?? "";
  const encoded = path.slice(drive.length).split("/").map(encodeURIComponent).join("/");
  if (drive) return `file:///${drive}${encoded}`;
  return path.startsWith("/") ? `file://${encoded}` : encoded;
}
