import { describe, expect, it } from "vitest";
import { configMap, deployment, service } from "../../test/manifests.ts";
import { object } from "../../test/objects.ts";
import { applyFix, findingsOf, stamp } from "../../test/support.ts";

const misses = (input, rules) => findingsOf(stamp(input, rules), "required");
const onPods = (labels) => `rules:\n  - { name: policy, places: pods, require: { labels: { ${labels} } } }\n`;

describe("required", () => {
  it.each([
    ["team: [shop, platform]", "team: platform", undefined],
    ["team: [shop, platform]", "team: other", "is `other` on the pods of Deployment web"],
    ["team: [shop, platform]", "", "is missing from the pods of Deployment web"],
    ["team: '*'", "team: ''", undefined],
    ["team: '*'", "team: null", "is missing"],
    ["cc: 'cc-*'", "cc: cc-200", undefined],
    ["v: 1.10", "v: 1.10", undefined],
    ["heritage: null", "", undefined],
    ["heritage: null", "heritage: Helm", "forbids it"],
    ["'helm.sh/*': null", "helm.sh/chart: a", "`helm.sh/chart` is set"],
  ])("%s against {%s}", (requirement, labels, message) => {
    const found = misses(deployment("web", `app: web, ${labels}`), onPods(requirement));
    expect(found).toMatchObject(message ? [{ severity: "error", message: expect.stringContaining(message) }] : []);
  });

  it("changes nothing, and is reported once for each object, place and key", () => {
    const input = deployment("a") + configMap("c");
    const policy = "{ places: [object, pods], require: { labels: { x: '*' }, annotations: { y: '*' } } }";
    const result = stamp(input, `rules: [${policy}, ${policy}]`);
    expect(result.output).toBe(input);
    expect(result.findings.map(({ object, path, introduced }) => `${object?.name} ${path} ${introduced}`)).toEqual([
      "a metadata.labels.x true",
      "a spec.template.metadata.labels.x true",
      "a metadata.annotations.y true",
      "a spec.template.metadata.annotations.y true",
      "c metadata.labels.x true",
      "c metadata.annotations.y true",
    ]);
  });

  it("is tested after all rules have run", () => {
    const adds = `${onPods("team: shop")}  - { places: pods, labels: { team: shop } }\n`;
    expect(misses(deployment("a"), adds)).toEqual([]);
    expect(misses(deployment("a"), `${adds}  - { places: pods, labels: { team: null } }\n`)).toHaveLength(1);
  });

  it("matches what later rules made", () => {
    const rules = "rules: [{ match: { labels: tier }, require: { labels: { team: '*' } } }, { labels: { tier: web } }]";
    expect(stamp(configMap("c"), rules).findings).toMatchObject([{ check: "required" }]);
  });

  it("tests selectors", () => {
    const rules = "rules: [{ match: { kinds: svc }, places: selectors, require: { labels: { app: null } } }]";
    expect(misses(deployment("a") + service("s", "app: a"), rules)).toMatchObject([{ path: "spec.selector.app" }]);
  });

  it("warns of a policy that tests nothing", () => {
    expect(stamp(configMap("c"), onPods("team: shop")).findings).toMatchObject([{ check: "no-match" }]);
  });

  it("stays an error while any rule that asks for it does not accept it", () => {
    const policy = (more) => `{ require: { labels: { x: '*' } }, ${more} }`;
    expect(misses(configMap("c"), `rules: [${policy("accept: required")}]`)).toMatchObject([{ severity: "note" }]);
    expect(misses(configMap("c"), `rules: [${policy("accept: required")}, ${policy("")}]`)).toMatchObject([
      { severity: "error" },
    ]);
  });

  it.each(["team: [shop, platform]", "cc: 'cc-*'", "owner: '*'", "old: null"])("has a fix for %s", (requirement) => {
    const input = deployment("a", "app: a, old: x") + deployment("b");
    const rules = onPods(requirement).replace("places", "exclude: [{ names: b }, { hooks: true }], places");
    const result = stamp(input, applyFix(rules, misses(input, rules)[0]));
    expect(result.findings.map(({ check }) => check)).toEqual(["restart"]);
    expect(result.objects.map(({ changed }) => changed)).toEqual([true, false]);
  });

  it.each([
    [
      "pods that inherit their labels",
      object("postgresql.cnpg.io/v1 Cluster db", "spec: {}"),
      "spec.inheritedMetadata",
    ],
    ["labels that are no mapping", deployment("a").replace("labels: { app: a }", "labels: none"), "spec.template"],
  ])("names the field instead of a fix that would not reach %s", (_, input, field) => {
    const found = misses(input, onPods("team: shop"));
    expect(found.map(({ fix, remedy }) => [fix, remedy])).toEqual([[undefined, expect.stringContaining(field)]]);
  });

  it("still has a fix where an earlier default is skipped or removed", () => {
    const later = (team) => `  - { places: pods, labels: { team: ${team} } }\n`;
    for (const rules of [
      later("{ default: { template: '${labels[none]}' } }"),
      later("{ default: shop }") + later("null"),
    ]) {
      const all = onPods("team: shop") + rules;
      expect(misses(deployment("a"), applyFix(all, misses(deployment("a"), all)[0]))).toEqual([]);
    }
  });

  it("says so where only running a ConfigMap's template would tell", () => {
    const job = (name) =>
      `  ${name}: |\n    apiVersion: batch/v1\n    kind: Job\n    metadata:\n      labels:\n        ${name}: "{{ .Team }}"\n`;
    const input = `${configMap("c")}data:\n${job("team")}${job("other")}`;
    const rules = "rules: [{ match: { kinds: Job }, embedded: true, require: { labels: { team: shop } } }]";
    expect(stamp(input, rules).findings.map(({ check }) => check)).toEqual(["required", "not-checked"]);
  });
});

