import { FATAL_CHECKS, type Severity } from "../src/findings/catalog.ts";
import type { Finding } from "../src/findings/finding.ts";
import { formatFindings } from "../src/report/text.ts";
import type { FailOn } from "./options.ts";
import { paintFor } from "./output.ts";

export const EXIT = { done: 0, findings: 1, refused: 2 } as const;

const FAILING: Record<FailOn, readonly Severity[]> = { error: ["error"], warning: ["error", "warning"], never: [] };

export function exitStatus(findings: readonly Finding[], failOn: FailOn): number {
  if (findings.some(({ check, severity }) => severity === "error" && FATAL_CHECKS.includes(check))) return EXIT.refused;
  return findings.some((finding) => FAILING[failOn].includes(finding.severity)) ? EXIT.findings : EXIT.done;
}

/** Prints findings on standard error and sets the exit status that they call for, which it also returns. */
export function reportFindings(findings: readonly Finding[], failOn: FailOn): number {
  const status = exitStatus(findings, failOn);
  process.exitCode = status;
  if (findings.length > 0) process.stderr.write(formatFindings(findings, paintFor(process.stderr)));
  return status;
}
