import { describe, expect, it } from "vitest";
import { fixed, found, object, rules } from "../../test/objects.ts";
import { DEPLOYER_NAMES } from "../apiserver/deployers.ts";

const filler = (length: number) => "x".repeat(length);
const crd = (name: string, metadata = "") =>
  object(`apiextensions.k8s.io/v1 CustomResourceDefinition ${name}`, `spec: { notes: ${filler(270_000)} }`, metadata);
const options = (text: string) => `annotations: { argocd.argoproj.io/sync-options: '${text}' }`;

describe("too-large", () => {
  it("names the size, the copy and the way out for each tool", () => {
    const [finding] = found("too-large", crd("a"));
    expect(finding.message).toMatch(
      /^This CustomResourceDefinition would be refused as too large\. .* 270\d{3} bytes.*copy/,
    );
    expect(finding.remedy).toMatch(/ServerSideApply=true.*Helm, Flux.*name it as the deployer/);
    expect(finding.setting).toEqual({ name: "deployer" });
  });

  it.each([
    ["Prune=false, ServerSideApply=true", 0],
    ["Replace=true", 0],
    ["ServerSideApply=false", 1],
  ])("with the sync options %s", (text, count) => {
    expect(found("too-large", crd("a", options(text)))).toHaveLength(count);
  });

  it("counts no copy under server-side apply", () => {
    expect(found("too-large", crd("a"), "", { serverSide: true })).toEqual([]);
  });

  it("counts the release namespace, which kubectl writes into the copy", () => {
    const sizeIn = (namespace: string) => {
      const [finding] = found("too-large", object("v1 ConfigMap a", `data: { a: ${filler(270_000)} }`), "", {
        namespace,
      });
      return Number(/(\d+) bytes/.exec(finding.message)[1]);
    };
    expect(sizeIn("production") - sizeIn("prod")).toBe(6);
  });

  it("blames the rule that wrote the most", () => {
    const ruleFile = rules(`name: Long, annotations: { a: ${filler(140_000)} }`, "name: Short, labels: { a: b }");
    expect(found("too-large", object("v1 ConfigMap a"), ruleFile)).toMatchObject([
      { rule: "#1/Long", introduced: true },
    ]);
  });

  it("is fixed for all CRDs at once, and keeps their other options", () => {
    const manifests = crd("a", options("Prune=false,ServerSideApply=false")) + crd("b");
    expect(fixed("too-large", manifests)).toContain("append: ServerSideApply=true");
  });

  it("is fixed for one object of another kind", () => {
    expect(fixed("too-large", object("v1 ConfigMap dashboards", `data: { a: ${filler(270_000)} }`))).toContain(
      "dashboards",
    );
  });

  it("offers no fix where the object's own annotations are too large", () => {
    const [finding] = found("too-large", object("v1 ConfigMap a", "", `annotations: { a: ${filler(270_000)} }`));
    expect(finding.fix).toBeUndefined();
  });
});

it.each([undefined, ...DEPLOYER_NAMES])("with the deployer %s, serverSide stores no copy", (deployer) => {
  expect(found("too-large", crd("a"), "", { deployer, serverSide: true })).toEqual([]);
});
