import { DEPLOYERS, type Deployer } from "../../apiserver/deployers.ts";
import { fieldErrors, isMergedByServer, mergeErrors } from "../../apiserver/fields/field-errors.ts";
import { acceptedLists, patchErrors } from "../../apiserver/fields/patch-errors.ts";
import type { FieldProblem } from "../../apiserver/fields/problem.ts";
import { holdsFluxVariable, restsOnUnknown } from "../../apiserver/fields/unknown-values.ts";
import { metadataErrors } from "../../apiserver/metadata/validate-metadata.ts";
import { podMetadataUpdate } from "../../apiserver/pod-metadata-update.ts";
import type { Submission } from "../../apiserver/submission.ts";
import type { RawFinding } from "../../findings/finding.ts";
import type { Outcome } from "../../rules/outcome.ts";
import { formatPath, overlapsAny, type Path, startsWith } from "../../value/path.ts";
import { textAt, valueAt } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";
import { quoteFix } from "../quote-fix.ts";
import { type SubmittedOutcome, submissionsOf } from "../submissions.ts";
import { aboutField, fieldName } from "./about-field.ts";

/** Where `unknown-api` reports a wrong type. */
const IDENTITY = ["apiVersion", "metadata.name", "metadata.namespace"];

/** The manifest's problems, one for each field, without those that other checks report. */
function ownProblems(submission: Submission): FieldProblem[] {
  const problems = fieldErrors(submission).filter(({ type }) => type !== "unknown");
  if (problems.length === 0) return problems;
  const isBadMetadata = overlapsAny(metadataErrors(submission).map(({ path }) => path));
  const seen = new Set(IDENTITY.filter((path) => textAt(submission.value, path.split(".")) === undefined));
  const isServerSide = ({ type }: FieldProblem): number => Number(type === "server-side");
  return problems
    .sort((a, b) => isServerSide(a) - isServerSide(b))
    .filter(({ path }) => !isBadMetadata(path))
    .filter(({ path }) => seen.size < seen.add(formatPath(path)).size);
}

function afterMerge(submission: Submission, deployer: Deployer): FieldProblem[] {
  return mergeErrors(submission, deployer).map((problem) => ({
    ...problem,
    summary: `${problem.summary}, and the merge keeps the one that the manifest does not name, since the server or someone else set it`,
    remedy:
      submission.method === "server-side"
        ? "Make this one change to the deployed object with `kubectl patch` first, and set the old field to null there."
        : "Set the old field to null in the manifest.",
  }));
}

const isRefusedAnyway = ({ type }: FieldProblem): boolean => type !== "server-side";

/** Flux fills in `${VARIABLE}` before the server sees it. */
function mayBeFilledIn({ value }: Submission, path: Path, { family }: Deployer): boolean {
  return family === "flux" && restsOnUnknown(value, formatPath(path), holdsFluxVariable);
}

function toFinding(
  context: CheckContext,
  submitted: SubmittedOutcome,
  problem: FieldProblem,
  verdict: string,
): RawFinding {
  const { path, type, summary, remedy, needsQuotes } = problem;
  const about = aboutField(submitted, path, "invalid-field", type === "excluded" ? path.slice(0, -1) : path);
  const isAsWritten = valueAt(submitted.outcome.manifest.value, path) === valueAt(submitted.outcome.value, path);
  return {
    check: "invalid-field",
    message: `This ${submitted.submission.kind} ${verdict}: ${fieldName(path)} ${summary}.`,
    remedy,
    ...about,
    ...(needsQuotes && isAsWritten && { fix: quoteFix(context, submitted.outcome.manifest, path) }),
  };
}

export function* invalidField(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  const { deployer } = context;
  for (const submitted of submissionsOf(context, outcomes)) {
    const { outcome, submission } = submitted;
    const own = ownProblems(submission);
    const isServerSide = isMergedByServer(submission, deployer);
    const merged = [...afterMerge(submission, deployer), ...(own.some(isRefusedAnyway) ? [] : patchErrors(submission))];
    const problems = [...own, ...merged];
    const accepted = problems.length > 0 ? acceptedLists(submission) : [];
    for (const problem of problems) {
      if (problem.type === "server-side" && !isServerSide) continue;
      // A patch can fold two items with one key into one, which the server then accepts.
      const asWarning = accepted.some(({ path }) => startsWith(problem.path, path));
      const when = asWarning ? " on a first install" : problem.type === "server-side" ? " by server-side apply" : "";
      const finding = toFinding(context, submitted, problem, `would be refused${when}`);
      if (!mayBeFilledIn(submission, problem.path, deployer)) yield { ...finding, asWarning };
      else {
        const message = `${fieldName(problem.path)} depends on a variable, so it was not checked.`;
        yield { ...finding, check: "not-checked", message, remedy: "Check the manifest with its variables filled in." };
      }
    }
    if (deployer.family || isServerSide || merged.length > 0) continue;
    if (own.length === 0 && (!submission.deployed || podMetadataUpdate(submission))) continue;

    const other = DEPLOYERS["kubectl-server-side"];
    const isChanged = submission.deployed && submission.deployed.spec !== outcome.value.spec;
    const [problem] = [
      ...own.filter(({ type }) => type === "server-side"),
      ...(isChanged ? afterMerge(submission.cluster.submit(outcome.value, outcome.manifest, other), other) : []),
    ];
    if (!problem) continue;
    yield {
      ...toFinding(context, submitted, problem, "would be refused by server-side apply, as Helm 4 and Flux use it"),
      check: "deployer-dependent",
      remedy: `${problem.remedy} Name the deployer to get its verdict.`,
      setting: { name: "deployer" },
    };
  }
}
