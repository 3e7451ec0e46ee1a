import { describe, expect, test } from "vitest";
import { object, POD_SPEC } from "../../test/objects.ts";
import { readManifests } from "../manifest/read.ts";
import { formatPath } from "../value/path.ts";
import { createCatalog } from "./catalog.ts";

/** The places of the last object, without its own metadata. */
function placesIn(text, customPlaces = []) {
  const { objects } = readManifests([{ name: "in.yaml", text }]);
  return createCatalog(objects, customPlaces).placesOf(objects.at(-1)).slice(1);
}

/** Such as `pods template.metadata`, with the path from `spec`. */
function spell({ name, labels, annotations }) {
  const path = labels && annotations ? labels.slice(0, -1) : (labels ?? annotations);
  return `${name} ${formatPath(path).replace(/^spec\./, "")}`;
}

const TEMPLATE = `{ spec: { ${POD_SPEC} } }`;

// biome-ignore format: one kind per line
test.each([
  ["v1 Pod", POD_SPEC, "pods metadata"],
  ["apps/v1 Deployment", "template: {}", "pods template.metadata"],
  ["apps/v1 Deployment", "replicas: 1", ""],
  ["extensions/v1beta1 DaemonSet", "template: {}", "pods template.metadata"],
  ["apps/v1 StatefulSet", "volumeClaimTemplates: [{}]", "volumeClaims volumeClaimTemplates[0].metadata"],
  ["batch/v1 CronJob", "jobTemplate: { spec: { template: {} } }", "jobs jobTemplate.metadata, pods jobTemplate.spec.template.metadata"],
  ["v1 Pod", "volumes: [{}, { ephemeral: { volumeClaimTemplate: {} } }]", "pods metadata, volumeClaims volumes[1].ephemeral.volumeClaimTemplate.metadata"],
  ["v1 Service", `template: ${TEMPLATE}`, ""],
  ["argoproj.io/v1alpha1 Rollout", "workloadRef: { name: web }", ""],
  ["argoproj.io/v1alpha1 Workflow", "templates: [{ dag: {} }, { script: {} }]", "pods podMetadata, pods templates[1].metadata, children workflowMetadata"],
  ["argoproj.io/v1alpha1 CronWorkflow", "workflowSpec: {}", "pods workflowSpec.podMetadata, children workflowMetadata"],
  ["kubevirt.io/v1 VirtualMachine", "template: { spec: { domain: {} } }", "pods template.metadata"],
  ["argoproj.io/v1alpha1 ApplicationSet", "template: {}", "children template.metadata"],
  ["argoproj.io/v1alpha1 Application", "syncPolicy: {}", ""],
  ["argoproj.io/v1alpha1 Application", "syncPolicy: { syncOptions: [CreateNamespace=true] }", "children syncPolicy.managedNamespaceMetadata"],
  ["serving.knative.dev/v1 Service", "template: {}", "pods template.metadata"],
  ["keda.sh/v1alpha1 ScaledJob", "jobTargetRef: { template: {} }, triggers: [{ metadata: {} }]", "pods jobTargetRef.template.metadata"],
  ["monitoring.coreos.com/v1 Prometheus", "externalLabels: {}, storage: { volumeClaimTemplate: {} }", "pods podMetadata, volumeClaims storage.volumeClaimTemplate.metadata"],
  ["monitoring.coreos.com/v1 ThanosRuler", "labels: {}", "pods podMetadata"],
  ["monitoring.coreos.com/v1 PrometheusRule", "groups: [{ labels: {}, rules: [{ labels: {} }] }]", ""],
  ["postgresql.cnpg.io/v1 Cluster", "serviceAccountTemplate: {}", "children inheritedMetadata, children serviceAccountTemplate.metadata"],
  ["postgresql.cnpg.io/v1 Pooler", "template: {}, serviceTemplate: {}", "pods template.metadata, children serviceTemplate.metadata"],
  ["kafka.strimzi.io/v1 Kafka", "kafka: { template: { pod: {} } }, entityOperator: {}", "pods kafka.template.pod.metadata"],
  ["kafka.strimzi.io/v1 KafkaNodePool", "template: {}", ""],
  ["kafka.strimzi.io/v1 KafkaUser", "template: { secret: {} }", "children template.secret.metadata"],
  ["cert-manager.io/v1 Certificate", "", "children secretTemplate"],
  ["cert-manager.io/v1 ClusterIssuer", "acme: { solvers: [{ dns01: {} }, { http01: { ingress: { podTemplate: {} } } }] }", "pods acme.solvers[1].http01.ingress.podTemplate.metadata"],
  ["external-secrets.io/v1 ExternalSecret", "target: {}", ""],
  ["external-secrets.io/v1 ExternalSecret", "target: { template: {} }", "children target.template.metadata"],
  ["external-secrets.io/v1 ClusterExternalSecret", "externalSecretSpec: { target: {} }", "children externalSecretMetadata"],
  ["bitnami.com/v1alpha1 SealedSecret", "template: {}", "children template.metadata"],
  ["helm.toolkit.fluxcd.io/v2 HelmRelease", `values: { template: ${TEMPLATE} }`, "children commonMetadata"],
  ["gateway.networking.k8s.io/v1 Gateway", "", "children infrastructure"],
  ["networking.istio.io/v1 Gateway", "", ""],
  ["gateway.envoyproxy.io/v1alpha1 EnvoyProxy", "provider: { kubernetes: { envoyDeployment: {} } }", "pods provider.kubernetes.envoyDeployment.pod, children provider.kubernetes.envoyService"],
  ["karpenter.sh/v1 NodePool", "template: {}", ""],
  ["cluster.x-k8s.io/v1beta1 MachineDeployment", "template: {}", "children template.metadata"],
  ["opentelemetry.io/v1beta1 OpenTelemetryCollector", "", "pods podAnnotations"],
  ["elasticsearch.k8s.elastic.co/v1 Elasticsearch", "nodeSets: [{}, { podTemplate: {} }]", "pods nodeSets[1].podTemplate.metadata"],
  ["rabbitmq.com/v1beta1 RabbitmqCluster", "override: { statefulSet: { spec: { template: {} } } }", "pods override.statefulSet.spec.template.metadata, children service"],
  ["ray.io/v1 RayCluster", "headGroupSpec: { template: {} }, workerGroupSpecs: [{ template: {} }]", "pods headGroupSpec.template.metadata, pods workerGroupSpecs[0].template.metadata"],
  ["sparkoperator.k8s.io/v1beta2 SparkApplication", "driver: {}", "pods driver, pods executor, children driver.serviceLabels, children driver.serviceAnnotations"],
  ["flink.apache.org/v1beta1 FlinkDeployment", "podTemplate: {}, taskManager: { podTemplate: {} }", "pods podTemplate.metadata, pods taskManager.podTemplate.metadata"],
  ["actions.github.com/v1alpha1 AutoscalingRunnerSet", "template: {}, listenerTemplate: {}", "pods template.metadata, pods listenerTemplate.metadata"],
  ["actions.summerwind.dev/v1alpha1 RunnerDeployment", "template: { spec: { labels: [linux] } }", "pods template.metadata"],
  ["postgres-operator.crunchydata.com/v1beta1 PostgresCluster", "instances: [{}]", "children metadata, children instances[0].metadata"],
  ["acid.zalan.do/v1 postgresql", "", "pods podAnnotations, children serviceAnnotations"],
  ["k8s.mariadb.com/v1alpha1 MariaDB", "", "pods podMetadata, children inheritMetadata"],
  ["operator.victoriametrics.com/v1beta1 VMAgent", "", "pods podMetadata, children managedMetadata"],
  ["grafana.integreatly.org/v1beta1 Grafana", "deployment: { spec: { template: {} } }", "pods deployment.spec.template.metadata, children deployment.metadata"],
  ["flagger.app/v1beta1 Canary", "service: {}, analysis: { webhooks: [{ metadata: {} }] }", "children service.apex, children service.primary, children service.canary"],
  ["kyverno.io/v1 ClusterPolicy", `rules: [{ validate: { pattern: ${TEMPLATE} } }]`, ""],
])("%s with { %s }", (type, spec, places) => {
  expect(placesIn(object(`${type} one`, `spec: { ${spec} }`)).map(spell).join(", ")).toBe(places);
});

