import type { Fix, Observation } from "../findings/finding.ts";
import { code } from "../findings/words.ts";
import type { Manifest } from "../manifest/model.ts";
import type { Change } from "../rules/outcome.ts";
import { objectionsTo } from "../server/immutable/objections.ts";
import type { Objection } from "../server/immutable/update.ts";
import { formatPath } from "../value/path.ts";
import { changesAt, culpritAmong, describeCause, rulesBehind } from "./cause.ts";
import type { CheckContext } from "./check.ts";
import { excludeObject, leavePlaceOut } from "./fixes.ts";
import { type Submitted, submissionsOf, withoutRules } from "./submissions.ts";

function fixFor(changes: readonly Change[], manifest: Manifest): Fix | undefined {
  const rules = rulesBehind(changes);
  // A selector's label that was changed, not added, has to stay as it is on the pods too.
  const place = (["selectors", "volumeClaims"] as const).find((name) =>
    changes.every((change) => change.place?.name === name && (name !== "selectors" || change.before === undefined)),
  );
  return place ? leavePlaceOut(rules, place) : excludeObject(rules, manifest);
}

function observe(submitted: Submitted, { path, reason, remedy, differences, inPart }: Objection): Observation {
  const { outcome, submission } = submitted;
  const field = formatPath(path);
  const isDueToRules =
    outcome.changes.length > 0 && !objectionsTo(withoutRules(submitted)).some((own) => formatPath(own.path) === field);
  const direct = changesAt(
    outcome,
    differences.map((difference) => difference.path),
  );
  // A change can reach a field from elsewhere, as `stringData` reaches `data`.
  const changes = direct.length === 0 && isDueToRules ? changesAt(outcome, [[]]) : direct;
  const culprit = culpritAmong(changes, "immutable");

  const verdict = `${field ? code(field) : `this ${submission.kind}`} ${inPart ? "cannot change in this way" : "is immutable"}`;
  return {
    check: "immutable",
    message: [`The upgrade would be refused: ${verdict}.`, describeCause(differences, culprit), reason]
      .filter(Boolean)
      .join(" "),
    remedy: remedy ?? `Leave it as it is deployed, or delete the ${submission.kind} and create it again.`,
    object: outcome.manifest,
    path,
    rule: culprit?.rule,
    fix: isDueToRules ? fixFor(changes, outcome.manifest) : undefined,
  };
}

export function* immutable(context: CheckContext): Iterable<Observation> {
  for (const submitted of submissionsOf(context)) {
    for (const objection of objectionsTo(submitted.submission)) {
      if (!objection.uncertain) yield observe(submitted, objection);
    }
  }
}
