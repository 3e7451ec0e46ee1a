export type Severity = "error" | "warning" | "note";

export interface CheckInfo {
  readonly severity: Severity;
  /** What a code scanning service shows as the heading of the check's alerts. */
  readonly title: string;
  /** What was asked could not be done. No output is trusted after such an error. */
  readonly fatal?: true;
  /** Something was left unchecked, so the absence of errors proves nothing about it. */
  readonly incomplete?: true;
}

const CATALOG = {
  immutable: { severity: "error", title: "The upgrade changes a field that cannot change" },
  "selector-mismatch": { severity: "error", title: "A workload's selector does not match its pod template" },
  "invalid-metadata": { severity: "error", title: "A label or annotation has a bad key, value or type" },
  "unknown-field": { severity: "error", title: "An object has a field that its kind lacks" },
  "invalid-field": { severity: "error", title: "A field is missing, or has a value that the server refuses" },
  "unknown-api": { severity: "error", title: "An object has no name, or a type that is not served", incomplete: true },
  "too-large": { severity: "error", title: "The annotations are too large" },
  required: { severity: "error", title: "A rule's requirement is not met" },
  "pod-security": { severity: "error", title: "A Pod violates the Pod Security level of its Namespace" },
  "no-objects": { severity: "error", title: "There is nothing to check", incomplete: true },
  syntax: { severity: "error", title: "A document cannot be read", fatal: true },
  "build-failed": { severity: "error", title: "A kustomization cannot be built", fatal: true },
  "patch-failed": { severity: "error", title: "A patch cannot be applied", fatal: true },
  "invalid-rules": { severity: "error", title: "The rules cannot be read", fatal: true },
  limit: { severity: "error", title: "The input exceeds a limit", fatal: true },

  "selector-lost": { severity: "warning", title: "A selector stops matching" },
  "selector-gained": { severity: "warning", title: "A selector starts matching" },
  "selector-gap": { severity: "warning", title: "A changed selector misses the pods that run now" },
  "selects-nothing": { severity: "warning", title: "A selector that is meant for the input's pods matches none" },
  "replicas-reset": { severity: "warning", title: "The upgrade scales a workload to one pod" },
  "no-match": { severity: "warning", title: "A rule matches nothing" },
  "cannot-fail": { severity: "warning", title: "A rule in the same file meets a requirement" },
  "secret-written": { severity: "warning", title: "A rule's Secret data is written into the repository" },
  misplaced: { severity: "warning", title: "A well-known key is where its tool does not look" },
  ineffective: { severity: "warning", title: "A label or annotation has no effect" },
  "reference-lost": { severity: "warning", title: "A key that something reads by name is removed" },
  "refused-later": { severity: "warning", title: "The object is stored, but what is made from it is refused" },
  "value-lost": { severity: "warning", title: "A list was overwritten" },
  "side-effect": { severity: "warning", title: "An edit does more than it seems to" },
  "not-edited": { severity: "warning", title: "An unsafe edit was skipped" },
  unreached: { severity: "warning", title: "Helm values cannot make a change" },
  "unused-value": { severity: "warning", title: "No template reads a value" },
  "unset-variable": { severity: "warning", title: "Flux fills in a variable that is not set" },
  "duplicate-key": { severity: "warning", title: "A mapping has a duplicate key" },
  "not-a-manifest": { severity: "warning", title: "A document has no kind", incomplete: true },
  "nothing-paired": { severity: "warning", title: "The deployed state does not match the input", incomplete: true },
  removed: { severity: "warning", title: "The upgrade removes an object" },
  ownership: { severity: "warning", title: "The deployer would refuse to take over an object or a key" },

  "metadata-lost": { severity: "note", title: "The upgrade drops a label or annotation" },
  "deployer-dependent": { severity: "note", title: "The verdict depends on who deploys" },
  "lost-in-merge": { severity: "note", title: "The deployer's patch mixes up two list items with one key" },
  restart: { severity: "note", title: "Pods will be replaced" },
  overridden: { severity: "note", title: "A later rule won" },
  "ignored-text": { severity: "note", title: "A tool's own output was dropped" },
  "alias-expanded": { severity: "note", title: "An alias was expanded" },
  "duplicate-object": { severity: "note", title: "Two objects have the same name" },
  "place-suggested": { severity: "note", title: "Something looks like metadata but is not a known place" },
  "differs-from-kubectl": { severity: "note", title: "kubectl would give another result" },
  assumption: { severity: "note", title: "A release was checked under an assumption" },
  "not-deployed": { severity: "note", title: "Nothing in the repository deploys a manifest" },
  "not-checked": { severity: "note", title: "Something could not be checked", incomplete: true },
} satisfies Record<string, CheckInfo>;

export type CheckName = keyof typeof CATALOG;

/** Every check. Each has an entry in docs/findings.md. */
export const CHECKS: Readonly<Record<CheckName, CheckInfo>> = CATALOG;

export const FATAL_CHECKS: readonly CheckName[] = (Object.keys(CHECKS) as CheckName[]).filter(
  (name) => CHECKS[name].fatal,
);

/** Whether every object went through every check. Only then does an empty list of errors mean "no problems". */
export function isFullyChecked(findings: readonly { readonly check: CheckName }[]): boolean {
  return !findings.some(({ check }) => CHECKS[check].fatal || CHECKS[check].incomplete);
}
