/** Where a tool looks for a key. */
export interface Home {
  readonly place: "object" | "pods";
  /** Items of a filter's `kinds`. Absent for any kind. */
  readonly kinds?: readonly string[];
}

export interface WellKnownKey {
  /** `prefix/*` stands for every key with that prefix. */
  readonly key: string;
  readonly tool: string;
  readonly summary: string;
  /** What the tool reads it as, the usual one first. */
  readonly fields: readonly ("labels" | "annotations")[];
  /** The usual one first. */
  readonly homes: readonly Home[];
  /** The values that mean something, or for a list its items. Empty for free text. */
  readonly values: readonly string[];
  /** Whether the value is a comma-separated list, to be appended to and not overwritten. */
  readonly list: boolean;
  /** Whether a spare copy outside its homes is refused, and not just ignored. */
  readonly refusedElsewhere?: boolean;
}

const OBJECT: Home = { place: "object" };
const PODS: Home = { place: "pods" };
const on = (...kinds: string[]): Home => ({ place: "object", kinds });
const NAMESPACE = on("Namespace");
const WORKLOAD = on("workloads");
const CONFIG = on("ConfigMap", "Secret");
const SERVICE = on("Service.core");
const ACCOUNT = on("ServiceAccount");

const FORMS = {
  label: { fields: ["labels"], list: false },
  annotation: { fields: ["annotations"], list: false },
  strictAnnotation: { fields: ["annotations"], list: false, refusedElsewhere: true },
  list: { fields: ["annotations"], list: true },
  annotationOrLabel: { fields: ["annotations", "labels"], list: false },
  labelOrAnnotation: { fields: ["labels", "annotations"], list: false },
} as const;

type Row = [key: string, form: keyof typeof FORMS, homes: Home[], summary: string, values?: string];

const SYNC_OPTIONS =
  "ServerSideApply=true ServerSideApply=false Prune=false Prune=confirm PruneLast=true Delete=false Delete=confirm " +
  "Replace=true Force=true Validate=false SkipDryRunOnMissingResource=true";
const COMPARE_OPTIONS = "IgnoreExtraneous ServerSideDiff=true ServerSideDiff=false IncludeMutationWebhook=true";
const ARGO_HOOKS = "PreSync Sync PostSync SyncFail Skip PreDelete PostDelete";
const HELM_HOOKS =
  "pre-install post-install pre-upgrade post-upgrade pre-rollback post-rollback pre-delete post-delete test";

