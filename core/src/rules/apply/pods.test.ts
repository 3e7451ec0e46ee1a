import { describe, expect, test } from "vitest";
import { stamp, valuesOf } from "../../../test/support.ts";

const object = (type, spec) => {
  const [apiVersion, kind] = type.split(" ");
  return `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: a }\nspec: ${spec}\n`;
};
const pod = (spec) => object("v1 Pod", spec);
const withImage = (image, rest = "") => pod(`{ containers: [{ name: a, image: "${image}", ${rest} }] }`);
const WORKFLOW = "argoproj.io/v1alpha1 Workflow";
const COLLECTOR = "opentelemetry.io/v1beta1 OpenTelemetryCollector";
const TWO = "containers: [{ name: web, image: a }, { name: log, image: b }]";

function apply(input, rule) {
  const rules = `rules: [${rule}]`;
  const { output, findings } = stamp(input, rules, { firstInstall: true });
  expect(stamp(output, rules).output, "a second run").toBe(output);
  return { output, spec: valuesOf(output).at(-1).spec, checks: findings.map(({ check }) => check), findings };
}

describe("podSpec", () => {
  const POOL = "{ podSpec: { nodeSelector: { pool: a } } }";
  const nodeSelector = { pool: "a" };

  test.each([
    [
      "batch/v1 CronJob",
      `{ jobTemplate: { spec: { template: { spec: { ${TWO} } } } } }`,
      "jobTemplate.spec.template.spec",
    ],
    ["example.com/v1 Worker", `{ podTemplate: { spec: { ${TWO} } } }`, "podTemplate.spec"],
    ["postgresql.cnpg.io/v1 Cluster", "{ instances: 1 }", "affinity"],
    ["argoproj.io/v1alpha1 CronWorkflow", "{ workflowSpec: {} }", "workflowSpec"],
  ])("finds the pods of a %s", (type, spec, path) => {
    expect(apply(object(type, spec), POOL).spec).toHaveProperty(`${path}.nodeSelector`, nodeSelector);
  });

  test("a glob reaches a container without a name, and leaves it without", () => {
    const service = object("serving.knative.dev/v1 Service", "{ template: { spec: { containers: [{ image: a }] } } }");
    const { spec } = apply(service, `{ podSpec: { containers: [{ name: "*", tty: true }] } }`);
    expect(spec.template.spec.containers).toEqual([{ image: "a", tty: true }]);
  });

  test("a variable that is listed twice is set in both places", () => {
    const input = withImage("a", "env: [{ name: A, value: one }, { name: A, value: two }]");
    const { spec } = apply(input, "{ podSpec: { containers: [{ name: a, env: [{ name: A, value: new }] }] } }");
    expect(spec.containers[0].env.map(({ value }) => value)).toEqual(["new", "new"]);
  });

  test("a glob that deletes its container has found it", () => {
    const { spec, checks } = apply(pod(`{ ${TWO} }`), `{ podSpec: { containers: [{ name: "l*", $patch: delete }] } }`);
    expect([spec.containers.length, checks]).toEqual([1, []]);
  });

  test("a glob looks at the containers as the earlier rules left them", () => {
    const withLog = (item) => `{ podSpec: { containers: [{ name: ${item} }] } }`;
    const checksOf = (...items) =>
      stamp(pod(`{ ${TWO} }`), `rules: [${items.map(withLog)}]`, { firstInstall: true }).findings.map(
        ({ check }) => check,
      );
    expect(checksOf("log, $patch: delete", '"l*", tty: true')).toEqual(["no-match"]);
    expect(checksOf("new, image: c", '"n*", $patch: delete')).not.toContain("no-match");
  });

  test("an Argo template gets a field only where its own would replace the workflow's", () => {
    const templates = "[{ name: a, nodeSelector: { pool: old, os: linux } }, { name: b, tolerations: [{ key: own }] }]";
    const rule = "{ podSpec: { nodeSelector: { pool: a }, tolerations: [{ key: k }] } }";
    const { spec, checks } = apply(object(WORKFLOW, `{ templates: ${templates} }`), rule);
    expect(checks).toEqual([]);
    expect(spec).toEqual({
      nodeSelector,
      tolerations: [{ key: "k" }],
      templates: [
        { name: "a", nodeSelector: { pool: "a", os: "linux" } },
        { name: "b", tolerations: [{ key: "own" }, { key: "k" }] },
      ],
    });
  });

  test.each([
    ["{}", {}],
    ["{ targetAllocator: { enabled: false } }", { targetAllocator: { enabled: false } }],
    ["{ targetAllocator: { enabled: true } }", { targetAllocator: { enabled: true, nodeSelector } }],
  ])("a collector's target allocator gets it if it runs: %s", (given, expected) => {
    const { spec, checks } = apply(object(COLLECTOR, given), POOL);
    expect([spec, checks]).toEqual([{ ...expected, nodeSelector }, []]);
  });

  const WORKER = `podTemplate: { spec: { ${TWO} } }`;
  test.each([
    [WORKFLOW, "{ templateDefaults: { nodeSelector: { pool: old } } }", POOL, ["spec.templateDefaults"]],
    [WORKFLOW, "{ templateDefaults: { nodeSelector: { pool: a } } }", POOL, []],
    [WORKFLOW, `{ templates: [{ podSpecPatch: "nodeSelector: { pool: old }" }] }`, POOL, ["spec.templates[0]"]],
    [
      WORKFLOW,
      "{ templates: [{ container: { securityContext: {} } }] }",
      "{ podSpec: { securityContext: { runAsUser: 1 } } }",
      [],
    ],
    [
      COLLECTOR,
      "{ targetAllocator: { enabled: true } }",
      "{ podSpec: { priorityClassName: p } }",
      ["spec.targetAllocator"],
    ],
    ["example.com/v1 App", `{ ${WORKER}, backup: { tolerations: [] } }`, POOL, ["spec.backup"]],
    [
      "example.com/v1 App",
      `{ ${WORKER}, backup: { dnsPolicy: None } }`,
      "{ podSpec: { dnsPolicy: Default } }",
      ["spec.backup"],
    ],
    [
      "example.com/v1 App",
      `{ ${WORKER}, replicas: 1, peers: { nodeSelector: { matchLabels: {} } } }`,
      "{ podSpec: { priority: 1 } }",
      [],
    ],
    ["example.com/v1 App", "{ server: { nodeSelector: { pool: old } } }", POOL, [null]],
  ])("names the other places for pods in a %s: %s", (type, spec, rule, paths) => {
    const { findings } = apply(object(type, spec), rule);
    expect(findings.map(({ check, path }) => [check, path])).toEqual(paths.map((path) => ["not-edited", path]));
  });

  test("a glob stands for the containers that are there, in their order", () => {
    const rule = `{ podSpec: { containers: [{ name: log, tty: true }, { name: "*", stdin: true }] } }`;
    expect(apply(pod(`{ ${TWO} }`), rule).spec.containers).toEqual([
      { name: "web", image: "a", stdin: true },
      { name: "log", image: "b", tty: true, stdin: true },
    ]);
  });

  test("tolerations gain what they lack", () => {
    const input = pod(`{ ${TWO}, tolerations: [{ key: a, value: b }, { operator: Exists }] }`);
    const { spec, checks } = apply(
      input,
      "{ podSpec: { tolerations: [{ key: a, operator: Equal, value: b }, { key: c }] } }",
    );
    expect([spec.tolerations, checks]).toEqual([[{ key: "a", value: "b" }, { operator: "Exists" }, { key: "c" }], []]);
  });

  test("a toleration that is given twice is added once", () => {
    const { spec } = apply(
      pod(`{ ${TWO} }`),
      "{ podSpec: { tolerations: [{ key: a }, { key: a, operator: Equal }] } }",
    );
    expect(spec.tolerations).toEqual([{ key: "a" }]);
  });

  test.each(["*", "a"])("a new variable in container %s follows the one that it refers to", (name) => {
    const input = withImage("a", "env: [{ name: IP, value: a }, { name: Z, value: z }]");
    const env = `[{ name: HOST, value: "$(IP)" }, { name: URL, value: "$(HOST):1" }]`;
    const { spec } = apply(input, `{ podSpec: { containers: [{ name: "${name}", env: ${env} }] } }`);
    expect(spec.containers[0].env.map((each) => each.name)).toEqual(["IP", "Z", "HOST", "URL"]);
  });

  test("variables that are all there keep their order", () => {
    const input = withImage("a", "env: [{ name: B, value: b }, { name: A, value: a }]");
    const rule = `{ podSpec: { containers: [{ name: "*", env: [{ name: A, value: a }, { name: B, value: b }] }] } }`;
    expect(apply(input, rule).output).toBe(input);
  });

  test.each([
    [pod(`{ ${TWO} }`), `{ podSpec: { initContainers: [{ name: "*", tty: true }] } }`, "no-match"],
    [object("v1 Service", "{ ports: [{ port: 80 }] }"), POOL, "no-match"],
    [object("example.com/v1 Cache", "{ replicas: 1 }"), POOL, "not-edited"],
    [object("kafka.strimzi.io/v1beta2 KafkaConnect", "{ replicas: 1 }"), POOL, "not-edited"],
    [object("elasticsearch.k8s.elastic.co/v1 Elasticsearch", "{ nodeSets: [{ name: a }] }"), POOL, "not-edited"],
    [
      object("monitoring.coreos.com/v1 Prometheus", "{}"),
      `{ podSpec: { containers: [{ name: "*", tty: true }] } }`,
      "not-edited",
    ],
  ])("changes nothing, and says so (%#)", (input, rule, check) => {
    expect(apply(input, rule)).toMatchObject({ output: input, checks: expect.arrayContaining([check]) });
  });

  test("a CRD says which fields an operator takes, under which name and in which shape", () => {
    const properties = `{ tolerations: { type: array, items: { type: object, properties: { key: { type: string } } } },
      nodeSelector: { type: object, properties: { matchLabels: { type: object } } },
      podPriorityClassName: { type: string } }`;
    const schema = `{ openAPIV3Schema: { properties: { spec: { properties: ${properties} } } } }`;
    const crd = `{ group: example.com, names: { kind: Db }, versions: [{ name: v1, schema: ${schema} }] }`;
    const input = object("apiextensions.k8s.io/v1 CustomResourceDefinition", crd) + object("example.com/v1 Db", "{}");
    const { spec, findings } = apply(
      input,
      "{ podSpec: { tolerations: [{ key: a }], nodeSelector: { a: b }, priorityClassName: p } }",
    );
    expect(spec).toEqual({ tolerations: [{ key: "a" }], podPriorityClassName: "p" });
    expect(findings.filter(({ introduced }) => introduced)).toMatchObject([
      { check: "not-edited", message: expect.stringContaining("`nodeSelector`") },
    ]);
  });
});

