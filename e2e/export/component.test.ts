import { describe, expect, it } from "vitest";
import { exportKustomize } from "#core/export/kustomize.ts";
import { run } from "#core/run.ts";
import { hasShared, readShared } from "../../core/test/shared.ts";
import { hasPrograms } from "../programs.ts";
import { kustomize, objectsIn } from "./support.ts";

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
  const [component] = exportKustomize({ run: result, release: {}, folder: "out" }).files;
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
      "names that are regular expressions",
      ["a.b", "a-b", "a.b.c", "x(y)+"].map((name) => configMap(`name: "${name}"`)).join(""),
      `[{ match: { names: [a.b, "x(y)+"] }, labels: { team: pay } }]`,
    ],
    [
      "namesakes in other namespaces",
      ["name: a", "name: a, namespace: one", "name: a, namespace: two"].map((metadata) => configMap(metadata)).join(""),
      "[{ exclude: { namespaces: one }, labels: { team: pay } }]",
    ],
    [
      "a namesake in another group",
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
    const rules = "[{ places: [pods], annotations: { a: b } }]";
    const { status, stderr } = await build(deployment("{}"), rules, deployment("{ annotations: { keep: me } }"));
    expect([status, stderr]).toEqual([1, expect.stringContaining("/spec/template/metadata/annotations")]);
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
