import { aKind, code } from "../../findings/words.ts";
import { tableByKind } from "../../kinds/kind.ts";
import { remember } from "../../value/remember.ts";
import { child, equal, listAt, type Mapping } from "../../value/value.ts";
import { apply } from "../apply.ts";
import { transitionObjections } from "../cel/transitions.ts";
import { podRelabelling } from "../relabelling.ts";
import type { Submission } from "../submission.ts";
import { jobRule } from "./job.ts";
import { podRule } from "./pod.ts";
import { serviceRule } from "./service.ts";
import { differencesAt, frozen, type Objection, type Update, type UpdateRule } from "./update.ts";
import { claimRule, volumeRule } from "./volumes.ts";

/** Fields that never change, whatever else the object says. */
function fixed(...fields: string[]): UpdateRule {
  const paths = fields.map((field) => field.split("."));
  return (update) =>
    paths.flatMap((path) => {
      const noun = path.at(-1) === "selector" ? "selector" : `\`${path.at(-1)}\``;
      return frozen(update, path, `${aKind(update.submission.kind)} keeps the ${noun} that it was created with.`);
    });
}

/** The server stores an empty map as none, and for these fields it then holds `{}` to be something else. */
function emptyMap(field: string): UpdateRule {
  return ({ before, submission }) => {
    if (before[field] !== undefined || !equal(submission.value[field], {})) return [];
    const reason = "The server stores `{}` as no map at all, and then takes the manifest's `{}` for a change.";
    return [{ path: [field], differences: [], inPart: true, reason, remedy: "Leave the empty map out." }];
  };
}

const sealedData: UpdateRule = (update) => {
  if (update.before.immutable !== true) return [];
  const reason = `The deployed ${update.submission.kind} has \`immutable: true\`, which cannot be taken back.`;
  const changed = ["immutable", "data", "binaryData"].flatMap((field) => frozen(update, [field], reason));
  return [...changed, ...emptyMap(update.submission.kind === "Secret" ? "data" : "binaryData")(update)];
};

const quotaScopes: UpdateRule = (update) => {
  const scopesOf = (quota: Mapping): string[] => [...new Set(listAt(quota, ["spec", "scopes"]).map(String))].sort();
  return equal(scopesOf(update.before), scopesOf(update.after)) ? [] : fixed("spec.scopes")(update);
};

function storedVersions(update: Update): Objection[] {
  const path = ["spec", "versions"];
  const stored = listAt(update.before, path).filter((version) => child(version, "storage") === true);
  const needed = [...listAt(update.before, ["status", "storedVersions"]), ...stored.map((item) => child(item, "name"))];
  const kept = listAt(update.after, path).map((version) => child(version, "name"));
  const lost = needed.find((name) => !kept.includes(name));
  if (typeof lost !== "string") return [];
  const reason = `Objects may be stored as version ${code(lost)}, so it has to stay in the list.`;
  const remedy = "Keep the version with `served: false` until its objects have been migrated.";
  return [{ path, reason, remedy, inPart: true, differences: differencesAt(update, path) }];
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
  ["apps", "Deployment ReplicaSet DaemonSet", [fixed("spec.selector")]],
  [
    "apps",
    "StatefulSet",
    [fixed("spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates")],
  ],
  ["batch", "Job", [jobRule, fixed(...JOB_FIELDS.map((field) => `spec.${field}`))]],
  ["core", "Pod", [podRule]],
  ["core", "Service", [serviceRule]],
  ["core", "PersistentVolumeClaim", [claimRule]],
  ["core", "PersistentVolume", [volumeRule]],
  ["core", "ConfigMap", [sealedData]],
  ["core", "Secret", [sealedData, fixed("type")]],
  ["core", "ResourceQuota", [quotaScopes]],
  [
    "storage.k8s.io",
    "StorageClass",
    [fixed("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"), emptyMap("parameters")],
  ],
  ["storage.k8s.io", "CSIDriver", [fixed("spec.attachRequired", "spec.volumeLifecycleModes")]],
  ["storage.k8s.io", "CSIStorageCapacity", [fixed("nodeTopology", "storageClassName")]],
  ["storage.k8s.io", "VolumeAttributesClass", [fixed("driverName", "parameters")]],
  ["networking.k8s.io", "IngressClass", [fixed("spec.controller")]],
  ["node.k8s.io", "RuntimeClass", [fixed("handler")]],
  ["scheduling.k8s.io", "PriorityClass", [fixed("value", "preemptionPolicy")]],
  ["rbac.authorization.k8s.io", "RoleBinding ClusterRoleBinding", [fixed("roleRef")]],
  ["discovery.k8s.io", "EndpointSlice", [fixed("addressType")]],
  ["apiextensions.k8s.io", "CustomResourceDefinition", [fixed("spec.scope", "spec.names.kind"), storedVersions]],
]);

/** These can be refused for an annotation, or for a null or an empty map that the manifest has had all along. */
const ALWAYS_PLAYED_THROUGH = new Set(["Pod", "PersistentVolumeClaim", "Job", "StatefulSet", "StorageClass"]);

/** Spares most objects the merge: few rules reach below `metadata`, and few ConfigMaps are immutable. */
function isPlainlyAllowed(submission: Submission, deployed: Mapping): boolean {
  const { kind, value } = submission;
  if (podRelabelling(submission)) return true;
  if (ALWAYS_PLAYED_THROUGH.has(kind) || deployed.immutable === true) return false;
  const fields = Object.keys({ ...deployed, ...value });
  return (
    kind === "ConfigMap" || fields.every((key) => key === "metadata" || child(value, key) === child(deployed, key))
  );
}

/** What the server has against an update. An object that is created meets none of this. */
export const objectionsTo = remember((submission: Submission): readonly Objection[] => {
  if (!submission.deployed) return [];
  const rules = UPDATE_RULES.get(submission.kindId);
  if (!rules) return transitionObjections(submission);
  if (isPlainlyAllowed(submission, submission.deployed)) return [];
  const { before, after } = apply(submission);
  return before ? rules.flatMap((rule) => [...rule({ before, after, submission })]) : [];
});
