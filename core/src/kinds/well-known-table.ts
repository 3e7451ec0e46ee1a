import { code } from "../findings/words.ts";
import { HELM_HOOK_EVENTS } from "./keys.ts";
import type { KeyLocation, ValueFormat, WellKnownKey } from "./well-known-key.ts";

type Form = Pick<WellKnownKey, "fields" | "list" | "refusedOn" | "asAnnotation">;

interface Values {
  readonly suggestions?: readonly string[];
  readonly format?: ValueFormat;
}

interface Tool {
  readonly tool: string;
  readonly source: string;
  readonly keys: readonly (readonly [key: string, Form, readonly KeyLocation[], summary: string, Values?])[];
}

const LABEL: Form = { fields: ["labels"], list: false };
const ANNOTATION: Form = { fields: ["annotations"], list: false };
const EITHER: Form = { fields: ["annotations", "labels"], list: false };
const LIST: Form = { fields: ["annotations"], list: true };

const OBJECT: KeyLocation = { place: "object" };
const PODS: KeyLocation = { place: "pods" };
const on = (...kinds: string[]): KeyLocation => ({ place: "object", kinds });
const NAMESPACE = on("Namespace");
const WORKLOAD = on("workloads");
const CONFIG = on("ConfigMap", "Secret");
const SERVICE = on("Service.core");
const ACCOUNT = on("ServiceAccount");
const INGRESS = on("Ingress");
const ISTIO_REVISIONED = on(
  "*.istio.io",
  "*.gateway.networking.k8s.io",
  "Service.core",
  "MutatingWebhookConfiguration",
  "ValidatingWebhookConfiguration",
);
const KNATIVE_KINDS = ["Service", "Configuration", "Route"].map((kind) => `${kind}.serving.knative.dev`);

interface OneOfOptions {
  /** Values that are not suggested but are not a mistake, such as those that spell out the default. */
  readonly also?: string;
  readonly anyCase?: boolean;
  readonly otherwise?: string;
}

/** Takes its lists with spaces between the values. */
function oneOf(values: string, { also, anyCase, otherwise }: OneOfOptions = {}): Required<Values> {
  const fold = (text: string): string => (anyCase ? text.toLowerCase() : text);
  const accepted = new Set([values, also ?? []].flat().flatMap((list) => fold(list).split(" ")));
  const suggestions = values.split(" ");
  const description = `${suggestions.length > 1 ? "one of " : ""}${suggestions.map(code).join(", ")}`;
  return { suggestions, format: { accepts: (text) => accepted.has(fold(text)), description, otherwise } };
}

function matching(pattern: RegExp, description: string, suggestions: readonly string[] = []): Values {
  return { suggestions, format: { accepts: (text) => pattern.test(text), description } };
}

const TRUE = oneOf("true", { also: "false" });
const TRUE_OR_FALSE = oneOf("true false");
/** What Go's `strconv.ParseBool` takes. */
const GO_BOOLEAN = oneOf("true false", { also: "True TRUE t T 1 False FALSE f F 0" });
const INTEGER = matching(/^[+-]?\d+$/, "a whole number");
const PORT_NUMBER: ValueFormat = {
  accepts: (text) => /^\d+$/.test(text) && Number(text) <= 65_535,
  description: "a port number",
};
const PORT: Values = { format: PORT_NUMBER };
const SIDECAR_PORT: Values = { format: { ...PORT_NUMBER, otherwise: "Its injector refuses such a pod." } };
const LEVELS: Values = { suggestions: ["restricted", "baseline", "privileged"] };
const DISABLED = oneOf("disabled", { also: "enabled", anyCase: true });

const SYNC_OPTIONS = oneOf(
  "ServerSideApply=true ServerSideApply=false Prune=false Prune=confirm PruneLast=true Delete=false Delete=confirm " +
    "Replace=true Force=true Validate=false SkipDryRunOnMissingResource=true",
  {
    also:
      "Prune=true PruneLast=false Delete=true Replace=false Force=false Validate=true SkipDryRunOnMissingResource=false " +
      "ClientSideApplyMigration=true",
  },
);
const COMPARE_OPTIONS = oneOf("IgnoreExtraneous ServerSideDiff=true ServerSideDiff=false IncludeMutationWebhook=true", {
  also: "IncludeMutationWebhook=false",
});
const RESOURCE_POLICY = oneOf("keep", {
  otherwise: "An upgrade that drops the object deletes it, but `helm uninstall` leaves it behind.",
});
const HELM_HOOKS = oneOf(HELM_HOOK_EVENTS.slice(0, -1).join(" "), {
  also: "test-success",
  anyCase: true,
  otherwise: "Helm leaves an object with an unknown hook out of the release.",
});

