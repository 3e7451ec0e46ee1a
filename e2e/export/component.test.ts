import { describe, expect, it } from "vitest";
import { KUSTOMIZE } from "#core/export/kustomize.ts";
import { planValues } from "#core/helm-values/plan/plan-values.ts";
import { wantedChanges } from "#core/helm-values/plan/wanted.ts";
import { run } from "#core/run/run.ts";
import { hasShared, readShared } from "../../core/test/shared.ts";
import { hasPrograms } from "../programs.ts";
import { kustomize, objectsIn, previewed } from "./support.ts";

const object = (apiVersion, kind, metadata, body = "") =>
  `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { ${metadata} }\n${body}\n`;
const configMap = (metadata, body = "") => object("v1", "ConfigMap", metadata, body);
const deployment = (podMetadata) =>
  object(
    "apps/v1",
    "Deployment",
    "name: web",
    `spec:
  paused:
  template:
    metadata: ${podMetadata}
    spec:
      containers:
        - { name: main, image: "a:1", env: [{ name: A, value: "1" }, { name: A, value: "2" }] }
        - { name: proxy, image: "b:1" }`,
  );

async function build(text, rules, builtOn = text) {
  const result = run({ files: [{ name: "in.yaml", text }], rules: [`version: 1\nrules: ${rules}`] });
  expect(result.fatal).toEqual([]);
  expect(result.output()).not.toBe(text);
  const [component] = KUSTOMIZE.build({ run: result, release: {}, folder: "out" }).files;
  const built = await kustomize(builtOn, { components: ["out"] }, { "out/kustomization.yaml": component.text });
  return { ...built, preview: result.output() };
}

async function expectPreview(text, rules) {
  const { stdout, stderr, preview } = await build(text, rules);
  expect(stderr).toBe("");
  expect(objectsIn(stdout)).toEqual(objectsIn(preview));
}

