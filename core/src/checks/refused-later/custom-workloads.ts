import { previouslySent } from "../../apiserver/apply.ts";
import { updateErrors } from "../../apiserver/immutable/validate-update.ts";
import type { Submission } from "../../apiserver/submission.ts";
import type { CheckName } from "../../findings/catalog.ts";
import type { RawFinding } from "../../findings/finding.ts";
import { code } from "../../findings/words.ts";
import type { KindCatalog } from "../../kinds/catalog.ts";
import { lastKey, resourceNodes, wrappedManifestAt } from "../../kinds/discover.ts";
import { specAt } from "../../kinds/place-spec.ts";
import { isClaimTemplate } from "../../kinds/possible-places.ts";
import { findOwnSelectors } from "../../relations/own-selectors.ts";
import type { Outcome } from "../../rules/outcome.ts";
import { diffUnder, type ValueDifference } from "../../value/diff.ts";
import { formatPath, overlaps, type Path } from "../../value/path.ts";
import { child, isList, type Mapping, mappingAt, textAt, type Value, valueAt } from "../../value/value.ts";
import { changesAt, changeToBlame, describeCause, rulesBehind } from "../blame.ts";
import type { CheckContext } from "../check.ts";
import { excludeObject, leavePlaceOut } from "../fixes.ts";
import { submissionsOf } from "../submissions.ts";

/** A part of a custom resource that a built-in workload could not change, or not without new pods. */
interface SensitivePart {
  readonly path: Path;
  readonly check: CheckName;
  readonly reason: string;
  readonly remedy: string;
  /** A change of size is the one that operators know how to make. */
  readonly mayResize?: boolean;
}

const KEEP_IT = "Leave it as it is deployed, or create the object again under a new name.";

/** Kinds that start something new from their template each time, and leave alone what they have started. */
const STARTS_AFRESH = /Template$|Cron|Schedule|Scaled|Workflow|Pipeline|Task|Config$|Run$|^Sensor$/;

/** kubernetes-sigs/jobset: pkg/webhooks; volcano-sh/volcano: pkg/webhooks/admission/jobs/validate. */
const FIXED_TEMPLATES = new Set(["JobSet.jobset.x-k8s.io", "Job.batch.volcano.sh"]);

/** Changes to a deployed custom workload that its CRD lets through, or whose CRD is not at hand. */
export function* changedCustomWorkload(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  const { catalog } = context;
  for (const { outcome, submission } of submissionsOf(context, outcomes)) {
    const { deployed, value } = submission;
    if (!deployed || deployed === value || catalog.knownPlacesOf(submission).builtIn) continue;
    // Without the last manifest, what only the live object has may be the operator's.
    const previous = previouslySent(submission);
    const before = previous?.kind ? previous : deployed;
    const parts = [selectors, claimTemplates, podTemplates].flatMap((find) => find(submission, catalog));
    for (const { path, check, reason, remedy, mayResize } of parts) {
      const differences = differencesAt(before, value, path).filter(
        (each) => (before === previous || each.after !== undefined) && !(mayResize && each.path.includes("resources")),
      );
      if (
        differences.length === 0 ||
        updateErrors(submission).some((error) => !error.uncertain && overlaps(error.path, path))
      )
        continue;
      const changes = changesAt(
        outcome,
        differences.map((each) => each.path),
      );
      const culprit = changeToBlame(changes, check);
      const place = culprit?.place?.name;
      const canLeaveOut = place && changes.every((each) => each.place?.name === place && each.before === undefined);
      const rules = check === "restart" ? [] : rulesBehind(changes);
      yield {
        check,
        message: `${code(formatPath(path))} changes in a deployed ${submission.kind}. ${describeCause(differences, culprit)} ${reason}`,
        remedy,
        object: outcome.manifest,
        path: culprit?.path ?? path,
        rule: culprit?.rule,
        fix: canLeaveOut && place !== "pods" ? leavePlaceOut(rules, place) : excludeObject(rules, outcome.manifest),
      };
    }
  }
}