// biome-ignore format: one key per line
const KEYS_BY_TOOL: Readonly<Record<string, readonly Row[]>> = {
  "Argo CD": [
    ["argocd.argoproj.io/sync-options", "list", [OBJECT], "How to apply and prune the object", SYNC_OPTIONS],
    ["argocd.argoproj.io/compare-options", "list", [OBJECT], "How to compare it with Git", COMPARE_OPTIONS],
    ["argocd.argoproj.io/sync-wave", "annotation", [OBJECT], "Lower waves sync first; the default is 0"],
    ["argocd.argoproj.io/hook", "list", [OBJECT], "When it runs; Argo CD then ignores Helm hooks", ARGO_HOOKS],
    ["argocd.argoproj.io/hook-delete-policy", "list", [OBJECT], "When a hook is deleted", "BeforeHookCreation HookSucceeded HookFailed"],
    ["argocd.argoproj.io/tracking-id", "annotation", [OBJECT], "Written by Argo CD, and different on each object"],
  ],
  Flux: [
    ["kustomize.toolkit.fluxcd.io/prune", "annotationOrLabel", [OBJECT], "Never delete the object", "disabled"],
    ["kustomize.toolkit.fluxcd.io/reconcile", "annotationOrLabel", [OBJECT], "Leave the object alone", "disabled"],
    ["kustomize.toolkit.fluxcd.io/substitute", "annotationOrLabel", [OBJECT], "Substitute no variables", "disabled"],
    ["kustomize.toolkit.fluxcd.io/force", "annotationOrLabel", [OBJECT], "Recreate on an immutable change", "enabled"],
    ["kustomize.toolkit.fluxcd.io/ssa", "annotation", [OBJECT], "How to apply it", "Override Merge IfNotPresent Ignore"],
    ["helm.toolkit.fluxcd.io/driftDetection", "annotationOrLabel", [OBJECT], "Let the object drift", "disabled"],
  ],
  Helm: [
    ["helm.sh/resource-policy", "annotation", [OBJECT], "Keep the object when the release drops it", "keep"],
    ["meta.helm.sh/release-name", "annotation", [OBJECT], "The release that owns the object"],
    ["meta.helm.sh/release-namespace", "annotation", [OBJECT], "The namespace of that release"],
    ["helm.sh/hook", "list", [OBJECT], "When it runs as a hook", HELM_HOOKS],
    ["helm.sh/hook-delete-policy", "list", [OBJECT], "When a hook is deleted", "before-hook-creation hook-succeeded hook-failed"],
    ["helm.sh/hook-weight", "annotation", [OBJECT], "Lighter hooks run first"],
  ],
  Reloader: [
    ["reloader.stakater.com/auto", "annotation", [WORKLOAD], "Restart when any config in use changes", "true false"],
    ["reloader.stakater.com/search", "annotation", [WORKLOAD], "Restart when config marked `match` changes", "true"],
    ["reloader.stakater.com/match", "annotation", [CONFIG], "Restart the workloads marked `search`", "true"],
    ["reloader.stakater.com/ignore", "annotation", [CONFIG], "Never cause a restart", "true"],
    ["configmap.reloader.stakater.com/reload", "list", [WORKLOAD], "Restart when these ConfigMaps change"],
    ["secret.reloader.stakater.com/reload", "list", [WORKLOAD], "Restart when these Secrets change"],
  ],
  Prometheus: [
    ["prometheus.io/scrape", "annotation", [PODS, SERVICE], "Scrape it; the Prometheus operator ignores this", "true false"],
    ["prometheus.io/port", "annotation", [PODS, SERVICE], "The port to scrape"],
    ["prometheus.io/path", "annotation", [PODS, SERVICE], "The path to scrape", "/metrics"],
    ["prometheus.io/scheme", "annotation", [PODS, SERVICE], "The scheme to scrape with", "http https"],
  ],
  Istio: [
    ["istio-injection", "label", [NAMESPACE], "Give the namespace's pods a sidecar", "enabled disabled"],
    ["istio.io/rev", "label", [NAMESPACE, PODS, on("*.istio.io", "Gateway")], "The revision or tag in charge"],
    ["sidecar.istio.io/inject", "labelOrAnnotation", [PODS], "Give the pod a sidecar, or none", "true false"],
    ["istio.io/dataplane-mode", "label", [NAMESPACE, PODS], "Join the ambient mesh, or stay out", "ambient none"],
    ["traffic.sidecar.istio.io/excludeOutboundPorts", "list", [PODS], "Ports that bypass the sidecar"],
  ],
  Linkerd: [["linkerd.io/inject", "annotation", [PODS, NAMESPACE], "Add the proxy", "enabled disabled ingress"]],
  Karpenter: [["karpenter.sh/do-not-disrupt", "annotation", [PODS, on("Node")], "Keep the node running", "true"]],
  "Cluster Autoscaler": [
    ["cluster-autoscaler.kubernetes.io/safe-to-evict", "annotation", [PODS], "Whether its node may go", "true false"],
    ["cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes", "list", [PODS], "Volumes that may be lost"],
  ],
  Velero: [
    ["backup.velero.io/backup-volumes", "list", [PODS], "Volumes to back up, by their names in the pod"],
    ["backup.velero.io/backup-volumes-excludes", "list", [PODS], "Volumes to skip, by their names in the pod"],
    ["velero.io/exclude-from-backup", "label", [OBJECT, PODS], "Leave it out of backups", "true"],
  ],
  "Azure Workload Identity": [
    ["azure.workload.identity/use", "label", [PODS], "Give the pod its ServiceAccount's identity", "true"],
    ["azure.workload.identity/client-id", "annotation", [ACCOUNT], "The client id of that identity"],
  ],
  EKS: [["eks.amazonaws.com/role-arn", "annotation", [ACCOUNT], "The IAM role that its pods assume"]],
  GKE: [["iam.gke.io/gcp-service-account", "annotation", [ACCOUNT], "The Google account that its pods act as"]],
  Knative: [["autoscaling.knative.dev/*", "strictAnnotation", [PODS], "Autoscaling; refused on the Service itself"]],
  Kubernetes: [
    ["app.kubernetes.io/name", "label", [OBJECT, PODS], "The application; charts often select on it"],
    ["app.kubernetes.io/instance", "label", [OBJECT, PODS], "This installation; charts often select on it"],
    ["app.kubernetes.io/component", "label", [OBJECT, PODS], "Its role; charts often select on it"],
    ["app.kubernetes.io/version", "label", [OBJECT, PODS], "The version; keep it out of selectors"],
    ["app.kubernetes.io/part-of", "label", [OBJECT, PODS], "The larger application"],
    ["app.kubernetes.io/managed-by", "label", [OBJECT, PODS], "The tool that manages it", "Helm"],
  ],
};

export const WELL_KNOWN_KEYS: readonly WellKnownKey[] = Object.entries(KEYS_BY_TOOL).flatMap(([tool, rows]) =>
  rows.map(([key, form, homes, summary, values]) => ({
    key,
    tool,
    summary,
    homes,
    values: values?.split(" ") ?? [],
    ...FORMS[form],
  })),
);

const BY_KEY = new Map(WELL_KNOWN_KEYS.map((known) => [known.key, known]));

export function wellKnownKey(key: string): WellKnownKey | undefined {
  return BY_KEY.get(key) ?? BY_KEY.get(`${key.slice(0, key.indexOf("/") + 1)}*`);
}

export function isCommaList(key: string): boolean {
  return BY_KEY.get(key)?.list ?? false;
}
