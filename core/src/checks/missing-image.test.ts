import { expect, it } from "vitest";
import { findingsOf, stamp } from "../../test/support.ts";

const POD = "apiVersion: v1\nkind: Pod\nmetadata: { name: web }\nspec:\n  containers: [{ name: main, image: web }]\n";
const warnings = (operation) =>
  findingsOf(stamp(POD, `rules: [{ ${operation} }]`, { firstInstall: true }), "side-effect");

it.each([
  'patch: { spec: { containers: [{ name: "*", env: [{ name: A, value: b }] }] } }',
  "patch: { spec: { initContainers: [{ name: main, args: [a] }] } }",
  "jsonPatch: [{ op: add, path: /spec/containers/-, value: { name: mian } }]",
])("warns of a new container with no image: %s", (operation) => {
  expect(warnings(operation)).toMatchObject([
    { severity: "warning", introduced: true, message: expect.stringContaining("no image") },
  ]);
});

it.each([
  "patch: { spec: { containers: [{ name: main, args: [a] }] } }",
  "patch: { spec: { containers: [{ name: proxy, image: proxy }] } }",
])("is silent on %s", (operation) => {
  expect(warnings(operation)).toEqual([]);
});
