import { isHook } from "../../apiserver/hooks.ts";
import { isLive } from "../../apiserver/live.ts";
import { HELM_RELEASE_NAME, HELM_RELEASE_NAMESPACE, LAST_APPLIED } from "../../kinds/keys.ts";
import { chartNameOf } from "../../manifest/helm-source.ts";
import type { Manifest } from "../../manifest/model.ts";
import { commonest } from "../../value/maps.ts";
import { memoize } from "../../value/memoize.ts";
import { listAt, textAt } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";
import { type SubmittedOutcome, submissionsOf } from "../submissions.ts";

/** How the input's objects line up with the deployed state. */
export interface DeployedPairing {
  readonly paired: readonly SubmittedOutcome[];
  readonly added: readonly SubmittedOutcome[];
  /** The deployed objects of the same release that the input lacks. */
  readonly removed: readonly Manifest[];
}

function marked({ value }: Manifest, map: string, ...keys: string[]): string | undefined {
  const values = keys.map((key) => textAt(value, ["metadata", map, key]));
  return values[0] === undefined ? undefined : values.join("/");
}

/** What a deployer writes on an object to say whose it is. */
function trackingId(object: Manifest): string | undefined {
  const flux = "kustomize.toolkit.fluxcd.io";
  return (
    marked(object, "annotations", HELM_RELEASE_NAME, HELM_RELEASE_NAMESPACE) ??
    marked(object, "annotations", "argocd.argoproj.io/tracking-id")?.split(":")[0] ??
    marked(object, "labels", `${flux}/name`, `${flux}/namespace`)
  );
}

function instanceLabel(object: Manifest): string | undefined {
  return marked(object, "labels", "app.kubernetes.io/instance") ?? marked(object, "labels", "release");
}

/** The marks of a release, the most reliable first. The first that an object has decides. */
const RELEASE_MARKS = [trackingId, chartNameOf, instanceLabel];

/** A cluster also holds what controllers made, and those copy their owner's labels and annotations. */
function wasApplied(object: Manifest): boolean {
  if (!isLive(object.value)) return true;
  if (listAt(object.value, ["metadata", "ownerReferences"]).length > 0) return false;
  return trackingId(object) !== undefined || marked(object, "annotations", LAST_APPLIED) !== undefined;
}

/** One release of Helm may render an object that another owns. That does not make the other's objects its own. */
function withoutOtherReleases(members: readonly Manifest[], { release, outcomes }: CheckContext): readonly Manifest[] {
  const nameOf = (object: Manifest): string | undefined => marked(object, "annotations", HELM_RELEASE_NAME);
  const isOneChart = new Set(outcomes.map(({ manifest }) => chartNameOf(manifest))).size === 1 && release.chart;
  const stated = release.guessed.includes("name") ? undefined : release.name;
  const own = stated ?? (isOneChart ? commonest(members.flatMap((member) => nameOf(member) ?? [])) : undefined);
  return own === undefined ? members : members.filter((member) => (nameOf(member) ?? own) === own);
}

function releaseMatcher(members: readonly Manifest[]): (object: Manifest) => boolean {
  const marks = RELEASE_MARKS.map((markOf) => ({ markOf, known: new Set(members.map(markOf)) }));
  // Beside a render or live objects, a plain manifest is only context, such as a StorageClass.
  const arePlainManifests = members.some(({ source, value }) => source === null && !isLive(value));
  return (object) => {
    const mark = marks.find(({ markOf }) => markOf(object) !== undefined);
    if (mark) return mark.known.has(mark.markOf(object));
    return arePlainManifests && !isLive(object.value);
  };
}

export const pairsOf = memoize((context: CheckContext): DeployedPairing => {
  const submissions = submissionsOf(context);
  const members = submissions.flatMap(({ submission }) => submission.counterpart ?? []);
  const isInRelease = releaseMatcher(withoutOtherReleases(members, context));
  const added = submissions.filter(({ submission }) => !submission.counterpart);
  // While its namespace is unknown, an object may be the deployed one of that name in any namespace.
  const sameName = added.flatMap(({ submission: { isNamespaceKnown, cluster, kindId }, outcome }) =>
    isNamespaceKnown ? [] : cluster.named(kindId, outcome.manifest.name ?? undefined),
  );
  // The deployed state may list an object twice, as the output of two commands does.
  const idOf = ({ group, kind, namespace, name }: Manifest): string =>
    JSON.stringify([group, kind, namespace ?? context.release.namespace ?? "default", name]);
  const pairedIds = new Set([...members, ...sameName].map(idOf));
  return {
    paired: submissions.filter(({ submission }) => submission.counterpart),
    added,
    // A hook is not part of a release, so no upgrade removes it.
    removed: context.deployed.filter(
      (object) =>
        !pairedIds.has(idOf(object)) &&
        object.name &&
        !isHook(object.value) &&
        wasApplied(object) &&
        isInRelease(object),
    ),
  };
});
