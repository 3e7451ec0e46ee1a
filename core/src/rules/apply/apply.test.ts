import { describe, expect, it } from "vitest";
import { configMap, deployment, service } from "../../../test/manifests.ts";
import { findingsOf, stamp, valuesOf } from "../../../test/support.ts";
import { run } from "../../run/run.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { valueAt } from "../../value/value.ts";

const at = (output: string, path: Path) => valuesOf(output).map((value) => valueAt(value, path));

describe("operations", () => {
  it.each([
    ["set", "a: x", "a: z, b: w", { a: "z", b: "w" }],
    ["remove by glob", "h.sh/a: x, h.sh/b: x, c: x", "h.sh/*: null", { c: "x" }],
    ["default", "a: x", "a: { default: z }, b: { default: z }", { a: "x", b: "z" }],
    ["copyFrom", "a: 1.10", "b: { copyFrom: a }, c: { copyFrom: absent }", { a: 1.1, b: "1.10" }],
    ["renameFrom", "a: x", "b: { renameFrom: a }", { b: "x" }],
    ["renameFrom onto the same value", "a: x, b: x", "b: { renameFrom: a }", { b: "x" }],
    ["append", "a: 'P=1, Q'", "a: { append: [P=2, Q, R] }, b: { append: S }", { a: "P=2,Q,R", b: "S" }],
    ["append what is there", "a: 'P=1, Q'", "a: { append: Q }", { a: "P=1, Q" }],
    [
      "ordinary keys",
      "constructor: x",
      "constructor: { default: z }, toString: { default: z }",
      { constructor: "x", toString: "z" },
    ],
  ])("%s", (_, before, operations, after) => {
    const rules = `rules: [{ annotations: { ${operations} } }]`;
    const { output } = stamp(configMap("c", `annotations: { ${before} }`), rules);
    expect(JSON.stringify(at(output, ["metadata", "annotations"]))).toBe(JSON.stringify([after]));
    expect(stamp(output, rules).output).toBe(output);
  });

  it.each([
    ["a rename onto another value", "labels: { a: x, b: z }"],
    ["labels that are a list", "labels: [a]"],
  ])("%s is left alone, with a warning", (_, metadata) => {
    const result = stamp(configMap("c", metadata), "rules: [{ labels: { b: { renameFrom: a } } }]");
    expect(result.objects[0]?.changed).toBe(false);
    expect(findingsOf(result, "not-edited")).toHaveLength(1);
  });

  it("what one rule adds and the next removes leaves no trace", () => {
    const rules = "rules: [{ labels: { a: x } }, { labels: { a: null } }, { annotations: { b: x } }]";
    expect(at(stamp(configMap("c"), rules).output, ["metadata"])).toEqual([{ name: "c", annotations: { b: "x" } }]);
  });

  it("a new metadata goes before the spec", () => {
    const job = "apiVersion: batch/v1\nkind: Job\nspec:\n  template:\n    spec: {}\n";
    expect(stamp(job, "rules: [{ places: pods, labels: { a: x } }]").output).toContain(
      "template:\n    metadata:\n      labels:\n        a: x\n    spec",
    );
  });
});

