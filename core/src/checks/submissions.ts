import type { Outcome } from "../rules/outcome.ts";
import { createCluster, type Submission } from "../server/submission.ts";
import { remember } from "../value/remember.ts";
import type { CheckContext } from "./check.ts";

export interface Submitted {
  readonly outcome: Outcome;
  readonly submission: Submission;
}

/** Each object of the input, paired with the deployed one that it updates. The checks of one run share the work. */
export const submissionsOf = remember((context: CheckContext): readonly Submitted[] => {
  const cluster = createCluster(context);
  return context.outcomes.map((outcome) => ({ outcome, submission: cluster.submit(outcome.value, outcome.manifest) }));
});

/** The same object as it would be sent with no rules. */
export function withoutRules({ outcome: { manifest }, submission }: Submitted): Submission {
  return submission.cluster.submit(manifest.value, manifest);
}
