import { describe, expect, test } from "vitest";
import { fixed, found, object, POD_SPEC, rules, workload } from "../../../test/objects.ts";
import { stamp, valuesOf } from "../../../test/support.ts";
import { valueAt } from "../../value/value.ts";

const label = (places) => rules(`places: [${places}], labels: { team: pay }`);
const custom = (type, spec, name = "one") => object(`${type} ${name}`, `spec: { ${spec} }`);
const worker = (spec, name) => custom("example.org/v1 Worker", spec, name);

/** Applies the fix, and says whether the label then lands in a map of the last object, whose path starts at `spec`. */
function reaches(manifests, places, map) {
  const { output } = stamp(manifests, fixed("place-suggested", manifests, label(places)));
  const steps = `spec.${map}`.replace("spec.../", "").split(".");
  const path = steps.map((step) => (/^\d$/.test(step) ? Number(step) : step));
  return valueAt(valuesOf(output).at(-1), [...path, "team"]) === "pay";
}

const CRD = object(
  "apiextensions.k8s.io/v1 CustomResourceDefinition workers.example.org",
  `spec: { group: example.org, names: { kind: Worker }, versions: [{ name: v1, schema: { openAPIV3Schema: { properties: {
    spec: { properties: { podMetadata: { properties: { labels: { type: object } } } } } } } } }] }`,
);

// biome-ignore format: one case per line
test.each([
  ["a side effect", custom("karpenter.sh/v1 NodePool", "template: {}"), "children", "replaces the pool's nodes", "template.metadata.labels"],
  ["a look-alike", worker("pools: [{ podMeta: { labels: {} } }, {}]"), "pods", "`spec.pools[].podMeta`", "pools.1.podMeta.labels"],
  ["a template with no containers", worker("template: { metadata: { labels: {} } }"), "children", "looks like", "template.metadata.labels"],
  ["a bare map", worker("podLabels: { a: b }"), "pods", "`spec.podLabels`", "podLabels"],
  ["a look-alike in the schema", CRD + worker(""), "pods", "`spec.podMetadata`", "podMetadata.labels"],
  ["a discovered template, which the fix keeps", worker(`secretMetadata: { labels: {} }, pod: { spec: { ${POD_SPEC} } }`), "pods, children", "`spec.secretMetadata`", "pod.metadata.labels"],
  ["a template outside spec", object("template.openshift.io/v1 Template one", `spec: {}, objects: [{ spec: { template: { spec: { ${POD_SPEC} } } } }]`), "pods", "`objects[].spec.template.metadata`", "../objects.0.spec.template.metadata.labels"],
  ["an incomplete wrapped manifest", worker("resource: { apiVersion: v1, kind: Pod, spec: { containers: [{ name: main }] } }"), "pods", "`spec.resource.metadata`", "resource.metadata.labels"],
  ["containers with no name", worker('banned: { spec: { containers: [{ image: "a:latest" }] } }'), "pods", "`spec.banned.metadata`", "banned.metadata.labels"],
  ["containers that are patterns", worker('pod: { spec: { containers: [{ name: "*" }] } }'), "pods", "`spec.pod.metadata`", "pod.metadata.labels"],
  ["a gap in a known kind", custom("kafka.strimzi.io/v1 KafkaConnect", "template: { pod: {}, buildPod: { metadata: {} } }"), "pods", "`spec.template.buildPod.metadata`", "template.buildPod.metadata.labels"],
  ["a claim template", worker("pools: [{ volumeClaimTemplate: { spec: {} } }]"), "volumeClaims", "`spec.pools[].volumeClaimTemplate.metadata`", "pools.0.volumeClaimTemplate.metadata.labels"],
  ["a Job template", worker(`jobTemplate: { spec: { template: { spec: { ${POD_SPEC} } } } }`), "pods, jobs", "`spec.jobTemplate.metadata`", "jobTemplate.metadata.labels"],
  ["a component with pod settings", worker("proxy: { replicas: 2, labels: {} }"), "pods", "`spec.proxy`", "proxy.labels"],
  ["a component by its name", worker("override: { nodeAgent: { labels: {} } }"), "pods", "`spec.override.nodeAgent`", "override.nodeAgent.labels"],
  ["a template that only places its pods", worker("statefulSet: { spec: { template: { spec: { affinity: {} } } } }"), "pods", "`spec.statefulSet.spec.template.metadata`", "statefulSet.spec.template.metadata.labels"],
  ["a list of pod templates", worker("podTemplates: [{ spec: {} }]"), "pods", "`spec.podTemplates[].metadata`", "podTemplates.0.metadata.labels"],
  ["a missing parent", custom("kafka.strimzi.io/v1 Kafka", "kafka: {}"), "pods", "no `spec.kafka.template.pod`", "kafka.template.pod.metadata.labels"],
  ["a missing parent in a list", custom("elasticsearch.k8s.elastic.co/v1 Elasticsearch", "nodeSets: [{ podTemplate: {} }, { name: b }]"), "pods", "`spec.nodeSets[1].podTemplate`", "nodeSets.1.podTemplate.metadata.labels"],
  ["pods among the children", custom("postgresql.cnpg.io/v1 Cluster", ""), "pods", "`spec.inheritedMetadata`", "inheritedMetadata.labels"],
])("%s is noted and fixed", (_, manifests, places, message, map) => {
  expect(found("place-suggested", manifests, label(places))).toMatchObject([{ message: expect.stringContaining(message) }]);
  expect(reaches(manifests, places, map)).toBe(true);
});

