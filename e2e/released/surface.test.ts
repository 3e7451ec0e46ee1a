import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as library from "#core/index.ts";
import { KUBESTAMP } from "../cli/run.ts";
import released from "./0.1.0.json";
import { surfaceOf } from "./surface.ts";

test("every name, key and flag of release 0.1.0 is still there", async () => {
  const index = readFileSync(new URL("../../core/src/index.ts", import.meta.url), "utf8");
  const current = await surfaceOf(library, index, KUBESTAMP);
  const lost = Object.entries(released).flatMap(([part, items]) =>
    items.filter((item) => !current[part].includes(item)).map((item) => `${part}: ${item}`),
  );
  expect(lost).toEqual([]);
});

test("a rule file of release 0.1.0 gives the output that it gave then", () => {
  const read = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
  const files = [{ name: "in.yaml", text: read("rules-v1.in.yaml") }];
  const { output } = library.preview({ files, rules: [read("rules-v1.yaml")], namespace: "demo" });
  expect(output).toBe(read("rules-v1.out.yaml"));
});

test("text that still has its byte order mark is read as before", () => {
  const marked = (text) => `\uFEFF${text}`;
  const profile = readFileSync(new URL("../../public/profiles/storefront.json", import.meta.url), "utf8");
  const text = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n";
  const { output } = library.preview({
    files: [{ name: "web.yaml", text: marked(text) }],
    rules: [marked("rules: [{ labels: { team: shop } }]")],
  });
  expect(output).toBe(`${text}  labels:\n    team: shop\n`);
  expect(library.readProfile(marked(profile))).toEqual(library.readProfile(profile));
});
