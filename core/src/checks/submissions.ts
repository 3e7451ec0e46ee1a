import { createCluster, type Submission } from "../apiserver/submission.ts";
import type { Outcome } from "../rules/outcome.ts";
import { memoize } from "../value/memoize.ts";
import type { CheckContext } from "./check.ts";

export interface SubmittedOutcome {
  readonly outcome: Outcome;
  readonly submission: Submission;
}

/** Each object of the input, paired with the deployed one that it updates. The checks of one run share the work. */
export const submissionsOf = memoize((context: CheckContext): readonly SubmittedOutcome[] => {
  const cluster = createCluster(context);
  return context.outcomes.map((outcome) => ({ outcome, submission: cluster.submit(outcome.value, outcome.manifest) }));
});

/** The same object as it would be sent with no rules. */
export function withoutRules({ outcome: { manifest }, submission }: SubmittedOutcome): Submission {
  return submission.cluster.submit(manifest.value, manifest);
}
