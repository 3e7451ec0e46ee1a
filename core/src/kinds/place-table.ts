import { listAt, type Mapping } from "../value/value.ts";
import { REPLACES_NODES } from "./hazards.ts";
import { tableByKind } from "./kind.ts";
import { type PlaceSpec, type PlaceTraits, placeSpec } from "./place-spec.ts";

const pods = (path: string, traits?: PlaceTraits): PlaceSpec => placeSpec("pods", path, traits);
const children = (path: string, traits?: PlaceTraits): PlaceSpec => placeSpec("children", path, traits);
const claims = (path: string): PlaceSpec => placeSpec("volumeClaims", path);
const template = (path: string, madeBy?: string): PlaceSpec =>
  pods(`${path}.metadata`, { isPodTemplate: true, madeBy });

const createsNamespace = (syncPolicy: Mapping): boolean =>
  listAt(syncPolicy, ["syncOptions"]).includes("CreateNamespace=true");
const stepHasPod = (step: Mapping): boolean =>
  !["dag", "steps", "suspend", "http", "plugin"].some((key) => Object.hasOwn(step, key));

const prometheusOperator = (...ownLabels: string[]): PlaceSpec[] => [
  pods("spec.podMetadata", {
    reservedLabels: [...ownLabels, ...["name", "instance", "managed-by"].map((name) => `app.kubernetes.io/${name}`)],
  }),
  claims("spec.storage.volumeClaimTemplate.metadata"),
];

/** By `tableId`: where each kind keeps metadata for what is made from it. Its own `metadata` goes without saying. */
export const PLACE_TABLE = tableByKind<readonly PlaceSpec[]>([
  ["core", "Pod", [pods("metadata", { isPodTemplate: true })]],
  ["core", "PodTemplate", [template("template")]],
  ["core", "ReplicationController", [template("spec.template")]],
  ["apps", "Deployment DaemonSet ReplicaSet", [template("spec.template")]],
  ["apps", "StatefulSet", [template("spec.template"), claims("spec.volumeClaimTemplates[].metadata")]],
  ["batch", "Job", [template("spec.template")]],
  ["batch", "CronJob", [placeSpec("jobs", "spec.jobTemplate.metadata"), template("spec.jobTemplate.spec.template")]],

  ["argoproj.io", "Rollout", [template("spec.template")]],
  [
    "argoproj.io",
    "Workflow WorkflowTemplate ClusterWorkflowTemplate",
    [
      pods("spec.podMetadata"),
      pods("spec.templates[].metadata", { when: stepHasPod }),
      children("spec.workflowMetadata"),
    ],
  ],
  ["argoproj.io", "CronWorkflow", [pods("spec.workflowSpec.podMetadata"), children("spec.workflowMetadata")]],
  ["argoproj.io", "ApplicationSet", [children("spec.template.metadata")]],
  ["argoproj.io", "Application", [children("spec.syncPolicy.managedNamespaceMetadata", { when: createsNamespace })]],
  ["serving.knative.dev", "Service", [template("spec.template")]],
  ["keda.sh", "ScaledJob", [template("spec.jobTargetRef.template")]],
  [
    "monitoring.coreos.com",
    "Prometheus PrometheusAgent",
    prometheusOperator("prometheus", "app.kubernetes.io/version"),
  ],
  ["monitoring.coreos.com", "Alertmanager", prometheusOperator("alertmanager", "app.kubernetes.io/version")],
  ["monitoring.coreos.com", "ThanosRuler", prometheusOperator("thanos-ruler")],
  [
    "postgresql.cnpg.io",
    "Cluster",
    [children("spec.inheritedMetadata", { reachesPods: true }), children("spec.serviceAccountTemplate.metadata")],
  ],
  ["postgresql.cnpg.io", "Pooler", [template("spec.template", "spec"), children("spec.serviceTemplate.metadata")]],
  [
    "kafka.strimzi.io",
    "Kafka",
    ["kafka", "entityOperator", "cruiseControl"].map((part) =>
      pods(`spec.${part}.template.pod.metadata`, { madeBy: `spec.${part}` }),
    ),
  ],
  ["kafka.strimzi.io", "KafkaNodePool KafkaConnect", [pods("spec.template.pod.metadata", { madeBy: "spec" })]],
  ["kafka.strimzi.io", "KafkaUser", [children("spec.template.secret.metadata", { madeBy: "spec" })]],
  ["cert-manager.io", "Certificate", [children("spec.secretTemplate")]],
  [
    "cert-manager.io",
    "Issuer ClusterIssuer",
    [
      pods("spec.acme.solvers[].http01.ingress.podTemplate.metadata", { incidental: true }),
      children("spec.acme.solvers[].http01.ingress.ingressTemplate.metadata"),
    ],
  ],
  ["external-secrets.io", "ExternalSecret", [children("spec.target.template.metadata", { madeBy: "spec" })]],
  [
    "external-secrets.io",
    "ClusterExternalSecret",
    [children("spec.externalSecretMetadata"), children("spec.externalSecretSpec.target.template.metadata")],
  ],
  ["bitnami.com", "SealedSecret", [children("spec.template.metadata", { madeBy: "spec" })]],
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
  ["karpenter.sh", "NodePool", [children("spec.template.metadata", { onRequest: true, sideEffect: REPLACES_NODES })]],
  ["cluster.x-k8s.io", "MachineDeployment", [children("spec.template.metadata")]],
  ["opentelemetry.io", "OpenTelemetryCollector", [pods("spec.podAnnotations")]],
  ["elasticsearch.k8s.elastic.co", "Elasticsearch", [template("spec.nodeSets[].podTemplate", "spec.nodeSets[]")]],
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
      template("spec.jobManager.podTemplate"),
      template("spec.taskManager.podTemplate"),
    ],
  ],
  ["actions.github.com", "AutoscalingRunnerSet", [template("spec.template"), template("spec.listenerTemplate")]],
  ["actions.summerwind.dev", "RunnerDeployment", [template("spec.template")]],
  [
    "postgres-operator.crunchydata.com",
    "PostgresCluster",
    [children("spec.metadata", { reachesPods: true }), children("spec.instances[].metadata", { reachesPods: true })],
  ],
  ["acid.zalan.do", "postgresql", [pods("spec.podAnnotations"), children("spec.serviceAnnotations")]],
  ["k8s.mariadb.com", "MariaDB", [pods("spec.podMetadata"), children("spec.inheritMetadata")]],
  ["operator.victoriametrics.com", "VMAgent", [pods("spec.podMetadata"), children("spec.managedMetadata")]],
  [
    "grafana.integreatly.org",
    "Grafana",
    [
      template("spec.deployment.spec.template", "spec"),
      ...["deployment", "service", "serviceAccount"].map((part) => children(`spec.${part}.metadata`)),
    ],
  ],
  ["flagger.app", "Canary", ["apex", "primary", "canary"].map((part) => children(`spec.service.${part}`))],

  // These hold look-alikes only: settings, labels of metrics and alerts, and patterns that describe others' pods.
  ["keda.sh", "ScaledObject", []],
  ["monitoring.coreos.com", "PrometheusRule ServiceMonitor PodMonitor Probe ScrapeConfig AlertmanagerConfig", []],
  ["kyverno.io", "Policy ClusterPolicy", []],
  ["networking.istio.io", "DestinationRule EnvoyFilter ServiceEntry Sidecar WorkloadEntry", []],
]);
