import { tableByKind } from "../../kinds/kind.ts";
import { findAll, type PathPattern, parsePathPattern } from "../../match/path-pattern.ts";
import { child, type Value } from "../../value/value.ts";
import { below, type Fault } from "./fault.ts";
import { expressionFaults, mapFaults, operatorFaults, selectorFaults } from "./maps.ts";

type Inspector = (value: Value, dropsNulls: boolean) => Fault[];

/** A place below an object's metadata at which the server looks at labels or annotations. */
export interface Site {
  readonly pattern: PathPattern;
  readonly inspect: Inspector;
}

const sites =
  (inspect: Inspector) =>
  (...patterns: string[]): Site[] =>
    patterns.map((pattern) => ({ pattern: parsePathPattern(pattern), inspect }));

const labels = sites((map, dropsNulls) => mapFaults(map, "labels", dropsNulls));
const annotations = sites((map, dropsNulls) => mapFaults(map, "annotations", dropsNulls));
const typesOnly = sites((map) => mapFaults(map, "text", true));
const selectors = sites((selector, dropsNulls) => [
  ...selectorFaults(selector, dropsNulls),
  ...operatorFaults(selector),
]);
/** The check `selector-mismatch` looks at the operators of these. */
const ownSelector = sites(selectorFaults)("spec.selector");

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
const CLAIM = "volumes[].ephemeral.volumeClaimTemplate";
const AFFINITY_TERMS = ["podAffinity", "podAntiAffinity"].flatMap((side) => [
  `affinity.${side}.${REQUIRED}[]`,
  `affinity.${side}.${PREFERRED}[].podAffinityTerm`,
]);

export const POD_SPEC_SITES: readonly Site[] = [
  ...labels("nodeSelector", `${CLAIM}.metadata.labels`),
  ...annotations(`${CLAIM}.metadata.annotations`),
  ...selectors("topologySpreadConstraints[].labelSelector", `${CLAIM}.spec.selector`),
  ...selectors(...AFFINITY_TERMS.flatMap((term) => [`${term}.labelSelector`, `${term}.namespaceSelector`])),
  ...sites((term) => expressionFaults(term, true))(`affinity.nodeAffinity.${REQUIRED}.nodeSelectorTerms[]`),
  ...sites((term) => expressionFaults(term, false))(`affinity.nodeAffinity.${PREFERRED}[].preference`),
];

const bothSelectors = (holder: string): string[] => [`${holder}.objectSelector`, `${holder}.namespaceSelector`];
const bothMaps = (holder: string): string[] => [`${holder}.metadata.labels`, `${holder}.metadata.annotations`];
const PEERS = ["spec.ingress[].from[]", "spec.egress[].to[]"];

/** Besides the object's own metadata and its pod template. */
export const SITES_BY_KIND = tableByKind<readonly Site[]>([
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
    sites((term) => expressionFaults(term, true))("spec.nodeAffinity.required.nodeSelectorTerms[]"),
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

export function faultsAtSites(root: Value, all: readonly Site[], dropsNulls: boolean): Fault[] {
  const present = all.filter(({ pattern }) => child(root, String(pattern[0])) !== undefined);
  return present.flatMap(({ pattern, inspect }) =>
    findAll(root, pattern).flatMap(({ path, value }) => below(path, inspect(value, dropsNulls))),
  );
}
