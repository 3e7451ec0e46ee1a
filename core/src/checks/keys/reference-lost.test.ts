import { expect, test } from "vitest";
import { fixed, found, object, rules, workload } from "../../../test/objects.ts";

const FIELD_REF = `{ fieldRef: { fieldPath: "metadata.labels['track']" } }`;
const ENV = `[{ name: init, env: [{ name: TRACK, valueFrom: ${FIELD_REF} }] }]`;
const web = (podSpec = "") => workload("Deployment", "web", "track: stable", podSpec);
const SERVICE = object("v1 Service web", "spec: { selector: { app: web } }", "labels: { app: web, track: stable }");
const custom = (type, spec, metadata = "") => object(`${type} reader`, `spec: { ${spec} }`, metadata);
const monitor = (kind, fields, app = "web") =>
  custom(`monitoring.coreos.com/v1 ${kind}`, `selector: { matchLabels: { app: ${app} } }, ${fields}`);
const policy = (resource, expression) =>
  custom(
    "admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy",
    `matchConstraints: { resourceRules: [{ resources: [${resource}] }] }, validations: [{ expression: "${expression}" }]`,
  );
const REMOVE = rules("places: [object, pods], labels: { track: null }");

// biome-ignore format: one case per line
test.each([
  ["a variable", web(`initContainers: ${ENV}`), "The variable `TRACK` of Deployment web"],
  ["a projected file", web(`volumes: [{ name: info, projected: { sources: [{ downwardAPI: { items: [{ path: track, ${FIELD_REF.slice(1)}] } }] } }]`), "The file `track`"],
  ["a variable of an operator's pods", custom("monitoring.coreos.com/v1 Prometheus", `podMetadata: { labels: { track: a } }, containers: ${ENV}`), "from its pods"],
  ["an analysis", custom("argoproj.io/v1alpha1 Rollout", `strategy: { canary: { analysis: { args: [{ name: track, valueFrom: ${FIELD_REF} }] } } }`, "labels: { track: a }"), "The argument `track`"],
  ["a spread constraint", web("topologySpreadConstraints: [{ matchLabelKeys: [track] }]"), "`matchLabelKeys`"],
  ["targetLabels", SERVICE + monitor("ServiceMonitor", "targetLabels: [track]"), "from Service web"],
  ["podTargetLabels, through the Service", web() + SERVICE + monitor("ServiceMonitor", "podTargetLabels: [track]"), "from the pods of Deployment web"],
  ["a PodMonitor's jobLabel", web() + monitor("PodMonitor", "jobLabel: track"), "`job` label"],
  ["a relabeling", web() + monitor("PodMonitor", "podMetricsEndpoints: [{ relabelings: [{ sourceLabels: [__meta_kubernetes_pod_label_track] }] }]"), "A relabeling rule"],
  ["a scrape config", web() + object("v1 ConfigMap reader", 'data: { config: "source_labels: [__meta_kubernetes_pod_label_track]" }'), "A relabeling rule"],
  ["an alert", web() + custom("monitoring.coreos.com/v1 PrometheusRule", 'groups: [{ rules: [{ expr: "sum by (label_track) (kube_pod_labels)" }] }]'), "kube-state-metrics"],
  ["a test for the key in CEL", SERVICE + policy("services", "'track' in object.metadata.labels"), "The policy"],
  ["a lookup in CEL", web() + policy("pods", "object.metadata.labels.track == 'stable'"), "The policy"],
  ["a Kyverno pattern", web() + custom("kyverno.io/v1 ClusterPolicy", 'rules: [{ match: { resources: { kinds: [Pod] } }, validate: { pattern: { metadata: { labels: { track: "?*" } } } } }]'), "A pattern"],
  ["a Gatekeeper constraint", SERVICE + custom("constraints.gatekeeper.sh/v1beta1 K8sRequiredLabels", "match: { kinds: [{ kinds: [Service] }] }, parameters: { labels: [{ key: track }] }"), "The policy"],
  ["an allow list", web() + workload("Deployment", "reader", "", 'initContainers: [{ args: ["--metric-labels-allowlist=nodes=[a],pods=[b,track]"] }]'), "kube-state-metrics"],
  ["a topology key", object("v1 Node one", "", "labels: { track: a }") + workload("Deployment", "reader", "", "topologySpreadConstraints: [{ topologyKey: track }]"), "from Node one"],
  ["a sidecar", object("v1 ConfigMap board", "", "labels: { track: '1' }") + workload("Deployment", "reader", "", "initContainers: [{ env: [{ name: LABEL, value: track }] }]"), "from ConfigMap board"],
])("%s loses its key, which is fixed", (_, manifests, message) => {
  expect(found("reference-lost", manifests, REMOVE)).toMatchObject([
    { severity: "warning", message: expect.stringContaining(message) },
  ]);
  fixed("reference-lost", manifests, REMOVE);
});

