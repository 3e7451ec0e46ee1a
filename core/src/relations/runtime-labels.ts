import type { SelectorRequirement } from "../match/selector.ts";
import type { Mapping } from "../value/value.ts";

/** Stands for a value, or a numbered ending, that is only chosen in the cluster. */
const ANY = "*";

const job = (name: string): Mapping => ({
  "job-name": name,
  "batch.kubernetes.io/job-name": name,
  "controller-uid": ANY,
  "batch.kubernetes.io/controller-uid": ANY,
});

const prometheusOperator =
  (component: string) =>
  (name: string): Mapping => ({
    [component]: name,
    "app.kubernetes.io/name": component,
    "app.kubernetes.io/instance": name,
  });

/** By `canonicalKindId`: what the controller adds to the pods of an object with a given name. */
const POD_LABELS = new Map<string, (name: string) => Mapping>([
  ["Deployment.apps", () => ({ "pod-template-hash": ANY })],
  ["DaemonSet.apps", () => ({ "controller-revision-hash": ANY, "pod-template-generation": ANY })],
  [
    "StatefulSet.apps",
    (name) => ({
      "controller-revision-hash": ANY,
      "statefulset.kubernetes.io/pod-name": `${name}-${ANY}`,
      "apps.kubernetes.io/pod-index": ANY,
    }),
  ],
  ["Job.batch", job],
  ["CronJob.batch", (name) => job(`${name}-${ANY}`)],
  ["ScaledJob.keda.sh", () => job(ANY)],
  ["Rollout.argoproj.io", () => ({ "rollouts-pod-template-hash": ANY })],
  ["Prometheus.monitoring.coreos.com", prometheusOperator("prometheus")],
  ["Alertmanager.monitoring.coreos.com", prometheusOperator("alertmanager")],
  ["Kafka.kafka.strimzi.io", (name) => ({ "strimzi.io/cluster": name, "app.kubernetes.io/instance": name })],
  ["Cluster.postgresql.cnpg.io", (name) => ({ "cnpg.io/cluster": name })],
  ["Elasticsearch.elasticsearch.k8s.elastic.co", (name) => ({ "elasticsearch.k8s.elastic.co/cluster-name": name })],
  ["RunnerDeployment.actions.summerwind.dev", () => ({ "runner-template-hash": ANY, "pod-template-hash": ANY })],
]);

/** The keys whose value can be `ANY`. */
const POD_KEYS = new Set(
  [...POD_LABELS.values()].flatMap((labels) =>
    Object.entries(labels("")).flatMap(([key, value]) => (String(value).endsWith(ANY) ? key : [])),
  ),
);

/** What meshes and Cilium add to any pod, and what Vault and Patroni add to their own to mark the leader. */
const INJECTED = /^(io\.cilium\.k8s\.policy\.|(\w+\.)?(istio|linkerd)\.io\/|vault-|spilo-role$)/;

export function isInjectedLabel(key: string): boolean {
  return INJECTED.test(key);
}

export function runTimePodLabels(type: string, name: string): Mapping {
  return POD_LABELS.get(type)?.(name) ?? {};
}

/** Lets a requirement on a run-time label match the pods that may come to have the value it asks for. */
export function allowForRunTime(requirement: SelectorRequirement): SelectorRequirement {
  if (requirement.operator !== "In" || !POD_KEYS.has(requirement.key)) return requirement;
  const numbered = requirement.values.map((value) => value.replace(/-\d+$/, `-${ANY}`));
  return { ...requirement, values: [...new Set([...requirement.values, ...numbered, ANY])] };
}
