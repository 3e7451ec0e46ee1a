import { describe, expect, it } from "vitest";
import { configMap, deployment, service } from "../../test/manifests.ts";
import { fixed, found, object, rules } from "../../test/objects.ts";
import { stamp } from "../../test/support.ts";

const custom = (spec: string) => `apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: a }\nspec: ${spec}\n`;

describe("invalid-metadata", () => {
  it.each([
    [
      "v: 1.0+b1",
      "`1.0+b1` is not a valid value for the label `v`. A label's value may hold only letters, digits, `-`, `_` and `.`, and this has `+`.",
    ],
    [`v: ${"x".repeat(64)}`, "A label's value may have 63 characters, and this has 64."],
    [
      "Example.com/a: b",
      "`Example.com/a` is not a valid label key. The part before the `/` must be a DNS name in lower case",
    ],
    ["a.b/-c: d", "The part after the `/` must start and end with a letter or a digit."],
    ['"a`\\nb": c', "`a'\\nb` is not a valid label key."],
  ])("explains %s", (entry, message) => {
    const findings = found("invalid-metadata", configMap("a"), rules(`name: Mine, labels: { ${entry} }`));
    expect(findings).toMatchObject([{ message: expect.stringContaining(message), rule: "#1/Mine", introduced: true }]);
  });

  it("takes `__proto__` and `constructor` for ordinary keys", () => {
    const findings = found("invalid-metadata", configMap("a", "labels: { __proto__: a, constructor: b }"));
    expect(findings.map(({ path }) => path)).toEqual(["metadata.labels.__proto__"]);
  });

  it.each(["Mutating", "Validating"])("looks at the selectors of a %sAdmissionPolicy", (type) => {
    const spec = "spec: { matchConstraints: { objectSelector: { matchLabels: { team: a b } } } }";
    const policy = object(`admissionregistration.k8s.io/v1 ${type}AdmissionPolicy a`, spec);
    expect(found("invalid-metadata", policy)).toMatchObject([
      { path: "spec.matchConstraints.objectSelector.matchLabels.team" },
    ]);
  });

  it("reports a number that JSON lacks once, wherever the label is", () => {
    expect(found("invalid-metadata", configMap("a", "labels: { v: .inf }"))).toHaveLength(1);
    expect(found("invalid-metadata", custom("{ free: { labels: { v: .nan } } }"))).toHaveLength(1);
  });

  it("is silent once a rule has replaced the bad value", () => {
    expect(found("invalid-metadata", configMap("a", "labels: { v: .inf }"), rules("labels: { v: one }"))).toEqual([]);
  });

  it("judges in an embedded template only what a rule wrote, and no action", () => {
    const template =
      "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: {{ .Name }}\n  labels:\n    id: {{ .Id }}\n    count: 1\n";
    const host = object("v1 ConfigMap templates", `data: { job.yaml: ${JSON.stringify(template)} }`);
    const rule = (labels: string) => rules(`match: { kinds: [Job] }, embedded: true, labels: { ${labels} }`);
    expect(found("invalid-metadata", host, rule("team: pay, run: '{{ .Run }}'"))).toEqual([]);
    expect(found("invalid-metadata", host, rule("team: a b"))).toMatchObject([
      { path: "metadata.labels.team", object: { kind: "Job" } },
    ]);
  });
});

describe("its fix sets a value to its text as typed", () => {
  it.each([
    ["a label", configMap("a", "labels: { v: 1.10 }"), "1.10"],
    ["an annotation", configMap("a", "namespace: shop, annotations: { v: yes }"), "yes"],
    ["a pod's label", deployment("a", "app: a, v: 0755"), "0755"],
    ["a selector", service("a", "v: 1e3"), "1e3"],
    ["a number that JSON lacks", configMap("a", "annotations: { v: .inf }"), ".inf"],
  ])("in %s", (_title, manifest, text) => {
    const others = configMap("b") + deployment("b");
    const result = stamp(manifest + others, fixed("invalid-metadata", manifest + others));
    expect(result.output).toMatch(new RegExp(`v: ["']${text}["']`));
    expect(result.objects.map(({ changed }) => changed)).toEqual([true, false, false]);
  });

  it("is not offered where it would also reach another object of that name", () => {
    const [finding] = found("invalid-metadata", configMap("a", "labels: { v: 1 }") + configMap("a", "namespace: b"));
    expect(finding.fix).toBeUndefined();
  });
});
