import { mismatchOf } from "../apiserver/own-selector.ts";
import type { RawFinding } from "../findings/finding.ts";
import type { Outcome } from "../rules/outcome.ts";
import { changesAt, changeToBlame, describeCause, rulesBehind } from "./blame.ts";
import type { CheckContext } from "./check.ts";
import { excludeObject } from "./fixes.ts";
import { submissionsOf, withoutRules } from "./submissions.ts";

export function* selectorMismatch(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  for (const submitted of submissionsOf(context, outcomes)) {
    const { outcome, submission } = submitted;
    const mismatch = mismatchOf(submission);
    if (!mismatch) continue;
    const changes = changesAt(outcome, mismatch.causes);
    const culprit = changeToBlame(changes, "selector-mismatch");
    const isDueToRules = culprit !== undefined && !mismatchOf(withoutRules(submitted));
    const verdict = `This ${submission.kind} would be refused: ${mismatch.summary}.`;
    yield {
      check: "selector-mismatch",
      message: [verdict, describeCause([], culprit), mismatch.reason].filter(Boolean).join(" "),
      remedy: mismatch.remedy,
      object: outcome.manifest,
      path: mismatch.path,
      rule: culprit?.rule,
      fix: isDueToRules ? excludeObject(rulesBehind(changes), outcome.manifest) : undefined,
    };
  }
}
