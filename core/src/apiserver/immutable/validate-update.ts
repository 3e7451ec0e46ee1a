import { aKind, code } from "../../findings/words.ts";
import { tableByKind } from "../../kinds/kind.ts";
import { memoize } from "../../value/memoize.ts";
import { child, equal, listAt, type Mapping } from "../../value/value.ts";
import { apply } from "../apply.ts";
import { transitionErrors } from "../cel/transitions.ts";
import { hasSignificantNull, podMetadataUpdate } from "../pod-metadata-update.ts";
import type { Submission } from "../submission.ts";
import { jobRule } from "./job.ts";
import { podRule } from "./pod.ts";
import { serviceRule } from "./service.ts";
import { differencesAt, immutableAt, type ObjectUpdate, type UpdateError, type UpdateRule } from "./update.ts";
import { claimRule, volumeRule } from "./volumes.ts";

/** Fields that never change, whatever else the object says. */
function immutableFields(...fields: string[]): UpdateRule {
  const paths = fields.map((field) => field.split("."));
  return (update) =>
    paths.flatMap((path) => {
      const noun = path.at(-1) === "selector" ? "selector" : `\`${path.at(-1)}\``;
      return immutableAt(update, path, `${aKind(update.submission.kind)} keeps the ${noun} that it was created with.`);
    });
}

/** The server stores an empty map as none, and for these fields it then holds `{}` to be something else. */
function emptyMap(field: string): UpdateRule {
  return ({ before, submission }) => {
    if (before[field] !== undefined || !equal(submission.value[field], {})) return [];
    const reason = "The server stores `{}` as no map at all, and then takes the manifest's `{}` for a change.";
    return [{ path: [field], differences: [], restricted: true, reason, remedy: "Leave the empty map out." }];
  };
}

const immutableData: UpdateRule = (update) => {
  if (update.before.immutable !== true) return [];
  const reason = `The deployed ${update.submission.kind} has \`immutable: true\`, which cannot be taken back.`;
  const changed = ["immutable", "data", "binaryData"].flatMap((field) => immutableAt(update, [field], reason));
  return [...changed, ...emptyMap(update.submission.kind === "Secret" ? "data" : "binaryData")(update)];
};

const quotaScopes: UpdateRule = (update) => {
  const scopesOf = (quota: Mapping): string[] => [...new Set(listAt(quota, ["spec", "scopes"]).map(String))].sort();
  return equal(scopesOf(update.before), scopesOf(update.after)) ? [] : immutableFields("spec.scopes")(update);
};

function storedVersions(update: ObjectUpdate): UpdateError[] {
  const path = ["spec", "versions"];
  const stored = listAt(update.before, path).filter((version) => child(version, "storage") === true);
  const needed = [...listAt(update.before, ["status", "storedVersions"]), ...stored.map((item) => child(item, "name"))];
  const kept = listAt(update.after, path).map((version) => child(version, "name"));
  const lost = needed.find((name) => !kept.includes(name));
  if (typeof lost !== "string") return [];
  const reason = `Objects may be stored as version ${code(lost)}, so it has to stay in the list.`;
  const remedy = "Keep the version with `served: false` until its objects have been migrated.";
  return [{ path, reason, remedy, restricted: true, differences: differencesAt(update, path) }];
}

const JOB_FIELDS = [
  "selector",
  "completionMode",
  "podFailurePolicy",
  "successPolicy",
  "backoffLimitPerIndex",
  "managedBy",
];

const UPDATE_RULES = tableByKind<readonly UpdateRule[]>([
  ["apps", "Deployment ReplicaSet DaemonSet", [immutableFields("spec.selector")]],
  [
    "apps",
    "StatefulSet",
    [immutableFields("spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates")],
  ],
  ["batch", "Job", [jobRule, immutableFields(...JOB_FIELDS.map((field) => `spec.${field}`))]],
  ["core", "Pod", [podRule]],
  ["core", "Service", [serviceRule]],
  ["core", "PersistentVolumeClaim", [claimRule]],
  ["core", "PersistentVolume", [volumeRule]],
  ["core", "ConfigMap", [immutableData]],
  ["core", "Secret", [immutableData, immutableFields("type")]],
  ["core", "ResourceQuota", [quotaScopes]],
  [
    "storage.k8s.io",
    "StorageClass",
    [immutableFields("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"), emptyMap("parameters")],
  ],
  ["storage.k8s.io", "CSIDriver", [immutableFields("spec.attachRequired", "spec.volumeLifecycleModes")]],
  ["storage.k8s.io", "CSIStorageCapacity", [immutableFields("nodeTopology", "storageClassName")]],
  ["storage.k8s.io", "VolumeAttributesClass", [immutableFields("driverName", "parameters")]],
  ["networking.k8s.io", "IngressClass", [immutableFields("spec.controller")]],
  ["node.k8s.io", "RuntimeClass", [immutableFields("handler")]],
  ["scheduling.k8s.io", "PriorityClass", [immutableFields("value", "preemptionPolicy")]],
  ["rbac.authorization.k8s.io", "RoleBinding ClusterRoleBinding", [immutableFields("roleRef")]],
  ["discovery.k8s.io", "EndpointSlice", [immutableFields("addressType")]],
  [
    "apiextensions.k8s.io",
    "CustomResourceDefinition",
    [immutableFields("spec.scope", "spec.names.kind"), storedVersions],
  ],
]);

/** These can be refused for an annotation, or for a null or an empty map that the manifest has had all along. */
const ALWAYS_SIMULATED = new Set(["Pod", "PersistentVolumeClaim", "Job", "StatefulSet", "StorageClass"]);

/** Spares most objects the merge: few rules reach below `metadata`, and few ConfigMaps are immutable. */
function isPlainlyAllowed(submission: Submission, deployed: Mapping): boolean {
  const { kind, value } = submission;
  if (podMetadataUpdate(submission)) return true;
  if (ALWAYS_SIMULATED.has(kind) || deployed.immutable === true || hasSignificantNull(value)) return false;
  const fields = Object.keys({ ...deployed, ...value });
  return (
    kind === "ConfigMap" || fields.every((key) => key === "metadata" || child(value, key) === child(deployed, key))
  );
}

const HOOK_EXISTS: UpdateError = {
  path: [],
  differences: [],
  reason:
    "Helm 3 creates a hook and never updates one, and so does Helm 4 for a release that Helm 3 installed. Nothing deletes this one first.",
  remedy:
    "Add `before-hook-creation` to `helm.sh/hook-delete-policy`. A CRD is never deleted, so it cannot be such a hook.",
};

/** What the server has against an update. An object that is created meets none of this. */
export const updateErrors = memoize((submission: Submission): readonly UpdateError[] => {
  if (submission.action === "create" && submission.counterpart) return [HOOK_EXISTS];
  if (!submission.deployed) return [];
  const rules = UPDATE_RULES.get(submission.kindId);
  if (!rules) return transitionErrors(submission);
  if (isPlainlyAllowed(submission, submission.deployed)) return [];
  const { before, after } = apply(submission);
  return before ? rules.flatMap((rule) => [...rule({ before, after, submission })]) : [];
});
