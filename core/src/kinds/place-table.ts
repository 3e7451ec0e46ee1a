import { listAt, type Mapping } from "../value/value.ts";
import { tableByKind } from "./kind.ts";
import { type PlaceOptions, type PlaceSpec, placeSpec } from "./place-spec.ts";
import { REPLACES_NODES } from "./side-effects.ts";

const pods = (path: string, options?: PlaceOptions): PlaceSpec => placeSpec("pods", path, options);
const children = (path: string, options?: PlaceOptions): PlaceSpec => placeSpec("children", path, options);
const claims = (path: string, options?: PlaceOptions): PlaceSpec => placeSpec("volumeClaims", path, options);
const template = (path: string, createdBy?: string, options?: PlaceOptions): PlaceSpec =>
  pods(`${path}.metadata`, { isPodTemplate: true, createdBy, ...options });

/** kubernetes/kubernetes: deployment/sync.go and statefulset/stateful_set_utils.go in pkg/controller. Argo Rollouts copies the first. */
const withControllerLabels = (...labels: string[]): PlaceSpec =>
  template("spec.template", undefined, { reserved: { labels } });

const EXPANDS: PlaceOptions = { expands: true };

const createsNamespace = (syncPolicy: Mapping): boolean =>
  listAt(syncPolicy, ["syncOptions"]).includes("CreateNamespace=true");
const stepHasPod = (step: Mapping): boolean =>
  !["dag", "steps", "suspend", "http", "plugin"].some((key) => Object.hasOwn(step, key));

const recommended = (...names: string[]): string[] => names.map((name) => `app.kubernetes.io/${name}`);

/** prometheus-operator/prometheus-operator: `podMetadata` in pkg/apis/monitoring/v1, and pkg/k8s/statefulset.go. */
const prometheusOperator = (...ownLabels: string[]): PlaceSpec[] => [
  pods("spec.podMetadata", {
    reserved: {
      labels: [...ownLabels, ...recommended("name", "instance", "managed-by")],
      annotations: ["kubectl.kubernetes.io/default-container"],
    },
  }),
  claims("spec.storage.volumeClaimTemplate.metadata", {
    onChange: {
      check: "side-effect",
      reason:
        "A StatefulSet's claim templates cannot change, so the operator deletes the StatefulSet and creates it again. " +
        "All replicas stop together, and the existing claims keep their metadata.",
    },
  }),
];

/** strimzi/strimzi-kafka-operator: `mergeLabelsOrAnnotations` in operator-common's Util.java, and its Labels.java. */
const strimziPods = (part: string): PlaceSpec =>
  pods(`${part}.template.pod.metadata`, {
    createdBy: part,
    inherits: "metadata.labels",
    mayComeFromElsewhere: true,
    reserved: { labels: recommended("*"), annotations: recommended("*") },
    refusedPrefix: "strimzi.io/",
  });

/** VictoriaMetrics/operator: `PodLabels` in api/operator/v1beta1. */
const VICTORIA_METRICS = [
  pods("spec.podMetadata", { reserved: { labels: [...recommended("name", "instance", "component"), "managed-by"] } }),
  children("spec.managedMetadata"),
];

/** elastic/cloud-on-k8s: `validPVCModification` in pkg/controller/elasticsearch/validation. */
const NODE_SET_CLAIMS = claims("spec.nodeSets[].volumeClaimTemplates[].metadata", {
  optIn: true,
  onChange: {
    check: "refused-later",
    reason: "The operator refuses any change to the claim templates of an existing node set, except for their size.",
  },
});

/** argoproj/argo-workflows: `addMetadata` in workflow/controller/workflowpod.go. */
const argoWorkflow = (spec: string): PlaceSpec[] => [
  pods(`${spec}.podMetadata`, EXPANDS),
  pods(`${spec}.templates[].metadata`, { when: stepHasPod, inherits: `${spec}.podMetadata`, ...EXPANDS }),
  children("spec.workflowMetadata", EXPANDS),
];

