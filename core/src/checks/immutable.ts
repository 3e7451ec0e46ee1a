import type { UpdateError } from "../apiserver/immutable/update.ts";
import { updateErrors } from "../apiserver/immutable/validate-update.ts";
import type { Submission } from "../apiserver/submission.ts";
import type { Fix, RawFinding } from "../findings/finding.ts";
import { code } from "../findings/words.ts";
import type { Manifest } from "../manifest/model.ts";
import type { Change, Outcome } from "../rules/outcome.ts";
import { formatPath } from "../value/path.ts";
import { changesAt, changeToBlame, describeCause, rulesBehind } from "./blame.ts";
import type { CheckContext } from "./check.ts";
import { orphanCommands } from "./deployed/kubectl.ts";
import { excludeObject, leavePlaceOut } from "./fixes.ts";
import { type SubmittedOutcome, submissionsOf, withoutRules } from "./submissions.ts";

function fixFor(changes: readonly Change[], manifest: Manifest): Fix | undefined {
  const rules = rulesBehind(changes);
  // A selector's label that was changed, not added, has to stay as it is on the pods too.
  const place = (["selectors", "volumeClaims"] as const).find((name) =>
    changes.every((change) => change.place?.name === name && (name !== "selectors" || change.before === undefined)),
  );
  return place ? leavePlaceOut(rules, place) : excludeObject(rules, manifest);
}

function verdictOf({ path, restricted }: UpdateError, { kind, action }: Submission): string {
  if (action === "create") return `this ${kind} exists already`;
  const subject = path.length > 0 ? code(formatPath(path)) : `this ${kind}`;
  return `${subject} ${restricted ? "cannot change in this way" : "is immutable"}`;
}

function remedyFor({ remedy }: UpdateError, submission: Submission): Pick<RawFinding, "remedy" | "commands"> {
  if (remedy) return { remedy };
  const { kind } = submission;
  const commands = orphanCommands(submission);
  if (!commands) return { remedy: `Leave it as it is deployed, or delete the ${kind} and create it again.` };
  const relabel = commands.length > 1 ? ", add the selector's new labels to what it leaves" : "";
  const claims = kind === "StatefulSet" ? " The existing claims stay as they are." : "";
  return {
    remedy: `Leave it as it is deployed. Or delete the ${kind} with \`--cascade=orphan\`, which keeps its pods running${relabel}, and then upgrade.${claims}`,
    commands,
  };
}

function toFinding(submitted: SubmittedOutcome, error: UpdateError): RawFinding {
  const { outcome, submission } = submitted;
  const { path, reason, differences } = error;
  const field = formatPath(path);
  const isDueToRules =
    outcome.changes.length > 0 && !updateErrors(withoutRules(submitted)).some((own) => formatPath(own.path) === field);
  const direct = changesAt(
    outcome,
    differences.map((difference) => difference.path),
  );
  // A change can reach a field from elsewhere, as `stringData` reaches `data`.
  const changes = direct.length === 0 && isDueToRules ? changesAt(outcome, [[]]) : direct;
  const culprit = changeToBlame(changes, "immutable");

  return {
    check: "immutable",
    message: [
      `The upgrade would be refused: ${verdictOf(error, submission)}.`,
      describeCause(differences, culprit),
      reason,
    ]
      .filter(Boolean)
      .join(" "),
    ...remedyFor(error, submission),
    object: outcome.manifest,
    path,
    rule: culprit?.rule,
    fix: isDueToRules ? fixFor(changes, outcome.manifest) : undefined,
  };
}

export function* immutable(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  for (const submitted of submissionsOf(context, outcomes)) {
    for (const error of updateErrors(submitted.submission)) {
      if (!error.uncertain) yield toFinding(submitted, error);
    }
  }
}
