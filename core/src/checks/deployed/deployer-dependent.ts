import { hasDeployerAnnotation } from "../../apiserver/apply-plan.ts";
import { DEPLOYERS, type DeployerName } from "../../apiserver/deployers.ts";
import { updateErrors } from "../../apiserver/immutable/validate-update.ts";
import { hasSignificantNull } from "../../apiserver/pod-metadata-update.ts";
import { oversizedFields } from "../../apiserver/size.ts";
import type { Submission } from "../../apiserver/submission.ts";
import type { RawFinding } from "../../findings/finding.ts";
import { code, enumerate } from "../../findings/words.ts";
import type { Outcome } from "../../rules/outcome.ts";
import { getOrCreate } from "../../value/maps.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { changesAt } from "../blame.ts";
import type { CheckContext } from "../check.ts";
import { type SubmittedOutcome, submissionsOf } from "../submissions.ts";

interface Rejection {
  readonly path: Path;
  readonly reason: string;
}

function rejectionOf(submission: Submission): Rejection | undefined {
  const error = updateErrors(submission).find(({ uncertain }) => !uncertain);
  if (error && submission.action === "create") return { path: [], reason: "the hook exists already" };
  if (error) return { path: error.path, reason: `${code(formatPath(error.path))} cannot change` };
  const [oversized] = oversizedFields(submission);
  return oversized && { path: oversized.path, reason: "it is too large" };
}

/** Deployers that apply an object in the same way get the same answer, so each way is simulated once. */
function rejectionsUnder({ outcome, submission }: SubmittedOutcome, deployers: readonly DeployerName[]) {
  const planOf = ({ method, action }: Submission): string => `${method} ${action}`;
  const byPlan = new Map([[planOf(submission), submission]]);
  return deployers.map((deployer) => {
    const other = submission.cluster.submit(outcome.value, outcome.manifest, DEPLOYERS[deployer]);
    return rejectionOf(getOrCreate(byPlan, planOf(other), () => other));
  });
}

function titles(names: readonly DeployerName[]): string {
  return enumerate(names.map((name) => DEPLOYERS[name].title));
}

function underAnyDeployer(
  submitted: SubmittedOutcome,
  names: readonly DeployerName[],
): [Rejection, string] | undefined {
  const rejections = rejectionsUnder(submitted, names);
  const rejection = rejections.find(Boolean);
  const accepting = names.filter((_, index) => !rejections[index]);
  if (!rejection || accepting.length === 0) return undefined;
  const refusing = names.filter((name) => !accepting.includes(name));
  return [
    rejection,
    `This ${submitted.submission.kind} goes through only under ${titles(accepting)}. Under ${titles(refusing)} it is refused, because ${rejection.reason}.`,
  ];
}

/** Helm 4 goes on merging as Helm 3 did, for a release that Helm 3 installed. */
function underEarlierHelm(submitted: SubmittedOutcome): [Rejection, string] | undefined {
  const rejection = rejectionOf(submitted.submission) ? undefined : rejectionsUnder(submitted, ["helm3"])[0];
  return (
    rejection && [
      rejection,
      `If Helm 3 installed this release, this ${submitted.submission.kind} is refused, because ${rejection.reason}. Helm 4 keeps the way of merging that a release began with.`,
    ]
  );
}

/** The objects whose verdict would be another one under another deployer. */
export function* deployerDependent(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  const { family, method, candidates } = context.deployer;
  const isHelm4 = family === "helm" && method === "server-side";
  if (!candidates && !isHelm4) return;
  for (const submitted of submissionsOf(context, outcomes)) {
    const { outcome, submission } = submitted;
    if (!hasDeployerAnnotation(submission.value) && !hasSignificantNull(submission.value)) continue;
    const found = candidates ? underAnyDeployer(submitted, candidates) : underEarlierHelm(submitted);
    if (!found) continue;
    const [{ path }, message] = found;
    yield {
      check: "deployer-dependent",
      message,
      remedy: isHelm4
        ? "For a release that Helm 3 installed, check with Helm 3 as the deployer."
        : "Name the deployer to get its verdict.",
      object: outcome.manifest,
      path,
      rule: changesAt(outcome, path.length > 0 ? [path] : []).at(-1)?.rule,
      setting: { name: "deployer", value: isHelm4 ? "helm3" : undefined },
    };
  }
}