/** By `canonicalKindId`: where each kind keeps metadata for what is made from it. Its own `metadata` goes without saying. */
export const PLACE_TABLE = tableByKind<readonly PlaceSpec[]>([
  ["core", "Pod", [pods("metadata", { isPodTemplate: true })]],
  ["core", "PodTemplate", [template("template")]],
  ["core", "ReplicationController", [template("spec.template")]],
  ["apps", "DaemonSet ReplicaSet", [template("spec.template")]],
  ["apps", "Deployment", [withControllerLabels("pod-template-hash")]],
  [
    "apps",
    "StatefulSet",
    [
      withControllerLabels("statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"),
      claims("spec.volumeClaimTemplates[].metadata"),
    ],
  ],
  ["batch", "Job", [template("spec.template")]],
  ["batch", "CronJob", [placeSpec("jobs", "spec.jobTemplate.metadata"), template("spec.jobTemplate.spec.template")]],

  ["argoproj.io", "Rollout", [withControllerLabels("rollouts-pod-template-hash")]],
  ["argoproj.io", "Workflow WorkflowTemplate ClusterWorkflowTemplate", argoWorkflow("spec")],
  ["argoproj.io", "CronWorkflow", argoWorkflow("spec.workflowSpec")],
  ["argoproj.io", "ApplicationSet", [children("spec.template.metadata", EXPANDS)]],
  ["argoproj.io", "Application", [children("spec.syncPolicy.managedNamespaceMetadata", { when: createsNamespace })]],
  ["serving.knative.dev", "Service", [template("spec.template")]],
  ["keda.sh", "ScaledJob", [template("spec.jobTargetRef.template")]],
  [
    "monitoring.coreos.com",
    "Prometheus PrometheusAgent",
    prometheusOperator(
      "prometheus",
      "operator.prometheus.io/name",
      "operator.prometheus.io/shard",
      "app.kubernetes.io/version",
    ),
  ],
  ["monitoring.coreos.com", "Alertmanager", prometheusOperator("alertmanager", "app.kubernetes.io/version")],
  ["monitoring.coreos.com", "ThanosRuler", prometheusOperator("thanos-ruler")],
  [
    "postgresql.cnpg.io",
    "Cluster",
    [
      // cloudnative-pg/cloudnative-pg: `SetInheritedData` in api/v1/cluster_funcs.go.
      children("spec.inheritedMetadata", { reachesPods: true, reserved: { labels: ["cnpg.io/cluster"] } }),
      children("spec.serviceAccountTemplate.metadata"),
    ],
  ],
  [
    "postgresql.cnpg.io",
    "Pooler",
    [template("spec.template", "spec", { mayComeFromElsewhere: true }), children("spec.serviceTemplate.metadata")],
  ],
  [
    "kafka.strimzi.io",
    "Kafka",
    ["kafka", "zookeeper", "entityOperator", "cruiseControl", "kafkaExporter"].map((part) =>
      strimziPods(`spec.${part}`),
    ),
  ],
  ["kafka.strimzi.io", "KafkaNodePool KafkaConnect KafkaBridge KafkaMirrorMaker2", [strimziPods("spec")]],
  ["kafka.strimzi.io", "KafkaUser", [children("spec.template.secret.metadata", { createdBy: "spec" })]],
  ["cert-manager.io", "Certificate", [children("spec.secretTemplate")]],
  [
    "cert-manager.io",
    "Issuer ClusterIssuer",
    [
      pods("spec.acme.solvers[].http01.ingress.podTemplate.metadata", { helperPods: true }),
      children("spec.acme.solvers[].http01.ingress.ingressTemplate.metadata"),
    ],
  ],
  [
    "external-secrets.io",
    "ExternalSecret",
    [children("spec.target.template.metadata", { createdBy: "spec", ...EXPANDS })],
  ],
  [
    "external-secrets.io",
    "ClusterExternalSecret",
    [children("spec.externalSecretMetadata"), children("spec.externalSecretSpec.target.template.metadata", EXPANDS)],
  ],
  ["bitnami.com", "SealedSecret", [children("spec.template.metadata", { createdBy: "spec" })]],
  ["helm.toolkit.fluxcd.io", "HelmRelease", [children("spec.commonMetadata")]],
  ["kustomize.toolkit.fluxcd.io", "Kustomization", [children("spec.commonMetadata")]],
  ["gateway.networking.k8s.io", "Gateway", [children("spec.infrastructure")]],
  [
    "gateway.envoyproxy.io",
    "EnvoyProxy",
    [
      pods("spec.provider.kubernetes.envoyDeployment.pod"),
      pods("spec.provider.kubernetes.envoyDaemonSet.pod"),
      children("spec.provider.kubernetes.envoyService"),
    ],
  ],
  ["karpenter.sh", "NodePool", [children("spec.template.metadata", { optIn: true, sideEffect: REPLACES_NODES })]],
  ["cluster.x-k8s.io", "MachineDeployment", [children("spec.template.metadata")]],
  ["opentelemetry.io", "OpenTelemetryCollector", [pods("spec.podAnnotations")]],
  [
    "elasticsearch.k8s.elastic.co",
    "Elasticsearch",
    [template("spec.nodeSets[].podTemplate", "spec.nodeSets[]"), NODE_SET_CLAIMS],
  ],
  ["kibana.k8s.elastic.co", "Kibana", [template("spec.podTemplate", "spec")]],
  [
    "rabbitmq.com",
    "RabbitmqCluster",
    [template("spec.override.statefulSet.spec.template", "spec"), children("spec.service")],
  ],
  ["ray.io", "RayCluster", [template("spec.headGroupSpec.template"), template("spec.workerGroupSpecs[].template")]],
  [
    "sparkoperator.k8s.io",
    "SparkApplication",
    [
      pods("spec.driver"),
      pods("spec.executor"),
      children("spec.driver.serviceLabels"),
      children("spec.driver.serviceAnnotations"),
    ],
  ],
  [
    "flink.apache.org",
    "FlinkDeployment",
    [
      template("spec.podTemplate", "spec"),
      ...["jobManager", "taskManager"].map((part) =>
        template(`spec.${part}.podTemplate`, undefined, { inherits: "spec.podTemplate.metadata" }),
      ),
    ],
  ],
  ["actions.github.com", "AutoscalingRunnerSet", [template("spec.template"), template("spec.listenerTemplate")]],
  ["actions.summerwind.dev", "RunnerDeployment", [template("spec.template")]],
  [
    "postgres-operator.crunchydata.com",
    "PostgresCluster",
    [
      children("spec.metadata", { reachesPods: true }),
      children("spec.instances[].metadata", { reachesPods: true, inherits: "spec.metadata" }),
    ],
  ],
  ["acid.zalan.do", "postgresql", [pods("spec.podAnnotations"), children("spec.serviceAnnotations")]],
  ["k8s.mariadb.com", "MariaDB", [pods("spec.podMetadata"), children("spec.inheritMetadata")]],
  ["operator.victoriametrics.com", "VMAgent", VICTORIA_METRICS],
  [
    "grafana.integreatly.org",
    "Grafana",
    [
      template("spec.deployment.spec.template", "spec"),
      ...["deployment", "service", "serviceAccount"].map((part) => children(`spec.${part}.metadata`)),
    ],
  ],
  ["flagger.app", "Canary", ["apex", "primary", "canary"].map((part) => children(`spec.service.${part}`))],
  // A virtual machine's pod takes all the labels of its instance: kubevirt/kubevirt, pkg/virt-controller/services/template.go.
  ["kubevirt.io", "VirtualMachine VirtualMachineInstanceReplicaSet", [pods("spec.template.metadata")]],
  ["kubevirt.io", "VirtualMachineInstance", [pods("metadata")]],
  [
    "pool.kubevirt.io",
    "VirtualMachinePool",
    [pods("spec.virtualMachineTemplate.spec.template.metadata"), children("spec.virtualMachineTemplate.metadata")],
  ],

  // These hold look-alikes only: settings, and labels of metrics, alerts and endpoints.
  ["keda.sh", "ScaledObject", []],
  ["monitoring.coreos.com", "PrometheusRule ServiceMonitor PodMonitor Probe ScrapeConfig AlertmanagerConfig", []],
  ["networking.istio.io", "DestinationRule EnvoyFilter ServiceEntry Sidecar WorkloadEntry", []],
]);