test("a bare map of annotations takes no labels", () => {
  const [place] = placesIn(object("opentelemetry.io/v1beta1 OpenTelemetryCollector one", "spec: {}"));
  expect(place).toEqual({ name: "pods", annotations: ["spec", "podAnnotations"], origin: "table" });
});

describe("a kind in no table", () => {
  const worker = (spec) => object("example.org/v1 Worker one", `spec: { ${spec} }, status: { last: ${TEMPLATE} }`);
  const crd = (metadata) => {
    const template = `{ properties: { metadata: ${metadata}, spec: { properties: { containers: { type: array } } } } }`;
    const schema = `{ properties: { spec: { properties: { roles: { additionalProperties: ${template} } } } } }`;
    const versions = `[{ name: v1, schema: { openAPIV3Schema: ${schema} } }]`;
    const spec = `spec: { group: example.org, names: { kind: Worker }, versions: ${versions} }`;
    return object("apiextensions.k8s.io/v1 CustomResourceDefinition workers.example.org", spec);
  };

  test("has the pod templates that its structure shows", () => {
    const places = placesIn(worker(`pools: [{ pod: ${TEMPLATE} }], template: { metadata: { labels: {} } }`));
    expect(places.map((place) => [spell(place), place.origin])).toEqual([["pods pools[0].pod.metadata", "structure"]]);
  });

  test("has those that its schema shows, even without containers", () => {
    const [place] = placesIn(crd("{ properties: { labels: {} } }") + worker("roles: { main: {} }"));
    expect([spell(place), place.origin, place.sideEffect]).toEqual(["pods roles.main.metadata", "schema", undefined]);
  });

  test("is warned when its schema would drop the labels", () => {
    expect(placesIn(crd("{ type: object }") + worker("roles: { main: {} }"))[0].sideEffect).toContain("drops");
  });

  test("has only its custom places, once it has any", () => {
    const custom = [{ kind: "workers.example.org", path: "spec.pools[].podMeta", place: "pods" }];
    const places = placesIn(worker(`pools: [{}], other: ${TEMPLATE}`), custom);
    expect(places.map((place) => [spell(place), place.origin])).toEqual([["pods pools[0].podMeta", "customPlaces"]]);
  });
});

test("a custom place adds to a known kind, and keeps the table's side effect", () => {
  const custom = [{ kind: "NodePool", path: "spec.template.metadata", place: "children" }];
  const places = placesIn(object("karpenter.sh/v1 NodePool one", "spec: { template: {} }"), custom);
  expect(places.map(({ sideEffect }) => sideEffect)).toEqual([expect.stringContaining("replaces the pool's nodes")]);
});

test("a custom place that repeats a known one counts once", () => {
  const custom = [{ kind: "Prometheus", path: "spec.podMetadata", place: "pods" }];
  expect(placesIn(object("monitoring.coreos.com/v1 Prometheus one", "spec: {}"), custom)).toHaveLength(1);
});