describe("filters", () => {
  const input = `# Source: c/templates/web.yaml${"\n"}${deployment("web").slice(4)}${service("web", "app: web")}---\n# Source: c/templates/cm.yaml\n${configMap("api-cfg", "namespace: prod, labels: { tier: api }").slice(4)}`;

  it.each([
    ["match: { kinds: [deploy, SVC] }", "Deployment Service"],
    ["match: { kinds: workloads }", "Deployment"],
    ["match: { names: '*-cfg' }", "ConfigMap"],
    ["match: { names: web, kinds: Service.core }", "Service"],
    ["match: [{ kinds: Deployment }, { labels: 'tier in (web,api)' }]", "Deployment ConfigMap"],
    ["match: { sources: '*/web.yaml' }", "Deployment Service"],
    ["match: { namespaces: '*' }", "ConfigMap"],
    ["exclude: [{ kinds: cm }, { kinds: svc }]", "Deployment"],
    ["enabled: false", ""],
  ])("%s", (filter, kinds) => {
    const { objects } = stamp(input, `rules: [{ ${filter}, annotations: { a: b } }]`);
    expect(objects.flatMap(({ kind, changed }) => (changed ? kind : [])).join(" ")).toBe(kinds);
  });

  it.each([
    ["match: { hooks: true }", "helm argo"],
    ["exclude: [{ hooks: true }]", "plain"],
    ["match: { hooks: false }", "plain"],
    ["match: { releases: 'bl*' }", "helm"],
    ["exclude: { releases: [blue, green] }", "argo"],
  ])("%s", (filter, names) => {
    const marked = (name, release, more) =>
      configMap(name, `annotations: { meta.helm.sh/release-name: ${release}, ${more} }`);
    const objects =
      marked("helm", "blue", "helm.sh/hook: test") +
      marked("argo", "red", "argocd.argoproj.io/hook: PreSync") +
      marked("plain", "green", "");
    const result = stamp(objects, `rules: [{ ${filter}, labels: { hooks: 1.10 } }]`);
    expect(result.objects.flatMap(({ name, changed }) => (changed ? name : [])).join(" ")).toBe(names);
  });

  it.each([
    [undefined, { name: "namespace" }],
    ["prod", undefined],
  ])("asks for the release namespace only where it is not set (%s)", (namespace, setting) => {
    const role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: { name: r }\n";
    const rules = "rules: [{ match: { namespaces: shop }, labels: { a: b } }]";
    const [finding] = findingsOf(stamp(role + configMap("c"), rules, { namespace }), "no-match");
    expect(finding?.message).toContain("ConfigMap c");
    expect(finding?.setting).toEqual(setting);
  });

  it("a limit is not followed by `no-match`", () => {
    const deep = `${configMap("c")}data: ${"[".repeat(300)}${"]".repeat(300)}\n`;
    expect(stamp(deep, "rules: [{ labels: { a: b } }]").findings).toMatchObject([{ check: "limit" }]);
  });

  it("a rule sees what earlier rules left", () => {
    const { output } = stamp(
      configMap("c"),
      "rules: [{ labels: { a: x } }, { match: { labels: a=x }, labels: { b: x } }]",
    );
    expect(at(output, ["metadata", "labels"])).toEqual([{ a: "x", b: "x" }]);
  });

  it.each([
    ["match: { kinds: Deploymnet }", "Did you mean `Deployment`?"],
    ["match: { kinds: cm, names: api-cgf }", "ConfigMap api-cfg comes nearest, but its name is"],
    ["match: { kinds: cm }, exclude: { namespaces: prod }", "`exclude` leaves it out"],
    ["match: { kinds: cm }, places: pods", "has no `pods` place"],
  ])("%s names the near miss", (filter, message) => {
    const findings = findingsOf(stamp(input, `rules: [{ ${filter}, labels: { a: b } }]`), "no-match");
    expect(findings).toMatchObject([{ rule: "#1/#1", message: expect.stringContaining(message) }]);
  });
});

describe("the selectors place", () => {
  const input =
    deployment("a", "app: a, tier: web") + deployment("b", "app: b, tier: web") + service("both", "tier: web");
  const selectorOf = (output: string) => at(output, ["spec", "selector"]).at(-1);

  it("follows an edit that everything it selects gets", () => {
    expect(
      selectorOf(
        stamp(input, "rules: [{ places: [pods, selectors], labels: { layer: { renameFrom: tier } } }]").output,
      ),
    ).toEqual({ layer: "web" });
  });

  it.each([
    ["some pods are left out", "exclude: { names: b }, places: [pods, selectors], labels: { team: x }"],
    ["the pods keep their own value", "places: [pods, selectors], labels: { app: { default: x } }"],
    ["it would become empty", "places: [pods, selectors], labels: { tier: null }"],
    ["the pods are not edited", "places: [selectors], labels: { team: x }"],
  ])("stays, with a warning, where %s", (_, rule) => {
    const result = stamp(input, `rules: [{ ${rule} }]`);
    expect(selectorOf(result.output)).toEqual({ tier: "web" });
    expect(findingsOf(result, "not-edited").map(({ object }) => object?.name)).toContain("both");
  });

  describe("as a rule's only place", () => {
    const step = (labels) => `{ match: { kinds: svc }, places: selectors, labels: { ${labels} } }`;
    const ready = (second) =>
      deployment("a", "app: a, tier: web, layer: web") +
      deployment("b", `app: b, tier: web, ${second}`) +
      service("both", "tier: web");

    it.each(["layer: { renameFrom: tier }", "layer: web, tier: null"])(
      "makes %s once all pods carry the result",
      (labels) => {
        const result = stamp(ready("layer: web"), `rules: [${step(labels)}]`);
        expect(selectorOf(result.output)).toEqual({ layer: "web" });
        expect(result.findings).toEqual([]);
      },
    );

    it.each(["", "layer: api"])("makes no part of the edit while a pod has {%s}", (second) => {
      const result = stamp(ready(second), `rules: [${step("layer: web, tier: null")}]`);
      expect(selectorOf(result.output)).toEqual({ tier: "web" });
      expect(result.findings).toMatchObject([{ check: "not-edited", related: [{ name: "b" }] }]);
    });

    it("warns where the pods get the label only in the same upgrade", () => {
      const result = stamp(input, `rules: [{ places: pods, labels: { team: x } }, ${step("team: x")}]`);
      expect(selectorOf(result.output)).toEqual({ tier: "web", team: "x" });
      expect(findingsOf(result, "selector-gap")).toHaveLength(1);
    });
  });

  it("an accepted finding becomes a note", () => {
    const result = stamp(
      deployment("a"),
      "rules: [{ places: [pods, selectors], labels: { team: x }, accept: [immutable] }]",
    );
    expect(findingsOf(result, "immutable")).toMatchObject([
      { severity: "note", introduced: true, path: "spec.selector", line: 7 },
    ]);
  });
});

