import type { OutputDocument } from "./documents.ts";

/** The order in which Helm installs kinds. All others follow, by their name. */
const INSTALL_ORDER = `
  PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget ServiceAccount
  Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition
  ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList
  Service DaemonSet Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob
  IngressClass Ingress APIService MutatingWebhookConfiguration ValidatingWebhookConfiguration`;

const RANKS = new Map(
  INSTALL_ORDER.trim()
    .split(/\s+/)
    .map((kind, rank) => [kind, rank]),
);

type Sortable = Pick<OutputDocument, "kind" | "source">;

const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** For a stable sort: the documents of one file keep their order. */
export function byInstallOrder(a: Sortable, b: Sortable): number {
  const rankOf = ({ kind }: Sortable): number => RANKS.get(kind) ?? RANKS.size;
  return rankOf(a) - rankOf(b) || compareText(a.kind, b.kind) || compareText(a.source, b.source);
}
