import { expect, it } from "vitest";
import { findingsOf } from "../support.ts";
import { caseFile, runCase } from "./support.ts";

const pasted = (number: string): string => JSON.stringify(caseFile(number, "patch.yaml"));

it("18: JSON patch paths", () => {
  const result = runCase("18", `rules: [{ jsonPatch: ${pasted("18")} }]`);
  expect(result.values[1]).toMatchObject({ metadata: { annotations: { keep: "me", "example.org/owner": "sre" } } });
  expect(result.findings).toMatchObject([
    {
      check: "patch-failed",
      message: expect.stringMatching(/ConfigMap bare.*add.*\/metadata\/annotations/),
      remedy: expect.stringContaining("annotations"),
    },
  ]);
  const unescaped = findingsOf(
    runCase("18", `rules: [{ jsonPatch: ${pasted("18").replace("~1", "/")} }]`),
    "patch-failed",
  );
  expect(`${unescaped[1]?.message} ${unescaped[1]?.remedy}`).toContain("~1");
  const replaced = runCase("18", "rules: [{ jsonPatch: [{ op: add, path: /metadata/annotations, value: { a: b } }] }]");
  expect(replaced.findings).toMatchObject([{ check: "value-lost", message: expect.stringContaining("keep") }]);
});

it("19: a pod template in a custom resource merges as one", () => {
  const rules = `rules: [{ patch: ${pasted("19")} }]`;
  expect(runCase("19", rules)).toMatchObject({
    changed: [["spec.template.spec.containers[0].resources.limits.memory"]],
  });
  const files = [
    {
      name: "x",
      text: "apiVersion: example.org/v1\nkind: Pool\nmetadata: { name: a }\nspec:\n  members: [{ name: main }, { name: proxy }]\n",
    },
  ];
  const unknown = runCase("19", "rules: [{ patch: { spec: { members: [{ name: main }] } } }]", { files });
  expect(unknown.findings).toMatchObject([{ check: "value-lost", message: expect.stringContaining("proxy") }]);
});

it("20: one port number with two protocols", () => {
  const { values, found } = runCase("20", `rules: [{ patch: ${pasted("20")} }]`);
  const ports = [
    { name: "dns-tcp", port: 53 },
    { name: "dns-udp", port: 53, protocol: "UDP" },
  ];
  expect(values).toMatchObject([{ spec: { ports: expect.arrayContaining(ports) } }]);
  expect(found).toEqual(["differs-from-kubectl Service", "lost-in-merge Service"]);
});

it("21: null removes a label, and the patch's name is not written", () => {
  const { input, output, found } = runCase("21", `rules: [{ match: { kinds: ConfigMap }, patch: ${pasted("21")} }]`);
  expect([output, found]).toEqual([input.replace("    heritage: Helm\n", ""), []]);
});

it("22: a patch that hits nothing points at the near miss", () => {
  const rules = `rules: [{ match: { kinds: Deployment, names: shop, namespaces: prod }, jsonPatch: ${pasted("22")} }]`;
  expect(runCase("22", rules).findings).toMatchObject([
    { check: "no-match", severity: "warning", message: expect.stringMatching(/Deployment shop.*no namespace/) },
  ]);
  expect(runCase("22", rules, { namespace: "prod" })).toMatchObject({ changed: [["spec.replicas"]], found: [] });
});

it("23: only the visible order decides", () => {
  const layers = [
    "{ name: base, rules: [{ annotations: { tier: standard } }] }",
    `{ name: shop, rules: [{ patch: ${pasted("23")} }] }`,
  ];
  const result = runCase("23", `layers: [${layers}]`);
  expect(result.output).toContain("tier: gold");
  expect(result.findings).toMatchObject([
    { check: "overridden", rule: "shop/#1", message: expect.stringContaining("base/#1") },
  ]);
  expect(runCase("23", `layers: [${layers.toReversed()}]`).output).toContain("tier: standard");
});