function selectors(submission: Submission, catalog: KindCatalog): SensitivePart[] {
  const spec = mappingAt(submission.value, ["spec"]);
  const isWorkload = child(spec, "selector") && (child(spec, "template") ?? child(spec, "workloadRef"));
  const paths = [
    ...(isWorkload ? [["spec", "selector"]] : []),
    ...findOwnSelectors(submission, catalog).map(({ path }) => path),
  ];
  if (!isWorkload && STARTS_AFRESH.test(submission.kind)) return [];
  return [...new Map(paths.map((path) => [formatPath(path), path])).values()].map((path) => {
    const wrapped = wrappedManifestAt(submission.value, path);
    const reason =
      wrapped?.group === "apps"
        ? `The selector of a ${wrapped.kind} is immutable, so the wrapped manifest would be refused when it is applied.`
        : "A workload's controller either refuses a new selector, or leaves what the old one selected running with no owner.";
    return { path, check: "refused-later", reason, remedy: KEEP_IT };
  });
}

function claimTemplates({ value, group, kind }: Submission, catalog: KindCatalog): SensitivePart[] {
  if (STARTS_AFRESH.test(kind) || /Job/.test(kind)) return [];
  const parts = resourceNodes(value)
    .filter((node) => isClaimTemplate(node) && /claimTemplates?$/i.test(lastKey(node.path)))
    .filter(({ path, inPolicy }) => !inPolicy && !path.includes("ephemeral"))
    .map(({ path }): SensitivePart => {
      const known = specAt(catalog.knownPlacesOf({ group, kind }).table, [...path, "metadata", "labels"])?.onChange;
      return {
        path: typeof path.at(-1) === "number" ? path.slice(0, -1) : path,
        check: "refused-later",
        reason:
          "A StatefulSet's claim templates cannot change, so operators refuse such a change, ignore it, or create the StatefulSet again.",
        ...known,
        mayResize: known?.check !== "side-effect",
        remedy: "Leave the template as it is deployed, and label the existing claims directly.",
      };
    });
  return [...new Map(parts.map((part) => [formatPath(part.path), part])).values()];
}

function podTemplates(submission: Submission, catalog: KindCatalog): SensitivePart[] {
  const { kind, kindId, value } = submission;
  // The tables of the `restart` check speak for the known kinds.
  if (STARTS_AFRESH.test(kind) || catalog.knownPlacesOf(submission).table) return [];
  return catalog.podTemplatesOf(submission).flatMap((path): SensitivePart | [] => {
    const wrapped = wrappedManifestAt(value, path);
    const workload = wrapped ?? submission;
    // As in Katib's `trialTemplate`, from which each trial gets a Job of its own.
    if (wrapped?.kind === "Job" && wrapped.path.some((step) => /Template$/.test(String(step)))) return [];
    if (/Cron|^Pod$/.test(workload.kind) || valueAt(workload.value, ["spec", "suspend"]) === true) return [];
    if (!/Job(Set)?$/.test(workload.kind)) {
      const reason = "Most controllers replace their pods when the template changes.";
      return { path, check: "restart", reason, remedy: "Deploy this when a rollout is welcome." };
    }
    const reason =
      wrapped?.group === "batch" || FIXED_TEMPLATES.has(kindId)
        ? `The pod template of a ${workload.kind} is immutable, so the change would be refused.`
        : "A Job's template is immutable, and operators of such kinds tend to refuse or ignore a change too.";
    return { path, check: "refused-later", reason, remedy: KEEP_IT };
  });
}

/** Empty for a part of something new, such as a node set with a new name. */
function differencesAt(before: Mapping, after: Mapping, path: Path): ValueDifference[] {
  const nameOf = (item: Value | undefined): string | undefined =>
    textAt(item, ["name"]) ?? textAt(item, ["metadata", "name"]);
  let [old, now]: (Value | undefined)[] = [before, after];
  for (const step of path) {
    if (old === undefined) return [];
    now = child(now, step);
    const name = nameOf(now);
    old = isList(old) && name !== undefined ? old.find((item) => nameOf(item) === name) : child(old, step);
  }
  if (old === undefined && lastKey(path) === "selector") return [];
  return diffUnder(path, old, now);
}
