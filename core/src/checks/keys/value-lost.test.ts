import { expect, test } from "vitest";
import { fixed, found, object, rules } from "../../../test/objects.ts";
import { stamp } from "../../../test/support.ts";

const KEY = "argocd.argoproj.io/sync-options";
const CONFIG = object("v1 ConfigMap one", "", `annotations: { ${KEY}: "Prune=false, Validate=false", note: "a,b" }`);
const write = (value, name = "Write") => `name: ${name}, annotations: { ${KEY}: ${value} }`;

test("an overwrite names what is lost, and is fixed by appending", () => {
  const ruleFile = rules(write('"Validate=true,Replace=true"'));
  expect(found("value-lost", CONFIG, ruleFile)).toMatchObject([
    { message: expect.stringMatching(/^`Prune=false` is lost from/), rule: "#1/Write" },
  ]);
  expect(stamp(CONFIG, fixed("value-lost", CONFIG, ruleFile)).output).toMatch(
    /Prune=false, ?Validate=true, ?Replace=true/,
  );
});

test("a patch overwrites too", () => {
  const patch = `patch: { metadata: { annotations: { ${KEY}: Replace=true } } }`;
  expect(found("value-lost", CONFIG, rules(patch))).toHaveLength(1);
});

test("the rule that dropped an item is blamed, not the last one", () => {
  const ruleFile = rules(write("Replace=true", "First"), write("{ append: Force=true }", "Second"));
  expect(found("value-lost", CONFIG, ruleFile)).toMatchObject([{ rule: "#1/First" }]);
  fixed("value-lost", CONFIG, ruleFile);
});

test("an item that an earlier rule appended can be lost", () => {
  const ruleFile = rules(write("{ append: Force=true }", "First"), write("Replace=true", "Second"));
  expect(found("value-lost", object("v1 ConfigMap one"), ruleFile)).toMatchObject([{ rule: "#1/Second" }]);
});

test("removing the list and starting a new one is deliberate", () => {
  expect(found("value-lost", CONFIG, rules(write("null", "First"), write("{ append: Force=true }")))).toEqual([]);
});

test.each([
  ["appends", write("{ append: Prune=confirm }")],
  ["repeats every name", write('"Validate=true,Prune=false"')],
  ["removes the annotation", write("null")],
  ["overwrites other text", "annotations: { note: c }"],
])("nothing is lost by a rule that %s", (_, rule) => {
  expect(found("value-lost", CONFIG, rules(rule))).toEqual([]);
});
