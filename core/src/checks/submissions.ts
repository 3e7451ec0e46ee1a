import { createCluster, type Submission } from "../apiserver/submission.ts";
import type { Outcome } from "../rules/outcome.ts";
import { memoize } from "../value/memoize.ts";
import type { CheckContext } from "./check.ts";

export interface SubmittedOutcome {
  readonly outcome: Outcome;
  readonly submission: Submission;
}

const submitterOf = memoize((context: CheckContext) => {
  const cluster = createCluster(context);
  const known: SubmittedOutcome[] = new Array(context.outcomes.length);
  return (outcome: Outcome): SubmittedOutcome => {
    const { value, manifest } = outcome;
    const submitted = known[manifest.index] ?? { outcome, submission: cluster.submit(value, manifest) };
    known[manifest.index] = submitted;
    return submitted;
  };
});

/** Objects of the input, each paired with the deployed one that it updates. The checks of one run share the work. */
export function submissionsOf(context: CheckContext, outcomes = context.outcomes): readonly SubmittedOutcome[] {
  return outcomes.map(submitterOf(context));
}

/** The same object as it would be sent with no rules. */
export function withoutRules({ outcome: { manifest }, submission }: SubmittedOutcome): Submission {
  return submission.cluster.submit(manifest.value, manifest);
}
