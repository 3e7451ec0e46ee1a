import { previouslySent } from "../../apiserver/apply.ts";
import {
  BASELINE,
  ENFORCE_LABEL,
  ENFORCE_VERSION_LABEL,
  enforcedPolicy,
  type PodSecurityLevel,
  type PodSecurityViolation,
  violationsOf,
} from "../../apiserver/pod-security.ts";
import type { Submission } from "../../apiserver/submission.ts";
import type { RawFinding } from "../../findings/finding.ts";
import { code, enumerate } from "../../findings/words.ts";
import { wrappedManifestAt } from "../../kinds/discover.ts";
import { refOf } from "../../manifest/describe.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { equal, listAt, type Mapping, mappingAt, textAt } from "../../value/value.ts";
import { changesAt, rulesBehind } from "../blame.ts";
import type { CheckContext } from "../check.ts";
import { excludeObject } from "../fixes.ts";
import { type KnownNamespace, namespaceOf, namespacesOf } from "../namespaces.ts";
import { type SubmittedOutcome, submissionsOf } from "../submissions.ts";

const LEVEL_PATHS = [ENFORCE_LABEL, ENFORCE_VERSION_LABEL].map((key) => ["metadata", "labels", key]);
const levelOf = (namespace: Mapping | undefined): string | undefined =>
  textAt(namespace, ["metadata", "labels", ENFORCE_LABEL]);

/** Pods that their Namespace's Pod Security level shuts out. The server refuses a Pod at once, but stores a workload. */
export function* podSecurity(context: CheckContext): Iterable<RawFinding> {
  if (namespacesOf(context).size === 0) return;
  const submissions = submissionsOf(context);
  for (const submitted of submissions) {
    const { submission } = submitted;
    const namespace = submission.namespace === undefined ? undefined : namespaceOf(submission.value, context);
    if (!namespace || submission.kindId === "PodTemplate.core") continue;
    const own = namespace.outcome && submissions[namespace.outcome.manifest.index];
    const earlier = own && [own.outcome.manifest.value, previouslySent(own.submission)];
    // A Namespace says `privileged` where the cluster's default is stricter, so that is what it falls back to.
    const fallsBack = !levelOf(namespace.value) && earlier?.some((each) => levelOf(each) === "privileged");
    const policy = fallsBack ? BASELINE : enforcedPolicy(namespace.value);
    if (!policy) continue;

    const templates = context.catalog.podTemplatesOf(submission);
    const isComplete = context.catalog.knownPlacesOf(submission).builtIn || submission.kindId === "Rollout.argoproj.io";
    const findings: RawFinding[] = [];
    for (const template of templates) {
      // A wrapped manifest may be bound for another namespace, or another cluster.
      if (wrappedManifestAt(submission.value, template)) continue;
      const violations = violationsOf(mappingAt(submission.value, template) ?? {}, policy).filter(
        ({ isMissing }) => isComplete || !isMissing,
      );
      if (violations.length > 0)
        findings.push(toFinding(submitted, template, violations, namespace, fallsBack ? undefined : policy));
    }
    yield* findings.length > 0 || isComplete ? findings : unknownPods(submitted, namespace, policy, context);
  }
}

/** An operator writes most of its pods' spec itself, so a new level may shut them out though the object shows no cause. */
function unknownPods(
  { outcome, submission }: SubmittedOutcome,
  namespace: KnownNamespace,
  { level }: PodSecurityLevel,
  { catalog }: CheckContext,
): RawFinding[] {
  const rule = namespace.outcome && changesAt(namespace.outcome, LEVEL_PATHS).at(-1)?.rule;
  const { table } = catalog.knownPlacesOf(submission);
  const hasPods = table
    ? table.some(({ name, reachesPods, helperPods }) => (name === "pods" && !helperPods) || reachesPods)
    : catalog.podTemplatesOf(submission).some((template) => !wrappedManifestAt(submission.value, template));
  if (!rule || !hasPods) return [];
  return [
    {
      check: "not-checked",
      message: `An operator completes the pods of this ${submission.kind}, so kubestamp cannot tell whether the Pod Security level ${code(level)} admits them.`,
      remedy:
        "Set the level with `kubectl label --dry-run=server` first. That lists the running pods which violate it.",
      object: outcome.manifest,
      rule,
    },
  ];
}

/** A pod that exists is judged again only when one of its images changes. */
function isEvaluatedNow({ kindId, value, deployed }: Submission): boolean {
  const images = (pod: Mapping): (string | null)[] =>
    ["containers", "initContainers"].flatMap((list) =>
      listAt(pod, ["spec", list]).map((each) => textAt(each, ["image"]) ?? null),
    );
  return kindId === "Pod.core" && (!deployed || !equal(images(deployed), images(value)));
}

function describeViolations(violations: readonly PodSecurityViolation[]): string {
  const fields = (missing: boolean): string =>
    enumerate(
      violations.filter(({ isMissing = false }) => isMissing === missing).map(({ path }) => code(formatPath(path))),
      3,
    );
  const [forbidden, missing] = [fields(false), fields(true)];
  return [forbidden && `forbids the value of ${forbidden}`, missing && `needs a safe value in ${missing}`]
    .filter(Boolean)
    .join(", and ");
}

function toFinding(
  { outcome, submission }: SubmittedOutcome,
  template: Path,
  violations: readonly PodSecurityViolation[],
  namespace: KnownNamespace,
  policy: PodSecurityLevel | undefined,
): RawFinding {
  const paths = violations.map(({ path }) => [...template, ...path]);
  const relabelling = namespace.outcome ? changesAt(namespace.outcome, LEVEL_PATHS) : [];
  const name = code(submission.namespace ?? "");
  const isRefused = policy !== undefined && isEvaluatedNow(submission);
  const subject =
    submission.kindId === "Pod.core"
      ? `This Pod${isRefused ? "" : ", when it is created again,"}`
      : `New pods of this ${submission.kind}`;
  return {
    check: isRefused ? "pod-security" : "refused-later",
    message: policy
      ? `${subject} would be refused. Namespace ${name} enforces the Pod Security level ${code(policy.level)}, which ${describeViolations(violations)}.`
      : `${subject} may be refused. Namespace ${name} loses its level \`privileged\` and falls back to the cluster's default. ` +
        `Any stricter level ${describeViolations(violations)}.`,
    remedy:
      "Keep the Namespace at a level that admits these pods, or change the pods. The `warn` label tries a level out without refusing anything.",
    object: outcome.manifest,
    path: paths[0],
    rule: (relabelling.at(-1) ?? changesAt(outcome, paths).at(-1))?.rule,
    related: namespace.outcome && [refOf(namespace.outcome.manifest)],
    fix: namespace.outcome && excludeObject(rulesBehind(relabelling), namespace.outcome.manifest),
  };
}
