import { expect, it } from "vitest";
import { compareRenders } from "../../helm/compare/compare.ts";
import { readRender } from "../../helm/compare/read-render.ts";
import { run } from "../../run/run.ts";
import { classifyChanges } from "./classify.ts";
import { wantedChanges } from "./wanted.ts";

const render = (commit: string) =>
  ["a", "b"]
    .map((name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name}, labels: { commit: ${commit} } }\n`)
    .join("---\n");

it("does not take a rule's own value for a checksum where it spills", () => {
  const rules = ["version: 1\nrules: [{ match: { names: a }, labels: { commit: beef5678 } }]"];
  const { input, outcomes, catalog } = run({ files: [{ name: "in.yaml", text: render("cafe1234") }], rules });
  const standard = { wanted: wantedChanges(outcomes), catalog, isUnstable: () => false };
  const changes = classifyChanges(compareRenders(input, readRender(render("beef5678"))), standard);
  expect(changes).toMatchObject({ unexpected: [{ object: { name: "b" }, change: "changed" }], checksums: [] });
});