describe("images", () => {
  const MIRROR = `{ name: "*", newRegistry: m.io }`;

  test.each([
    ["nginx", MIRROR, "m.io/library/nginx"],
    ["docker.io/nginx:1", MIRROR, "m.io/library/nginx:1"],
    ["bitnami/redis:7@sha256:ab", MIRROR, "m.io/bitnami/redis:7@sha256:ab"],
    ["localhost:5000/a", MIRROR, "m.io/a"],
    ["quay.io/a/b:1", `{ name: "*", newRegistry: m.io/proxy }`, "m.io/proxy/a/b:1"],
    ["redis:6", `${MIRROR}, { name: docker.io/library/redis, newTag: 7.10 }`, "m.io/library/redis:7.10"],
    ["a:1@sha256:ab", "{ name: a, newTag: 2 }", "a:2"],
    ["a:1", "{ name: a, digest: 'sha256:cd' }", "a@sha256:cd"],
    ["APP_IMAGE", "{ name: APP_IMAGE, newName: m.io/app, newTag: v1 }", "m.io/app:v1"],
    ["a:latest", `{ name: "*:latest", newTag: v1 }`, "a:v1"],
  ])("%s with %s is %s", (image, entries, expected) => {
    const { spec, checks } = apply(withImage(image), `{ images: [${entries}] }`);
    expect([spec.containers[0].image, checks]).toEqual([expected, []]);
  });

  test.each([
    [withImage("Not An Image"), "not-edited"],
    [withImage("auto"), "not-edited"],
    [object("monitoring.coreos.com/v1 Prometheus", "{}"), "not-edited"],
    [object("example.com/v1 Machine", "{ image: ubuntu-24.04 }"), "no-match"],
  ])("changes nothing, and says so (%#)", (input, check) => {
    expect(apply(input, `{ images: [${MIRROR}] }`)).toMatchObject({
      output: input,
      checks: expect.arrayContaining([check]),
    });
  });

  test("blames no operator for a Pod without an image", () => {
    expect(apply(pod("{ containers: [{ name: a }] }"), `{ images: [${MIRROR}] }`).checks).not.toContain("not-edited");
  });

  test("covers an operator's fields", () => {
    const input = object("monitoring.coreos.com/v1 Prometheus", "{ image: prom, thanos: { image: quay.io/t/t:1 } }");
    expect(apply(input, `{ images: [${MIRROR}] }`).spec).toEqual({
      image: "m.io/library/prom",
      thanos: { image: "m.io/t/t:1" },
    });
  });

  test("covers an operator's image that has a tag and no slash", () => {
    const input = object("postgresql.cnpg.io/v1 Cluster", "{ imageName: 'postgres:16' }");
    const { spec, checks } = apply(input, `{ images: [${MIRROR}] }`);
    expect([spec.imageName, checks]).toEqual(["m.io/library/postgres:16", []]);
  });

  test.each([
    ["monitoring.coreos.com/v1 Prometheus", "baseImage", "quay.io/a/b", "quay.io/a/b"],
    ["example.com/v1 Cache", "image", "'redis:7'", "redis:7"],
    ["example.com/v1 Cache", "image", "{ registry: quay.io, repository: a/b }", "quay.io/a/b"],
  ])("names what may be an image in a %s: %s: %s", (type, field, value, image) => {
    const input = object(type, `{ ${field}: ${value} }`);
    expect(apply(input, `{ images: [${MIRROR}] }`)).toMatchObject({
      output: input,
      findings: [{ check: "not-edited", path: `spec.${field}`, message: expect.stringContaining(image) }],
    });
  });

  test("names an image that stays in an argument, and not a host of the same name", () => {
    const input = withImage("redis", `args: ["--helper=quay.io/a/b:1"], env: [{ name: HOST, value: "redis:6379" }]`);
    expect(apply(input, `{ images: [${MIRROR}] }`).findings).toMatchObject([
      { check: "not-edited", path: "spec.containers[0].args[0]" },
    ]);
  });

  test("is a filter too", () => {
    const { output } = apply(
      withImage("quay.io/a/b") + withImage("nginx:1").replace("name: a }", "name: b }"),
      `{ match: { images: "docker.io/*" }, labels: { hub: x } }`,
    );
    expect(valuesOf(output).map(({ metadata }) => metadata.labels)).toEqual([undefined, { hub: "x" }]);
  });
});

test.each([
  ["images: [{ name: a }]", "`newName`"],
  ["images: [{ name: a, newtag: b }]", "Did you mean `newTag`"],
  ["images: [{ name: a, newRegistry: mirror }]", "a dot or a port"],
  ["images: [{ name: a, newRegistry: 'https://m.io' }]", "no `https://`"],
  ["podSpec: { spec: {} }", "not `spec`"],
])("refuses %s", (rule, message) => {
  expect(stamp(withImage("a"), `rules: [{ ${rule} }]`).findings[0].message).toContain(message);
});