// biome-ignore format: one key per line
export const WELL_KNOWN_TOOLS: readonly Tool[] = [
  { tool: "Argo CD", source: "argoproj/argo-cd: gitops-engine/pkg/sync, controller/state.go, controller/hook.go", keys: [
    ["argocd.argoproj.io/sync-options", LIST, [OBJECT], "How to apply and prune the object", SYNC_OPTIONS],
    ["argocd.argoproj.io/compare-options", LIST, [OBJECT], "How to compare it with Git", COMPARE_OPTIONS],
    ["argocd.argoproj.io/sync-wave", ANNOTATION, [OBJECT], "Lower waves sync first; the default is 0", INTEGER],
    ["argocd.argoproj.io/hook", LIST, [OBJECT], "When it runs; Argo CD then ignores Helm hooks", oneOf("PreSync Sync PostSync SyncFail Skip PreDelete PostDelete")],
    ["argocd.argoproj.io/hook-delete-policy", LIST, [OBJECT], "When a hook is deleted", oneOf("BeforeHookCreation HookSucceeded HookFailed")],
    ["argocd.argoproj.io/tracking-id", ANNOTATION, [OBJECT], "Written by Argo CD, and different on each object"],
  ] },
  { tool: "Flux", source: "fluxcd/pkg: ssa/utils/meta.go, kustomize/kustomize_varsub.go; fluxcd/kustomize-controller: internal/controller", keys: [
    ["kustomize.toolkit.fluxcd.io/prune", EITHER, [OBJECT], "Never delete the object", DISABLED],
    ["kustomize.toolkit.fluxcd.io/reconcile", EITHER, [OBJECT], "Leave the object alone", DISABLED],
    ["kustomize.toolkit.fluxcd.io/substitute", EITHER, [OBJECT], "Substitute no variables", oneOf("disabled", { also: "enabled" })],
    ["kustomize.toolkit.fluxcd.io/force", EITHER, [OBJECT], "Recreate on an immutable change", oneOf("enabled", { also: "disabled", anyCase: true })],
    ["kustomize.toolkit.fluxcd.io/ssa", EITHER, [OBJECT], "How to apply it", oneOf("Override Merge IfNotPresent Ignore", { anyCase: true })],
    ["helm.toolkit.fluxcd.io/driftDetection", EITHER, [OBJECT], "Let the object drift", DISABLED],
  ] },
  { tool: "Helm", source: "helm/helm: pkg/release/v1/util/manifest_sorter.go, pkg/kube/client.go, pkg/action/validate.go, pkg/action/resource_policy.go", keys: [
    ["helm.sh/resource-policy", ANNOTATION, [OBJECT], "Keep the object when the release drops it", RESOURCE_POLICY],
    ["meta.helm.sh/release-name", ANNOTATION, [OBJECT], "The release that owns the object"],
    ["meta.helm.sh/release-namespace", ANNOTATION, [OBJECT], "The namespace of that release"],
    ["helm.sh/hook", LIST, [OBJECT], "When it runs as a hook", HELM_HOOKS],
    ["helm.sh/hook-delete-policy", LIST, [OBJECT], "When a hook is deleted", oneOf("before-hook-creation hook-succeeded hook-failed", { anyCase: true })],
    ["helm.sh/hook-weight", ANNOTATION, [OBJECT], "Lighter hooks run first", INTEGER],
  ] },
  { tool: "Reloader", source: "stakater/Reloader: pkg/common/common.go", keys: [
    ["reloader.stakater.com/auto", ANNOTATION, [WORKLOAD, PODS], "Restart when any config in use changes", GO_BOOLEAN],
    ["reloader.stakater.com/search", ANNOTATION, [WORKLOAD, PODS], "Restart when config marked `match` changes", TRUE],
    ["reloader.stakater.com/match", ANNOTATION, [CONFIG], "Restart the workloads marked `search`", TRUE],
    ["reloader.stakater.com/ignore", ANNOTATION, [CONFIG], "Never cause a restart", TRUE],
    ["configmap.reloader.stakater.com/reload", LIST, [WORKLOAD, PODS], "Restart when these ConfigMaps change", matching(/^\S+$/, "names")],
    ["secret.reloader.stakater.com/reload", LIST, [WORKLOAD, PODS], "Restart when these Secrets change", matching(/^\S+$/, "names")],
  ] },
  { tool: "Prometheus", source: "prometheus-community/helm-charts: charts/prometheus/values.yaml", keys: [
    ["prometheus.io/scrape", ANNOTATION, [PODS, SERVICE], "Scrape it; the Prometheus operator ignores this", TRUE_OR_FALSE],
    ["prometheus.io/port", ANNOTATION, [PODS, SERVICE], "The port to scrape", PORT],
    ["prometheus.io/path", ANNOTATION, [PODS, SERVICE], "The path to scrape", { suggestions: ["/metrics"] }],
    ["prometheus.io/scheme", ANNOTATION, [PODS, SERVICE], "The scheme to scrape with", oneOf("http https")],
  ] },
  { tool: "Istio", source: "istio/istio: pkg/kube/inject, pkg/revisions/tag_watcher.go, the injector's mutatingwebhook.yaml; istio/api: label/labels.yaml", keys: [
    ["istio-injection", LABEL, [NAMESPACE], "Give the namespace's pods a sidecar", oneOf("enabled disabled")],
    ["istio.io/rev", LABEL, [NAMESPACE, PODS, ISTIO_REVISIONED], "The revision or tag in charge"],
    ["sidecar.istio.io/inject", { ...LABEL, asAnnotation: "false" }, [PODS], "Give the pod a sidecar, or none", TRUE_OR_FALSE],
    ["istio.io/dataplane-mode", LABEL, [NAMESPACE, PODS, on("Gateway")], "Join the ambient mesh, or stay out", oneOf("ambient none")],
    ["traffic.sidecar.istio.io/excludeOutboundPorts", LIST, [PODS], "Ports that bypass the sidecar", SIDECAR_PORT],
    ["traffic.sidecar.istio.io/excludeInboundPorts", LIST, [PODS], "Ports that are reached without the sidecar", SIDECAR_PORT],
  ] },
  { tool: "Linkerd", source: "linkerd/linkerd2: pkg/inject/report.go", keys: [
    ["linkerd.io/inject", ANNOTATION, [PODS, NAMESPACE], "Add the proxy", oneOf("enabled disabled ingress")],
  ] },
  { tool: "Karpenter", source: "kubernetes-sigs/karpenter: pkg/utils/pod, pkg/controllers/state", keys: [
    ["karpenter.sh/do-not-disrupt", ANNOTATION, [PODS, on("Node", "NodeClaim")], "Keep the node running", matching(/^(true|false|(?=.*[1-9])([\d.]+(ms|s|m|h))+)$/, "`true`, or a duration such as `30m`", ["true"])],
  ] },
  { tool: "Cluster Autoscaler", source: "kubernetes/autoscaler: cluster-autoscaler/FAQ.md", keys: [
    ["cluster-autoscaler.kubernetes.io/safe-to-evict", ANNOTATION, [PODS], "Whether its node may go", oneOf("true false", { also: "on-completion" })],
    ["cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes", LIST, [PODS], "Volumes that may be lost"],
  ] },
  { tool: "Velero", source: "vmware-tanzu/velero: pkg/util/podvolume/pod_volume.go, pkg/backup/item_backupper.go", keys: [
    ["backup.velero.io/backup-volumes", LIST, [PODS], "Volumes to back up, by their names in the pod"],
    ["backup.velero.io/backup-volumes-excludes", LIST, [PODS], "Volumes to skip, by their names in the pod"],
    ["velero.io/exclude-from-backup", LABEL, [OBJECT, PODS], "Leave it out of backups", TRUE],
  ] },
  { tool: "Vault", source: "hashicorp/vault-k8s: agent-inject/agent/agent.go", keys: [
    ["vault.hashicorp.com/agent-inject", ANNOTATION, [PODS], "Give the pod a Vault agent", GO_BOOLEAN],
  ] },
  { tool: "cert-manager", source: "cert-manager/cert-manager: pkg/apis/certmanager/v1/types.go, pkg/controller/certificate-shim", keys: [
    ["cert-manager.io/cluster-issuer", ANNOTATION, [on("Ingress", "Gateway", "ListenerSet")], "The ClusterIssuer of its certificates"],
  ] },
  { tool: "ingress-nginx", source: "kubernetes/ingress-nginx: internal/ingress/annotations", keys: [
    ["nginx.ingress.kubernetes.io/ssl-redirect", ANNOTATION, [INGRESS], "Redirect HTTP to HTTPS", GO_BOOLEAN],
    ["nginx.ingress.kubernetes.io/force-ssl-redirect", ANNOTATION, [INGRESS], "Redirect even without a certificate", GO_BOOLEAN],
    ["nginx.ingress.kubernetes.io/backend-protocol", ANNOTATION, [INGRESS], "The protocol of the backend", oneOf("HTTP HTTPS GRPC GRPCS AUTO_HTTP FCGI", { anyCase: true })],
    ["nginx.ingress.kubernetes.io/proxy-body-size", ANNOTATION, [INGRESS], "The largest request body", matching(/^\d+[bkmg]?$/i, "a size such as `8m`")],
  ] },
  { tool: "Azure Workload Identity", source: "Azure/azure-workload-identity: pkg/webhook, config", keys: [
    ["azure.workload.identity/use", LABEL, [PODS], "Give the pod its ServiceAccount's identity", TRUE],
    ["azure.workload.identity/client-id", ANNOTATION, [ACCOUNT], "The client id of that identity"],
  ] },
  { tool: "EKS", source: "aws/amazon-eks-pod-identity-webhook: pkg/cache/cache.go", keys: [
    ["eks.amazonaws.com/role-arn", ANNOTATION, [ACCOUNT], "The IAM role that its pods assume", matching(/^arn:[\w-]+:iam::\d{12}:role\/\S+$/, "the ARN of a role")],
  ] },
  { tool: "GKE", source: "terraform-google-modules/terraform-google-kubernetes-engine: modules/workload-identity/main.tf", keys: [
    ["iam.gke.io/gcp-service-account", ANNOTATION, [ACCOUNT], "The Google account that its pods act as", matching(/^\S+@\S+$/, "the address of a service account")],
  ] },
  { tool: "Knative", source: "knative/serving: pkg/apis/serving/metadata_validation.go", keys: [
    ["autoscaling.knative.dev/*", { ...ANNOTATION, refusedOn: KNATIVE_KINDS }, [PODS], "Autoscaling; refused on the Service itself"],
  ] },
  // The server refuses a bad level itself, so these have no format.
  { tool: "Pod Security admission", source: "kubernetes/kubernetes: staging/src/k8s.io/pod-security-admission/api/constants.go", keys: [
    ["pod-security.kubernetes.io/enforce", LABEL, [NAMESPACE], "Refuse pods that violate this level", LEVELS],
    ["pod-security.kubernetes.io/warn", LABEL, [NAMESPACE], "Warn of pods that violate this level", LEVELS],
    ["pod-security.kubernetes.io/audit", LABEL, [NAMESPACE], "Log pods that violate this level", LEVELS],
  ] },
  { tool: "Kubernetes", source: "kubernetes/kubernetes: pkg/apis/storage/util/helpers.go, plugin/pkg/admission/network/defaultingressclass; kubernetes/website: common-labels.md", keys: [
    ["storageclass.kubernetes.io/is-default-class", ANNOTATION, [on("StorageClass")], "The class of claims that name none", TRUE],
    ["ingressclass.kubernetes.io/is-default-class", ANNOTATION, [on("IngressClass")], "The class of Ingresses that name none", TRUE],
    ["app.kubernetes.io/name", LABEL, [OBJECT, PODS], "The application; charts often select on it"],
    ["app.kubernetes.io/instance", LABEL, [OBJECT, PODS], "This installation; charts often select on it"],
    ["app.kubernetes.io/component", LABEL, [OBJECT, PODS], "Its role; charts often select on it"],
    ["app.kubernetes.io/version", LABEL, [OBJECT, PODS], "The version; keep it out of selectors"],
    ["app.kubernetes.io/part-of", LABEL, [OBJECT, PODS], "The larger application"],
    ["app.kubernetes.io/managed-by", LABEL, [OBJECT, PODS], "The tool that manages it", { suggestions: ["Helm"] }],
  ] },
];
