import { previouslySent } from "../../apiserver/apply.ts";
import { DEPLOYERS } from "../../apiserver/deployers.ts";
import { JOB_NAME_LABELS, JOB_UID_LABELS } from "../../apiserver/generated-fields.ts";
import { hasRecordedManifest, isLive } from "../../apiserver/live.ts";
import type { RawFinding } from "../../findings/finding.ts";
import { code, enumerate } from "../../findings/words.ts";
import { HELM_RELEASE_NAME, LAST_APPLIED } from "../../kinds/keys.ts";
import { compileGlob } from "../../match/glob.ts";
import { metadataMaps } from "../../rules/filter.ts";
import type { MetadataField } from "../../rules/model.ts";
import { didMatch } from "../../rules/outcome.ts";
import { formatPath } from "../../value/path.ts";
import { child, mappingAt, textAt } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";
import type { SubmittedOutcome } from "../submissions.ts";
import { pairsOf } from "./pairing.ts";

/** These come from the server or the deployer, and stay whatever the manifest says. */
const NEVER_LOST = new Set([
  ...Object.values(DEPLOYERS).flatMap(({ overwrites }) =>
    overwrites.flatMap(({ key, condition }) => (condition ? [] : key)),
  ),
  ...JOB_NAME_LABELS,
  ...JOB_UID_LABELS,
  LAST_APPLIED,
]);

/** Such as `kubectl.kubernetes.io/restartedAt`, which no chart wrote. */
const KUBERNETES_KEY = /^(?!app\.kubernetes\.io\/)([^/]*\.)?(kubernetes|k8s)\.io\//;

function isRemovedByRule(
  { outcome }: SubmittedOutcome,
  field: MetadataField,
  key: string,
  context: CheckContext,
): boolean {
  return context.usage.some(
    (usage) =>
      usage.rule[field].some((operation) => operation.op === "remove" && compileGlob(operation.key)(key)) &&
      didMatch(usage, outcome.manifest),
  );
}

function* lossesOf(submitted: SubmittedOutcome, context: CheckContext): Iterable<RawFinding> {
  const { outcome, submission } = submitted;
  const deployed = submission.counterpart?.value;
  if (!deployed || submission.action === "skip") return;
  // Helm keeps its record elsewhere. The object's own keys may then be a controller's, but a template's hardly are.
  const isUnsure = isLive(deployed) && !hasRecordedManifest(deployed);
  if (isUnsure && !textAt(deployed, ["metadata", "annotations", HELM_RELEASE_NAME])) return;
  const previous = isUnsure ? deployed : previouslySent({ ...submission, deployed });
  const places = context.catalog.placesOf(submission).filter(({ name }) => !isUnsure || name !== "object");
  const maps = metadataMaps(places);

  for (const { field, path } of new Map(maps.map((map) => [formatPath(map.path), map])).values()) {
    const lost = Object.keys(mappingAt(previous, path) ?? {}).filter(
      (key) =>
        [outcome.value, outcome.manifest.value].every((object) => child(mappingAt(object, path), key) === undefined) &&
        !(NEVER_LOST.has(key) && (path.length === 2 || isLive(deployed))) &&
        !(isUnsure && KUBERNETES_KEY.test(key)) &&
        !isRemovedByRule(submitted, field, key, context),
    );
    if (lost.length === 0) continue;
    const noun = lost.length === 1 ? field.slice(0, -1) : field;
    const doubt = isUnsure ? " What was added in the cluster, and not by the last release, stays." : "";
    yield {
      check: "metadata-lost",
      message: `The upgrade drops the deployed ${noun} ${enumerate(lost.map(code), 8)} from ${code(formatPath(path))}.${doubt}`,
      remedy: "If that is not meant, look for a values key that the chart has renamed, or add a rule.",
      object: outcome.manifest,
      path,
    };
  }
}

export function* metadataLost(context: CheckContext): Iterable<RawFinding> {
  if (!context.against) return;
  for (const submitted of pairsOf(context).paired) yield* lossesOf(submitted, context);
}
