import { previouslySent } from "../../apiserver/apply.ts";
import {
  ARGO_DELETE_POLICY,
  ARGO_HOOK,
  FLUX_FORCE,
  FLUX_PRUNE,
  FLUX_SSA,
  HELM_DELETE_POLICY,
  HELM_HOOK,
  hasSetting,
  settingsOf,
} from "../../apiserver/deployer-keys.ts";
import type { Deployer } from "../../apiserver/deployers.ts";
import { isHelmHook, isHook, runsAtHelmUpgrade } from "../../apiserver/hooks.ts";
import type { RawFinding } from "../../findings/finding.ts";
import { code } from "../../findings/words.ts";
import { SYNC_OPTIONS } from "../../kinds/keys.ts";
import type { Outcome } from "../../rules/outcome.ts";
import { groupBy } from "../../value/maps.ts";
import { child, type Mapping, textAt, valueAt } from "../../value/value.ts";
import { changesAt, rulesBehind } from "../blame.ts";
import type { CheckContext } from "../check.ts";
import { excludeObject } from "../fixes.ts";
import { submissionsOf } from "../submissions.ts";

/** A change of a well-known key that decides when a deployed object is deleted. The sources are those of the keys' rows. */
interface Transition {
  readonly key: string;
  readonly readBy: readonly Deployer["family"][];
  readonly happens: (before: Mapping, after: Mapping) => boolean;
  /** False if the object is not deleted for it. */
  readonly deletes?: boolean;
  readonly message: string;
  readonly remedy: string;
}

/** Deleting one of these deletes data. */
const HOLDS_DATA = ["PersistentVolumeClaim", "PersistentVolume", "Namespace", "CustomResourceDefinition"];
/** Helm never deletes a hook that is a CRD. */
const DELETED_WITH_DATA = HOLDS_DATA.filter((kind) => kind !== "CustomResourceDefinition");
const RUNS_ONCE = ["Job", "Pod"];

const isKind = (object: Mapping, kinds: readonly string[]): boolean => kinds.includes(textAt(object, ["kind"]) ?? "");
const isArgoHook = (object: Mapping): boolean => settingsOf(object, ARGO_HOOK).some((hook) => hook !== "Skip");
const isReplaced = (object: Mapping): boolean =>
  ["Force=true", "Replace=true"].every((each) => hasSetting(object, SYNC_OPTIONS, each));

/** A Job gets its selector in the cluster, and a claim its volume. */
function isCompletedInCluster(object: Mapping): boolean {
  if (isKind(object, ["PersistentVolumeClaim"])) return !textAt(object, ["spec", "volumeName"]);
  return object.apiVersion === "batch/v1" && isKind(object, ["Job"]) && !valueAt(object, ["spec", "selector"]);
}

function protection(key: string, values: string[], readBy: Transition["readBy"], when: string): Transition {
  const option = values[0]?.replace(/=.*/, "=") ?? "";
  // A list that is overwritten with other items is the matter of `value-lost`.
  const isOverwritten = (after: Mapping): boolean =>
    key === SYNC_OPTIONS &&
    settingsOf(after, key).length > 0 &&
    !settingsOf(after, key).some((item) => item.startsWith(option));
  return {
    key,
    readBy,
    happens: (before, after) =>
      hasSetting(before, key, ...values) && !hasSetting(after, key, ...values) && !isOverwritten(after),
    message: `loses the protection of ${code(`${key}: ${values[0]}`)}, so it would be deleted ${when}.`,
    remedy: "Keep the key, unless the object may be deleted.",
  };
}

function deletedAfterRun(key: string, policy: string, readBy: Transition["readBy"]): Transition {
  return {
    key,
    readBy,
    happens: (before, after) =>
      isHook(before) &&
      isHook(after) &&
      !hasSetting(before, key, policy) &&
      hasSetting(after, key, policy) &&
      isKind(after, DELETED_WITH_DATA),
    message: `is a hook that gains ${code(policy)}, so it is deleted after its next run.`,
    remedy: "Keep that policy to hooks that hold no data.",
  };
}

