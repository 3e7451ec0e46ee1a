/** A label by which a controller finds an object. The kinds are matched against a `kindId`, the label against `key=value`. */
type Row = readonly [kinds: RegExp, label: RegExp, effect: string];

// biome-ignore format: one label per line
const REQUIRED_LABELS: readonly Row[] = [
  // kubernetes/api: discovery/v1/well_known_labels.go, and the aggregation rules of the default ClusterRoles.
  [/^EndpointSlice\.discovery/, /^kubernetes\.io\/service-name=/, "It ties the endpoints to their Service, which would send them no more traffic."],
  [/^ClusterRole\.rbac/, /^rbac\.authorization\.k8s\.io\/aggregate-to-(admin|edit|view)=true$/, "The built-in role of that name would lose these permissions."],
  // argoproj/argo-cd: util/settings/settings.go and common/common.go.
  [/^(ConfigMap|Secret)\.core$/, /^app\.kubernetes\.io\/part-of=argocd$/, "Argo CD reads its settings only from objects with that label."],
  [/^Secret\.core$/, /^argocd\.argoproj\.io\/secret-type=/, "Argo CD finds its repositories and clusters by that label."],
  // strimzi/strimzi-kafka-operator: operator-common's Labels.java.
  [/^Kafka(Topic|User|NodePool|Connector|Rebalance)\.kafka\.strimzi\.io$/, /^strimzi\.io\/cluster=/, "It tells Strimzi which cluster the object belongs to."],
];

/** What follows if an object loses this label, as a sentence. Undefined for most. */
export function requiredLabel(kindId: string, key: string, value: string): string | undefined {
  return REQUIRED_LABELS.find(([kinds, label]) => label.test(`${key}=${value}`) && kinds.test(kindId))?.[2];
}
