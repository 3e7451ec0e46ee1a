import type { Finding } from "./finding.ts";

export const WHY_NOT_WRITTEN =
  "Mend what the rules cause, or list the check under the rule's `accept` if it is intended.";

/**
 * Whether what the rules cause forbids writing a file or offering a patch. An error always does, and only the rule's
 * `accept` lifts that. `failOn` can add the warnings.
 */
export function forbidsWriting(findings: readonly Finding[], failOn?: "error" | "warning" | "never"): boolean {
  return findings.some(
    ({ introduced, check, severity }) =>
      introduced && check !== "unreached" && (severity === "error" || severity === failOn),
  );
}
