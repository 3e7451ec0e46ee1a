import { updateErrors } from "../apiserver/immutable/validate-update.ts";
import type { RawFinding } from "../findings/finding.ts";
import { code } from "../findings/words.ts";
import type { Outcome } from "../rules/outcome.ts";
import { formatPath } from "../value/path.ts";
import { textAt } from "../value/value.ts";
import { changesAt } from "./blame.ts";
import type { CheckContext } from "./check.ts";
import { pairingError } from "./deployed/nothing-paired.ts";
import { type SubmittedOutcome, submissionsOf } from "./submissions.ts";

/** A render often names no namespace, and a live object always does. Unpaired, nothing would be immutable. */
function missedPairing({ outcome, submission }: SubmittedOutcome): RawFinding | undefined {
  const { value, kind, kindId, counterpart, cluster } = submission;
  if (counterpart || textAt(value, ["metadata", "namespace"])) return undefined;
  const namespace = cluster
    .named(kindId, textAt(value, ["metadata", "name"]))
    .find((other) => other.namespace)?.namespace;
  if (!namespace) return undefined;
  return {
    check: "not-checked",
    message: `This ${kind} was checked as a new object. It names no namespace, and the deployed one is in ${code(namespace)}.`,
    remedy: "Set the release namespace.",
    setting: { name: "namespace", value: namespace },
    object: outcome.manifest,
  };
}

export function* notChecked(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  const lacksNamespace = context.namespace === undefined && pairingError(context)?.setting?.name !== "namespace";
  for (const submitted of submissionsOf(context, outcomes)) {
    const { outcome, submission } = submitted;
    const missed = lacksNamespace ? missedPairing(submitted) : undefined;
    if (missed) yield missed;

    for (const { uncertain, path, reason, remedy = "" } of updateErrors(submission)) {
      if (!uncertain) continue;
      const subject = path.length > 0 ? code(formatPath(path)) : `this ${submission.kind}`;
      yield {
        check: "not-checked",
        message: `The change to ${subject} was not checked, and may be refused. ${reason}`,
        remedy,
        object: outcome.manifest,
        path,
        rule: changesAt(outcome, [path]).at(-1)?.rule,
      };
    }
  }
}