test.each([
  ["a place that the rule does not ask for", custom("karpenter.sh/v1 NodePool", "template: {}"), "object, pods"],
  ["settings named metadata", worker("triggers: [{ metadata: { zone: a } }]"), "pods, children"],
  ["labels of alerts", worker("rules: [{ labels: {}, annotations: {} }], externalLabels: {}"), "pods, children"],
  ["a discovered template", worker(`pod: { metadata: { labels: {} }, spec: { ${POD_SPEC} } }`), "pods, children"],
  [
    "a known kind's other metadata",
    custom("argoproj.io/v1alpha1 Rollout", "template: {}, strategy: { canary: { canaryMetadata: { labels: {} } } }"),
    "pods",
  ],
  ["a selector", worker("podSelector: { labels: {}, annotations: {} }"), "pods, children"],
  ["a known kind", custom("monitoring.coreos.com/v1 Prometheus", "externalLabels: {}"), "pods, children"],
])("is quiet about %s", (_, manifests, places) => {
  expect(found("place-suggested", manifests, label(places))).toEqual([]);
});

// biome-ignore format: one case per line
test.each([
  ["kyverno.io/v1 ClusterPolicy", `rules: [{ validate: { pattern: { spec: { ${POD_SPEC} } } } }]`],
  ["chainsaw.kyverno.io/v1alpha1 Test", `steps: [{ try: [{ assert: { resource: { spec: { ${POD_SPEC} } } } }] }]`],
  ["kuttl.dev/v1beta1 TestAssert", `objects: [{ spec: { ${POD_SPEC} } }]`],
  ["example.org/v1 Audit", `checks: [{ match: { spec: { ${POD_SPEC} } } }]`],
  ["example.org/v1 Bundle", `items: [{ complianceType: musthave, object: { spec: { ${POD_SPEC} } } }]`],
])("a pattern in a %s is noted, and neither edited nor offered as a fix", (type, spec) => {
  const manifests = custom(type, spec);
  const { findings, output } = stamp(manifests, label("pods"));
  expect(output).toBe(manifests);
  const notes = findings.filter(({ check }) => check === "place-suggested");
  expect(notes.map(({ message, fix }) => [message.includes("may be a pattern"), fix])).toEqual([[true, undefined]]);
});

test("a kind with no field for pod labels says so, although the object was edited", () => {
  const collector = custom("opentelemetry.io/v1beta1 OpenTelemetryCollector", "");
  expect(found("place-suggested", collector, label("object, pods"))[0].message).toContain("no field for pod labels");
});

test("a rule that removes is told only of a place that has the key", () => {
  const removal = rules("places: [object, pods], labels: { team: null }");
  expect(found("place-suggested", worker("podLabels: { team: pay }"), removal)).toHaveLength(1);
  expect(found("place-suggested", worker("podLabels: { tier: web }"), removal)).toEqual([]);
});

test("one remedy is suggested once", () => {
  const workers = worker("podLabels: {}", "a") + worker("podLabels: {}", "b");
  expect(found("place-suggested", workers, label("pods"))).toHaveLength(1);
});

test("a parent that it is risky to create has no fix", () => {
  const [finding] = found("place-suggested", custom("kafka.strimzi.io/v1 KafkaNodePool", ""), label("pods"));
  expect(finding.message).toContain("replaces the one that it inherits");
  expect(finding.fix).toBeUndefined();
});

test("no fix writes over something that is in the parent's place", () => {
  const [finding] = found(
    "place-suggested",
    custom("kafka.strimzi.io/v1 Kafka", "kafka: { template: text }"),
    label("pods"),
  );
  expect(finding.fix).toBeUndefined();
});

describe("a Rollout with workloadRef", () => {
  const rollout = custom("argoproj.io/v1alpha1 Rollout", "workloadRef: { kind: Deployment, name: web }");
  const both = rollout + workload("Deployment", "web");

  test("names a workload outside the input", () => {
    expect(found("place-suggested", rollout, label("pods"))[0].message).toContain(
      "Deployment web, which is outside the input",
    );
  });

  test("names one that the rule misses", () => {
    const ruleFile = rules("match: { kinds: [Rollout] }, places: [pods], labels: { team: pay }");
    expect(found("place-suggested", both, ruleFile)).toMatchObject([{ related: [{ name: "web" }] }]);
  });

  test("is quiet when the rule reaches it", () => {
    expect(found("place-suggested", both, label("pods"))).toEqual([]);
  });
});
