import { rolloutCauses } from "../apiserver/rollout.ts";
import type { RawFinding } from "../findings/finding.ts";
import type { Outcome } from "../rules/outcome.ts";
import { changesAt, describeCause } from "./blame.ts";
import type { CheckContext } from "./check.ts";
import { submissionsOf } from "./submissions.ts";

export function* restart(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  // Spares the pass without rules the pairing of every object with itself.
  if (outcomes.every(({ value, manifest }) => value === context.deployed[manifest.index]?.value)) return;
  for (const { outcome, submission } of submissionsOf(context, outcomes)) {
    const differences = rolloutCauses(submission);
    const [first] = differences;
    if (!first) continue;
    const culprit = changesAt(
      outcome,
      differences.map(({ path }) => path),
    ).at(-1);
    yield {
      check: "restart",
      message:
        `This ${submission.kind} will replace its pods. ${describeCause(differences, culprit)} ` +
        "Any change to a pod template starts a rollout.",
      remedy: "Deploy this when a rollout is welcome. Labels and annotations on the object itself restart nothing.",
      object: outcome.manifest,
      path: (culprit ?? first).path,
      rule: culprit?.rule,
    };
  }
}