describe("accept", () => {
  const job =
    "apiVersion: batch/v1\nkind: Job\nmetadata: { name: j }\nspec:\n  template:\n    spec: { restartPolicy: Never }\n";
  const accepting = "{ name: label, places: pods, labels: { a: z }, accept: immutable }";

  it("does not hide what another rule does to the same field", () => {
    const other = "{ name: policy, patch: { spec: { template: { spec: { restartPolicy: OnFailure } } } } }";
    expect(findingsOf(stamp(job, `rules: [${other}, ${accepting}]`), "immutable")).toMatchObject([
      { severity: "error", rule: "#1/policy" },
    ]);
  });

  it("does not hide what is wrong without the rules", () => {
    const result = stamp(job, `rules: [${accepting}]`, { against: job.replace("Never", "OnFailure") });
    expect(findingsOf(result, "immutable")).toMatchObject([{ severity: "error", introduced: false }]);
  });
});

describe("patches in rules", () => {
  const containers = (body: string) => `patch: { spec: { template: { spec: { containers: [${body}] } } } }`;

  it("a failure leaves the object as it was before the rule", () => {
    const rules =
      "rules: [{ patch: { data: { a: b } }, jsonPatch: [{ op: remove, path: /absent }], labels: { a: b } }]";
    const result = stamp(configMap("c"), rules);
    expect(result.output).toBe(configMap("c"));
    expect(result.findings).toMatchObject([
      { check: "patch-failed", severity: "error", message: expect.stringContaining("ConfigMap c") },
    ]);
  });

  it("a kustomize patch finds its own target, and writes no identity", () => {
    const patch =
      "patch: { apiVersion: apps/v1, kind: Deployment, metadata: { name: b, namespace: prod }, spec: { replicas: 2 } }";
    const { output } = stamp(deployment("a") + deployment("b"), `rules: [{ ${patch} }]`, { namespace: "prod" });
    expect(output).toBe(`${deployment("a") + deployment("b")}  replicas: 2\n`);
  });

  it("every change knows its rule and what it overrode, also when items shift", () => {
    const rules = `rules:
      - { name: first, ${containers("{ name: main, image: one }")} }
      - { name: second, ${containers("{ name: main, image: two }")} }
      - { name: third, jsonPatch: [{ op: add, path: /spec/template/spec/containers/0, value: { name: side } }] }`;
    const result = run({ files: [{ name: "x", text: deployment("a") }], rules: [rules] });
    const changes = result.outcomes[0]?.changes.map(({ path, rule, overrode }) => [
      formatPath(path.slice(3)),
      rule.name,
      overrode.map(({ value }) => value),
    ]);
    expect(changes).toEqual([
      ["containers[0]", "third", []],
      ["containers[1].image", "second", ["one"]],
    ]);
    expect(result.findings().filter(({ check }) => check === "overridden")).toMatchObject([
      { rule: "#1/second", line: 15 },
    ]);
  });
});
