import { describe, expect, test } from "vitest";
import { fixed, found, object, POD_SPEC, rules, workload } from "../../../test/objects.ts";
import { stamp, valuesOf } from "../../../test/support.ts";
import { valueAt } from "../../value/value.ts";

const label = (places) => rules(`places: [${places}], labels: { team: pay }`);
const custom = (type, spec, name = "one") => object(`${type} ${name}`, `spec: { ${spec} }`);
const worker = (spec, name) => custom("example.org/v1 Worker", spec, name);

/** Applies the fix, and says whether the label then lands in a map of the last object. */
function reaches(manifests, places, map) {
  const { output } = stamp(manifests, fixed("place-suggested", manifests, label(places)));
  const path = map.split(".").map((step) => (/^\d$/.test(step) ? Number(step) : step));
  return valueAt(valuesOf(output).at(-1), ["spec", ...path, "team"]) === "pay";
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
  ["a known kind", custom("monitoring.coreos.com/v1 Prometheus", "externalLabels: {}"), "pods, children"],
])("is quiet about %s", (_, manifests, places) => {
  expect(found("place-suggested", manifests, label(places))).toEqual([]);
});

test("one cure is suggested once", () => {
  const workers = worker("podLabels: {}", "a") + worker("podLabels: {}", "b");
  expect(found("place-suggested", workers, label("pods"))).toHaveLength(1);
});

test("a parent that it is risky to create has no fix", () => {
  const [finding] = found("place-suggested", custom("kafka.strimzi.io/v1 KafkaNodePool", ""), label("pods"));
  expect(finding.message).toContain("replaces the one that it inherits");
  expect(finding.fix).toBeUndefined();
});

test("no fix writes over something that stands in the parent's way", () => {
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
