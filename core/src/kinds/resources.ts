/** Kinds by group, each followed by its short names. */
type KindsByGroup = Readonly<Record<string, readonly string[]>>;

/** As `kubectl api-resources` lists them for Kubernetes 1.34, without the kinds that are never stored. */
const BUILT_IN_NAMESPACED: KindsByGroup = {
  core: [
    "ConfigMap cm",
    "Endpoints ep",
    "Event ev",
    "LimitRange limits",
    "PersistentVolumeClaim pvc",
    "Pod po",
    "PodTemplate",
    "ReplicationController rc",
    "ResourceQuota quota",
    "Secret",
    "Service svc",
    "ServiceAccount sa",
  ],
  apps: ["ControllerRevision", "DaemonSet ds", "Deployment deploy", "ReplicaSet rs", "StatefulSet sts"],
  autoscaling: ["HorizontalPodAutoscaler hpa"],
  batch: ["CronJob cj", "Job"],
  "coordination.k8s.io": ["Lease"],
  "discovery.k8s.io": ["EndpointSlice"],
  "events.k8s.io": ["Event ev"],
  "networking.k8s.io": ["Ingress ing", "NetworkPolicy netpol"],
  policy: ["PodDisruptionBudget pdb"],
  "rbac.authorization.k8s.io": ["Role", "RoleBinding"],
  "resource.k8s.io": ["ResourceClaim", "ResourceClaimTemplate"],
  "storage.k8s.io": ["CSIStorageCapacity"],
};

const BUILT_IN_CLUSTER_WIDE: KindsByGroup = {
  core: ["ComponentStatus cs", "Namespace ns", "Node no", "PersistentVolume pv"],
  "admissionregistration.k8s.io": [
    "MutatingAdmissionPolicy",
    "MutatingAdmissionPolicyBinding",
    "MutatingWebhookConfiguration",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
  ],
  "apiextensions.k8s.io": ["CustomResourceDefinition crd crds"],
  "apiregistration.k8s.io": ["APIService"],
  "certificates.k8s.io": ["CertificateSigningRequest csr"],
  "flowcontrol.apiserver.k8s.io": ["FlowSchema", "PriorityLevelConfiguration"],
  "networking.k8s.io": ["IngressClass", "IPAddress ip", "ServiceCIDR"],
  "node.k8s.io": ["RuntimeClass"],
  policy: ["PodSecurityPolicy psp"],
  "rbac.authorization.k8s.io": ["ClusterRole", "ClusterRoleBinding"],
  "resource.k8s.io": ["DeviceClass", "ResourceSlice"],
  "scheduling.k8s.io": ["PriorityClass pc"],
  "storage.k8s.io": ["CSIDriver", "CSINode", "StorageClass sc", "VolumeAttachment", "VolumeAttributesClass vac"],
};

/** Common custom kinds, for inputs that lack their CRD. One with no short name needs no entry here. */
const CUSTOM_NAMESPACED: KindsByGroup = {
  "argoproj.io": [
    "Application app apps",
    "ApplicationSet appset appsets",
    "AppProject appproj appprojs",
    "CronWorkflow cwf cronwf",
    "Rollout ro",
    "Workflow wf",
    "WorkflowTemplate wftmpl",
  ],
  "cert-manager.io": ["Certificate cert certs"],
  "cilium.io": ["CiliumNetworkPolicy cnp ciliumnp"],
  "external-secrets.io": ["ExternalSecret es", "SecretStore ss"],
  "gateway.networking.k8s.io": ["Gateway gtw"],
  "helm.toolkit.fluxcd.io": ["HelmRelease hr"],
  "keda.sh": ["ScaledJob sj", "ScaledObject so"],
  "kustomize.toolkit.fluxcd.io": ["Kustomization ks"],
  "monitoring.coreos.com": [
    "Alertmanager am",
    "PodMonitor pmon",
    "Prometheus prom",
    "PrometheusRule promrule",
    "ServiceMonitor smon",
  ],
  "networking.istio.io": ["DestinationRule dr", "Gateway gw", "ServiceEntry se", "VirtualService vs"],
  "serving.knative.dev": ["Service ksvc kservice"],
};

const CUSTOM_CLUSTER_WIDE: KindsByGroup = {
  "argoproj.io": ["ClusterAnalysisTemplate cat", "ClusterWorkflowTemplate cwft clusterwftmpl"],
  "cert-manager.io": ["ClusterIssuer"],
  "cilium.io": ["CiliumClusterwideNetworkPolicy ccnp"],
  "external-secrets.io": ["ClusterExternalSecret ces", "ClusterSecretStore css"],
  "gateway.networking.k8s.io": ["GatewayClass gc"],
  "karpenter.k8s.aws": ["EC2NodeClass"],
  "karpenter.sh": ["NodeClaim", "NodePool"],
  "keda.sh": ["ClusterTriggerAuthentication cta"],
  "kyverno.io": ["ClusterPolicy cpol"],
  "snapshot.storage.k8s.io": ["VolumeSnapshotClass", "VolumeSnapshotContent"],
};

export interface ApiResource {
  readonly builtIn: boolean;
  readonly namespaced: boolean;
  readonly shortNames: readonly string[];
}

function entries(table: KindsByGroup, options: Omit<ApiResource, "shortNames">): [string, ApiResource][] {
  return Object.entries(table).flatMap(([group, kinds]) =>
    kinds.map((row): [string, ApiResource] => {
      const [kind, ...shortNames] = row.split(" ");
      return [`${kind}.${group}`, { ...options, shortNames }];
    }),
  );
}

/** By `canonicalKindId`. */
export const RESOURCES: ReadonlyMap<string, ApiResource> = new Map([
  ...entries(BUILT_IN_NAMESPACED, { builtIn: true, namespaced: true }),
  ...entries(BUILT_IN_CLUSTER_WIDE, { builtIn: true, namespaced: false }),
  ...entries(CUSTOM_NAMESPACED, { builtIn: false, namespaced: true }),
  ...entries(CUSTOM_CLUSTER_WIDE, { builtIn: false, namespaced: false }),
]);
