import { tableByKind } from "../../kinds/kind.ts";
import { findAll, type PathPattern, parsePathPattern } from "../../match/path-pattern.ts";
import { child, type Value } from "../../value/value.ts";
import { expressionErrors, mapErrors, operatorErrors, selectorErrors } from "./maps.ts";
import { type MetadataError, withPathPrefix } from "./metadata-error.ts";

type Validator = (value: Value, dropsNulls: boolean) => MetadataError[];

/** A place below an object's metadata at which the server looks at labels or annotations. */
export interface ValidatedField {
  readonly pattern: PathPattern;
  readonly validate: Validator;
}

const fields =
  (validate: Validator) =>
  (...patterns: string[]): ValidatedField[] =>
    patterns.map((pattern) => ({ pattern: parsePathPattern(pattern), validate }));

const labels = fields((map, dropsNulls) => mapErrors(map, "labels", dropsNulls));
const annotations = fields((map, dropsNulls) => mapErrors(map, "annotations", dropsNulls));
const typesOnly = fields((map) => mapErrors(map, "text", true));
const selectors = fields((selector, dropsNulls) => [
  ...selectorErrors(selector, dropsNulls),
  ...operatorErrors(selector),
]);
/** The check `selector-mismatch` looks at the operators of these. */
const ownSelector = fields(selectorErrors)("spec.selector");

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
const CLAIM = "volumes[].ephemeral.volumeClaimTemplate";
const AFFINITY_TERMS = ["podAffinity", "podAntiAffinity"].flatMap((side) => [
  `affinity.${side}.${REQUIRED}[]`,
  `affinity.${side}.${PREFERRED}[].podAffinityTerm`,
]);

export const POD_SPEC_FIELDS: readonly ValidatedField[] = [
  ...labels("nodeSelector", `${CLAIM}.metadata.labels`),
  ...annotations(`${CLAIM}.metadata.annotations`),
  ...selectors("topologySpreadConstraints[].labelSelector", `${CLAIM}.spec.selector`),
  ...selectors(...AFFINITY_TERMS.flatMap((term) => [`${term}.labelSelector`, `${term}.namespaceSelector`])),
  ...fields((term) => expressionErrors(term, true))(`affinity.nodeAffinity.${REQUIRED}.nodeSelectorTerms[]`),
  ...fields((term) => expressionErrors(term, false))(`affinity.nodeAffinity.${PREFERRED}[].preference`),
];

const bothSelectors = (parent: string): string[] => [`${parent}.objectSelector`, `${parent}.namespaceSelector`];
const bothMaps = (parent: string): string[] => [`${parent}.metadata.labels`, `${parent}.metadata.annotations`];
const PEERS = ["spec.ingress[].from[]", "spec.egress[].to[]"];

/** Besides the object's own metadata and its pod template. */
export const FIELDS_BY_KIND = tableByKind<readonly ValidatedField[]>([
  ["apps", "Deployment ReplicaSet DaemonSet", ownSelector],
  [
    "apps",
    "StatefulSet",
    [
      ...ownSelector,
      ...typesOnly(...bothMaps("spec.volumeClaimTemplates[]")),
      ...selectors("spec.volumeClaimTemplates[].spec.selector"),
    ],
  ],
  ["batch", "Job", ownSelector],
  ["batch", "CronJob", typesOnly(...bothMaps("spec.jobTemplate"))],
  ["core", "Service", labels("spec.selector")],
  ["core", "ReplicationController", typesOnly("spec.selector")],
  ["core", "PersistentVolumeClaim", selectors("spec.selector")],
  [
    "core",
    "PersistentVolume",
    fields((term) => expressionErrors(term, true))("spec.nodeAffinity.required.nodeSelectorTerms[]"),
  ],
  ["policy", "PodDisruptionBudget", selectors("spec.selector")],
  [
    "networking.k8s.io",
    "NetworkPolicy",
    selectors("spec.podSelector", ...PEERS.flatMap((peer) => [`${peer}.podSelector`, `${peer}.namespaceSelector`])),
  ],
  ["node.k8s.io", "RuntimeClass", labels("scheduling.nodeSelector")],
  ["rbac.authorization.k8s.io", "ClusterRole", selectors("aggregationRule.clusterRoleSelectors[]")],
  [
    "admissionregistration.k8s.io",
    "MutatingWebhookConfiguration ValidatingWebhookConfiguration",
    selectors(...bothSelectors("webhooks[]")),
  ],
  ["admissionregistration.k8s.io", "ValidatingAdmissionPolicy", selectors(...bothSelectors("spec.matchConstraints"))],
  [
    "admissionregistration.k8s.io",
    "ValidatingAdmissionPolicyBinding",
    selectors(...bothSelectors("spec.matchResources")),
  ],
]);

export function validateFields(root: Value, all: readonly ValidatedField[], dropsNulls: boolean): MetadataError[] {
  const present = all.filter(({ pattern }) => child(root, String(pattern[0])) !== undefined);
  return present.flatMap(({ pattern, validate }) =>
    findAll(root, pattern).flatMap(({ path, value }) => withPathPrefix(path, validate(value, dropsNulls))),
  );
}
