export type Severity = "error" | "warning" | "note";

/** Every check, with the severity of its findings. Each has an entry in docs/findings.md. */
export const SEVERITY_OF = {
  immutable: "error",
  "selector-mismatch": "error",
  "invalid-metadata": "error",
  "too-large": "error",
  syntax: "error",
  "patch-failed": "error",
  "invalid-rules": "error",
  limit: "error",

  "selector-lost": "warning",
  "selector-gained": "warning",
  "selector-gap": "warning",
  "no-match": "warning",
  misplaced: "warning",
  "value-lost": "warning",
  "side-effect": "warning",
  "not-edited": "warning",
  unreached: "warning",
  "duplicate-key": "warning",
  "not-a-manifest": "warning",

  restart: "note",
  overridden: "note",
  "ignored-text": "note",
  "alias-expanded": "note",
  "duplicate-object": "note",
  "place-suggested": "note",
  "differs-from-kubectl": "note",
  "not-checked": "note",
} as const satisfies Record<string, Severity>;

export type CheckName = keyof typeof SEVERITY_OF;

/** Checks that mean "what was asked could not be done". No output is trusted after an error of theirs. */
export const FATAL_CHECKS: readonly CheckName[] = ["syntax", "patch-failed", "invalid-rules", "limit"];