const TRANSITIONS: readonly Transition[] = [
  {
    key: HELM_HOOK,
    readBy: ["helm", "argocd"],
    happens: (before, after) => !isHook(before) && isHelmHook(after),
    message:
      "becomes a hook, and so leaves the release. The next upgrade deletes it, and by default so does each later run of the hook.",
    remedy: "Give the hook a name of its own, and leave the deployed object as it is.",
  },
  {
    key: ARGO_HOOK,
    readBy: ["argocd"],
    happens: (before, after) => !isHook(before) && isArgoHook(after),
    message: "becomes a hook. By default, Argo CD then deletes it and creates it again at each sync.",
    remedy: "To order objects without deleting them, use `argocd.argoproj.io/sync-wave`.",
  },
  {
    key: HELM_HOOK,
    readBy: ["helm"],
    happens: (before, after) =>
      isHelmHook(before) && !isHelmHook(after) && !hasSetting(before, HELM_DELETE_POLICY, "hook-succeeded"),
    deletes: false,
    message:
      "stops being a hook. What the hook left in the cluster does not belong to the release, so Helm may refuse to take it over. " +
      "From then on it is an ordinary object, which an upgrade updates in place.",
    remedy: "Delete the object that the hook left before the upgrade, or give it Helm's ownership keys.",
  },
  {
    key: ARGO_HOOK,
    readBy: ["argocd"],
    happens: (before, after) => isArgoHook(before) && !isHook(after),
    deletes: false,
    message: "stops being a hook. Argo CD then updates it in place, and no longer creates it again at each sync.",
    remedy: "Keep the annotation, unless the object is meant to stay.",
  },
  {
    key: HELM_HOOK,
    readBy: ["helm"],
    happens: (before, after) =>
      isHelmHook(before) &&
      !runsAtHelmUpgrade(before) &&
      runsAtHelmUpgrade(after) &&
      isKind(after, DELETED_WITH_DATA) &&
      (settingsOf(after, HELM_DELETE_POLICY).length === 0 ||
        hasSetting(after, HELM_DELETE_POLICY, "before-hook-creation")),
    message: "is a hook that now runs at upgrades too, so Helm deletes it and creates it again at each one.",
    remedy: "Keep this hook to the install.",
  },
  deletedAfterRun(HELM_DELETE_POLICY, "hook-succeeded", ["helm", "argocd"]),
  deletedAfterRun(ARGO_DELETE_POLICY, "HookSucceeded", ["argocd"]),
  {
    key: FLUX_SSA,
    readBy: ["flux"],
    happens: (before, after) =>
      hasSetting(before, FLUX_SSA, "ifnotpresent") && !hasSetting(after, FLUX_SSA, "ifnotpresent", "ignore"),
    deletes: false,
    message: "is no longer applied only once, so Flux overwrites what has changed in it since it was created.",
    remedy: "Keep the key, if something in the cluster fills this object in.",
  },
  {
    key: SYNC_OPTIONS,
    readBy: ["argocd"],
    happens: (before, after) => !isReplaced(before) && isReplaced(after) && !isKind(after, RUNS_ONCE),
    message: "gains `Force=true` and `Replace=true`, so Argo CD deletes it and creates it again at each sync.",
    remedy: "Keep those options to Jobs.",
  },
  {
    key: SYNC_OPTIONS,
    readBy: ["argocd"],
    happens: (before, after) =>
      !hasSetting(before, SYNC_OPTIONS, "Replace=true") &&
      hasSetting(after, SYNC_OPTIONS, "Replace=true") &&
      !isReplaced(after) &&
      !isHook(after) &&
      isCompletedInCluster(after),
    deletes: false,
    message:
      "gains `Replace=true`. The cluster has filled in an immutable field that the manifest lacks, so the server refuses the replacement at each sync.",
    remedy: "Keep that option away from Jobs and claims.",
  },
  {
    key: FLUX_FORCE,
    readBy: ["flux"],
    happens: (before, after) =>
      !hasSetting(before, FLUX_FORCE, "enabled") &&
      hasSetting(after, FLUX_FORCE, "enabled") &&
      isKind(after, HOLDS_DATA),
    message: "may now be deleted and created again by Flux, whenever an immutable field changes.",
    remedy: "Keep that key to objects that hold no data.",
  },
  protection("helm.sh/resource-policy", ["keep"], ["helm", "argocd"], "with the release, or when the chart drops it"),
  protection(SYNC_OPTIONS, ["Prune=false", "Prune=confirm"], ["argocd"], "when it leaves the application's source"),
  protection(SYNC_OPTIONS, ["Delete=false", "Delete=confirm"], ["argocd"], "with the application"),
  protection(FLUX_PRUNE, ["disabled"], ["flux"], "with the Kustomization, or when it leaves the source"),
];

const KEYS = [...new Set(TRANSITIONS.map(({ key }) => key))];

function changesAnyKey(before: Mapping, after: Mapping): boolean {
  return ["annotations", "labels"].some((map) => {
    const [old, now] = [valueAt(before, ["metadata", map]), valueAt(after, ["metadata", map])];
    return old !== now && KEYS.some((key) => child(old, key) !== child(now, key));
  });
}

/** `side-effect` for annotations that change when a deployed object is deleted. */
export function* lifeCycle(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  const reads = context.deployer.family;
  const transitions = TRANSITIONS.filter(({ readBy }) => !reads || readBy.includes(reads));
  const submissions = submissionsOf(context, outcomes);
  const byCounterpart = groupBy(submissions, ({ submission }) => submission.counterpart);
  for (const { outcome, submission } of submissions) {
    const { counterpart, value, kind } = submission;
    if (!counterpart || !changesAnyKey(counterpart.value, value)) continue;
    // A hook and an ordinary object may share a name, and the deployed state may show only one of them.
    if (byCounterpart.get(counterpart)?.length !== 1 && isHook(counterpart.value) !== isHook(value)) continue;
    // An apply removes only what the last manifest had, and leaves what was added in the cluster.
    const earlier = [submission.deployed ? previouslySent(submission) : counterpart.value, outcome.manifest.value];
    for (const { key, happens, message, remedy, deletes = true } of transitions) {
      if (!happens(counterpart.value, value) || !earlier.some((before) => before && happens(before, value))) continue;
      const changes = changesAt(
        outcome,
        ["annotations", "labels"].map((map) => ["metadata", map, key]),
      );
      yield {
        check: "side-effect",
        message: `This deployed ${kind} ${message}${deletes && HOLDS_DATA.includes(kind) ? " Its data would go with it." : ""}`,
        remedy,
        object: outcome.manifest,
        path: changes.at(-1)?.path ?? ["metadata", "annotations", key],
        rule: changes.at(-1)?.rule,
        fix: excludeObject(rulesBehind(changes), outcome.manifest),
      };
    }
  }
}