// biome-ignore format: one case per line
test.each([
  ["the key is only changed", web(`initContainers: ${ENV}`), rules("places: [pods], labels: { track: canary }")],
  ["the pods keep it", object("apps/v1 Deployment web", `spec: { template: { metadata: { labels: { track: a } }, spec: { containers: ${ENV} } } }`, "labels: { track: a }"), rules("labels: { track: null }")],
  ["other pods lose it", web() + workload("Deployment", "other", "", `initContainers: ${ENV}`), REMOVE],
  ["the monitor selects something else", SERVICE + monitor("ServiceMonitor", "jobLabel: track", "other"), REMOVE],
  ["the Service keeps it", web() + SERVICE + monitor("ServiceMonitor", "jobLabel: track"), rules("places: [pods], labels: { track: null }")],
  ["the policy is for other kinds", SERVICE + policy("secrets", "'track' in object.metadata.labels"), REMOVE],
  ["a policy sets the key", web() + custom("kyverno.io/v1 ClusterPolicy", "rules: [{ mutate: { patchStrategicMerge: { metadata: { labels: { track: a } } } } }]"), REMOVE],
  ["a text sets the key", object("v1 ConfigMap one", 'data: { a: "example.org/track: a" }', "labels: { example.org/track: a }"), rules("labels: { example.org/track: null }")],
  ["a patch changes the reader too", SERVICE + monitor("ServiceMonitor", "jobLabel: track"), rules("labels: { track: null }", "match: { kinds: [ServiceMonitor] }, patch: { spec: { jobLabel: app } }")],
])("is quiet where %s", (_, manifests, ruleFile) => {
  expect(found("reference-lost", manifests, ruleFile)).toEqual([]);
});

test("a patch that removes the whole map is seen", () => {
  const pod = object(
    "v1 Pod one",
    `spec: { containers: ${ENV.replace("labels", "annotations")} }`,
    "annotations: { track: a }",
  );
  expect(found("reference-lost", pod, rules("patch: { metadata: { annotations: null } }"))).toHaveLength(1);
});

test("another value changes the job of the metrics, and harms no other reader", () => {
  const change = rules("labels: { track: canary }");
  expect(
    found("reference-lost", SERVICE + monitor("ServiceMonitor", "targetLabels: [track], jobLabel: track"), change),
  ).toMatchObject([{ path: "spec.jobLabel", message: expect.stringContaining("rule 1 changes that on Service web") }]);
});

test("an upgrade that drops the key needs no rule to be reported", () => {
  const against = web(`initContainers: ${ENV}`);
  const upgraded = workload("Deployment", "web", "", `initContainers: ${ENV}`);
  expect(found("reference-lost", upgraded, "", { against })).toMatchObject([
    { introduced: false, message: expect.stringContaining("the upgrade removes that from its pods") },
  ]);
  expect(found("reference-lost", upgraded, rules("places: [pods], labels: { track: a }"), { against })).toEqual([]);
});

test.each([
  ["a log shipper's record", "track", `config: "$kubernetes['labels']['track']"`],
  ["a script", "example.org/track", "run: kubectl get svc -L example.org/track"],
])("%s is a note", (_, key, data) => {
  const manifests =
    object("v1 Service web", "", `labels: { ${key}: a }`) + object("v1 ConfigMap reader", `data: { ${data} }`);
  expect(found("reference-lost", manifests, rules(`labels: { ${key}: null }`))).toMatchObject([{ severity: "note" }]);
});

test("a mention outside a policy is only a note", () => {
  const generator = custom(
    "argoproj.io/v1alpha1 ApplicationSet",
    'template: { spec: { project: "{{metadata.labels.track}}" } }',
  );
  expect(found("reference-lost", generator + SERVICE, REMOVE)).toMatchObject([{ severity: "note" }]);
});

test.each([
  ["v1 ConfigMap", "app.kubernetes.io/part-of", "argocd"],
  ["rbac.authorization.k8s.io/v1 ClusterRole", "rbac.authorization.k8s.io/aggregate-to-view", "'true'"],
  ["kafka.strimzi.io/v1 KafkaTopic", "strimzi.io/cluster", "events"],
])("a controller outside the input finds a %s by %s", (type, key, value) => {
  const ruleFile = rules(`labels: { ${key}: other }`);
  fixed("reference-lost", object(`${type} one`, "", `labels: { ${key}: ${value} }`), ruleFile);
  expect(found("reference-lost", object("v1 Service one", "", `labels: { ${key}: ${value} }`), ruleFile)).toEqual([]);
});