describe("the pods of an operator", () => {
  const TEAM = "{ labels: { team: shop } }";
  const STEP = "name: run, container: { image: a }";
  const [CNPG, FLINK] = ["postgresql.cnpg.io/v1 Cluster", "flink.apache.org/v1beta1 FlinkDeployment"];
  const [WORKFLOW, KAFKA] = ["argoproj.io/v1alpha1 WorkflowTemplate", "kafka.strimzi.io/v1 Kafka"];

  // biome-ignore format: one case per line
  it.each([
    ["lack a template", "elasticsearch.k8s.elastic.co/v1 Elasticsearch", "nodeSets: [{ name: a }]", ["required"]],
    ["take what all children get", CNPG, `inheritedMetadata: ${TEAM}`, []],
    ["take nothing from there", CNPG, "instances: 1", ["required"]],
    ["inherit the key", WORKFLOW, `podMetadata: ${TEAM}, templates: [{ ${STEP} }]`, []],
    ["each have the key", WORKFLOW, `templates: [{ ${STEP}, metadata: ${TEAM} }]`, []],
    ["override it", WORKFLOW, `podMetadata: ${TEAM}, templates: [{ ${STEP}, metadata: { labels: { team: x } } }]`, ["required"]],
    ["inherit from a template", FLINK, `podTemplate: { metadata: ${TEAM} }, jobManager: { podTemplate: {} }`, []],
    ["are not all covered", FLINK, `jobManager: { podTemplate: { metadata: ${TEAM} } }`, ["required"]],
    ["may get it from a node pool", KAFKA, "kafka: {}", ["not-checked"]],
    ["have no field for labels", "opentelemetry.io/v1beta1 OpenTelemetryCollector", "", ["not-checked"]],
    ["have a field that is only guessed", "example.org/v1 Cache", "podLabels: {}", ["not-checked"]],
  ])("that %s", (_, type, spec, checks) => {
    const { findings } = stamp(object(`${type} one`, `spec: { ${spec} }`), onPods("team: shop"));
    expect(findings.map(({ check }) => check)).toEqual(checks);
  });

  it("that get the object's own labels", () => {
    const kafka = object(`${KAFKA} one`, "spec: { kafka: { template: { pod: {} } } }", "labels: { team: shop }");
    expect(misses(kafka, onPods("team: shop"))).toEqual([]);
    expect(misses(kafka, onPods("team: null"))).toMatchObject([{ path: "metadata.labels.team" }]);
  });
});