describe.skipIf(!hasPrograms("kustomize"))("a Component, built by kustomize", () => {
  const lookalikes = `{ a: "true", b: "on", c: "0123", d: "null", e: "1e3", f: "2001-01-01", g: "", h: "~", "no": "1:20" }`;

  it.each([
    [
      "label keys that look like other types",
      configMap('name: a, labels: { "2": b }') + deployment("{ labels: { a: b }, annotations: { a: b } }"),
      `[{ places: [object, pods], labels: { "1": a, "true": b, team: c } }, { places: [pods], annotations: { "2024-01-01": d } }]`,
    ],
    [
      "names that are regular expressions",
      ["a.b", "a-b", "a.b.c", "x(y)+"].map((name) => configMap(`name: "${name}"`)).join(""),
      `[{ match: { names: [a.b, "x(y)+"] }, labels: { team: pay } }]`,
    ],
    [
      "the same name in other namespaces",
      ["name: a", "name: a, namespace: one", "name: a, namespace: two"].map((metadata) => configMap(metadata)).join(""),
      "[{ exclude: { namespaces: one }, labels: { team: pay } }]",
    ],
    [
      "the same name in another group",
      object("v1", "Service", "name: a") + object("serving.knative.dev/v1", "Service", "name: a"),
      "[{ match: { kinds: Service.core }, labels: { team: pay } }]",
    ],
    [
      "absent, null and empty maps",
      ["", "labels: null, annotations: null", "labels: {}, annotations: {}"]
        .map((maps, index) => configMap(`name: c${index}, ${maps}`))
        .join("") + deployment("null"),
      "[{ places: [object, pods], labels: { a.b/c: d }, annotations: { e/f: g } }]",
    ],
    [
      "text that looks like other types",
      deployment("{ labels: { app: web } }"),
      `[{ places: [object, pods], labels: ${lookalikes}, annotations: ${lookalikes} }, { annotations: { text: " a\\n\\n  b: {{ c }} # d\\n" } }, { patch: { zz: "last\\nline\\n" } }]`,
    ],
    [
      "removals",
      configMap("name: a, labels: { a: b, c: d }, annotations: { e: f }"),
      `[{ labels: { a: null }, annotations: { "*": null } }]`,
    ],
    [
      "items that are added, edited and deleted",
      deployment("{}"),
      `[{ patch: { spec: { template: { spec: { containers: [{ name: new, image: "c:1" }, { name: main, tty: true }, { name: proxy, $patch: delete }] } } } } }]`,
    ],
    [
      "layers, of which the later wins, and a new name",
      configMap("name: a"),
      "[{ annotations: { tier: standard } }, { patch: { metadata: { annotations: { tier: gold } } } }, { jsonPatch: [{ op: replace, path: /metadata/name, value: b }] }]",
    ],
  ])("equals the preview for %s", (_, text, rules) => expectPreview(text, rules));

  it("fails, and does not overwrite a map that a later chart has filled", async () => {
    const rules = "[{ match: { names: web }, places: [pods], annotations: { a: b } }]";
    const { status, stderr } = await build(deployment("{}"), rules, deployment("{ annotations: { keep: me } }"));
    expect([status, stderr]).toEqual([1, expect.stringContaining("/spec/template/metadata/annotations")]);
  });

  describe("with patches by kind", () => {
    const pods = "template: { metadata: { labels: { app: a } }, spec: { containers: [{ name: c }] } }";
    const later =
      configMap("name: later") +
      object("apps/v1", "StatefulSet", "name: later, labels: { tier: db, old: x }", `spec: { ${pods} }`) +
      object("batch/v1", "CronJob", "name: later", "spec: { jobTemplate: { spec: { template: { spec: {} } } } }") +
      object("example.com/v1", "Job", "name: later, labels: { tier: web }", "spec: {}");
    const tidy = object("apps/v1", "Deployment", "name: a, labels: { tier: db, old: x }", `spec: { ${pods} }`);

    it.each([
      ["objects and pods", tidy, "[{ places: [object, pods], labels: { team: pay }, annotations: { a: b } }]"],
      ["an object that a merge would damage", deployment("{}"), "[{ labels: { team: pay, b: c } }]"],
      ["kinds", tidy, "[{ match: { kinds: [deploy, sts, cm] }, labels: { team: pay } }]"],
      ["labels", tidy, "[{ match: { labels: tier=db }, places: [object, pods], labels: { tier: data } }]"],
      ["a removal", tidy, "[{ labels: { old: null } }]"],
      [
        "an exception",
        tidy + configMap("name: b"),
        "[{ labels: { a: b } }, { match: { names: b }, labels: { a: c } }]",
      ],
    ])("reaches what a later chart adds: %s", async (_, text, rules) => {
      const { stdout, stderr } = await build(text, rules, text + later);
      expect(stderr).toBe("");
      expect(objectsIn(stdout)).toEqual(objectsIn(previewed(text + later, `version: 1\nrules: ${rules}`)));
    });
  });

  it.each([
    ["do nothing", deployment("{}")],
    ["work", deployment("{ labels: { team: pay } }")],
    ["reach further", deployment("{ labels: { team: pay }, annotations: { owner: me } }")],
  ])("builds on guessed values that %s", async (_, rendered) => {
    const rules = "{ match: { names: web }, places: [pods], labels: { team: pay, b: c }, annotations: { owner: me } }";
    const result = run({
      files: [{ name: "in.yaml", text: deployment("{}") }],
      rules: [`version: 1\nrules: [${rules}]`],
    });
    const unreached = wantedChanges(result.outcomes).filter(({ path }) => path.at(-1) !== "team");
    const plan = { ...planValues(result), unreached };
    const [component] = KUSTOMIZE.build({ run: result, plan, release: {}, folder: "out" }).files;
    const { stdout, stderr } = await kustomize(
      rendered,
      { components: ["out"] },
      { "out/kustomization.yaml": component.text },
    );
    expect(stderr).toBe("");
    expect(objectsIn(stdout)).toEqual(objectsIn(result.output()));
  });

  describe.skipIf(!hasShared())("on public charts", () => {
    it.each(["argo-cd", "bitnami-kafka", "testkube"])("equals the preview for %s", (chart) =>
      expectPreview(
        readShared(`corpus/charts/${chart}.yaml`),
        `[{ places: [object, pods, jobs], embedded: true, labels: { team: pay }, annotations: { a.b/c: "true" } }]`,
      ),
    );
  });
});
