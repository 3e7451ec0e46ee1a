import { describe, expect, it } from "vitest";
import { editedText, ruleSetOf } from "../rule-text.ts";
import { addFilterItem, removeFilterItem, replaceFilterItem } from "./filters.ts";
import { operationFields, removeOperation, writeRow } from "./operations.ts";
import { toggleAccept, togglePlace, writeCustomPlace } from "./options.ts";
import { readPasted } from "./paste.ts";
import { jsonPatchFields, patchText, writeJsonPatch, writePatch } from "./patches.ts";
import { allowedFromLines, requirementFields, writeRequirement } from "./requirements.ts";
import { duplicate, insertRule, moveRule, rename, setEnabled, stepFrom } from "./structure.ts";

const file = (rule) => `version: 1\nrules:\n  - name: A # the name\n${rule.replace(/^/gm, "    ")}\n`;
const firstRule = (text) => ruleSetOf(text).layers[0].rules[0];

/** Edits the only rule of a file, and checks that no comment was lost on the way. */
function edited(rule, make) {
  const before = file(rule);
  const text = editedText(before, (written) => make(firstRule(before), written));
  expect(text.match(/#.*/g).sort()).toEqual(before.match(/#.*/g).sort());
  return { text, rule: firstRule(text) };
}

describe("filters", () => {
  const address = (rule, position = 0) => ({ rule, side: "match", position });

  it.each([
    ["a lone string", "match:\n  kinds: Job # why"],
    ["a flow list", "match: { kinds: [Job] } # why"],
    ["a block list", "match:\n  kinds:\n    - Job # why"],
    ["a list of one filter", "match:\n  - kinds: [Job] # why"],
  ])("adds, replaces and removes in %s", (_shape, source) => {
    const matchAfter = (make) => edited(source, make).rule.match;
    expect(matchAfter((rule, written) => addFilterItem(written, address(rule), "kinds", "Pod"))).toEqual([
      { kinds: ["Job", "Pod"] },
    ]);
    expect(matchAfter((rule, written) => addFilterItem(written, address(rule), "names", "*-a"))).toEqual([
      { kinds: ["Job"], names: ["*-a"] },
    ]);
    expect(matchAfter((rule, written) => addFilterItem(written, address(rule, 1), "names", "a"))).toEqual([
      { kinds: ["Job"] },
      { names: ["a"] },
    ]);
    expect(matchAfter((rule, written) => replaceFilterItem(written, address(rule), "kinds", 0, "Pod"))).toEqual([
      { kinds: ["Pod"] },
    ]);
    const emptied = editedText(file(source), (written) =>
      removeFilterItem(written, address(firstRule(file(source))), "kinds", 0),
    );
    expect(emptied).toBe("version: 1\nrules:\n  - name: A # the name\n");
  });

  it("refuses a selector that cannot be read", () => {
    expect(() =>
      edited("enabled: true", (rule, written) => addFilterItem(written, address(rule), "labels", "a in (")),
    ).toThrow("never closed");
  });
});

describe("labels and annotations", () => {
  const source = "annotations:\n  first: a # one\n  second: b # two";
  const write = (index, fields) => edited(source, (rule) => writeRow(rule, "annotations", index, fields));

  it("renames a key in place", () => {
    expect(write(0, { key: "renamed", kind: "set", argument: "a" }).text).toBe(
      file(source).replace("first", "renamed"),
    );
  });

  it.each(["true", "null", "~", "1.10", "", " x ", "a: b", "*", "one\ntwo\n", "{{ .X }}"])(
    "keeps the value %j",
    (value) => {
      const { rule } = write(0, { key: "first", kind: "set", argument: value });
      expect(rule.annotations[0]).toEqual({ op: "set", key: "first", value });
    },
  );

  it.each([
    { key: "__proto__", kind: "set", argument: "x" },
    { key: "on", kind: "default", argument: "x" },
    { key: "1.10", kind: "append", argument: "a=1,b" },
    { key: "new", kind: "copyFrom", argument: "old" },
    { key: "new", kind: "renameFrom", argument: "old" },
    { key: "helm.sh/*", kind: "remove", argument: undefined },
  ])("shows $op as it was typed, new or in place", (fields) => {
    expect(operationFields(write(2, fields).rule.annotations[2])).toEqual(fields);
    expect(operationFields(write(0, fields).rule.annotations[0])).toEqual(fields);
  });

  it.each([
    [{ key: " ", kind: "remove" }, "Enter a key"],
    [{ key: "new", kind: "set", argument: undefined }, "Enter a value"],
    [{ key: "new", kind: "append", argument: " , " }, "Enter an item"],
    [{ key: "new", kind: "renameFrom", argument: "" }, "Enter the key"],
    [{ key: "second", kind: "set", argument: "x" }, "already has `second`"],
  ])("refuses the half-filled row %j", (fields, message) => {
    expect(() => write(0, fields)).toThrow(message);
  });

  const set = (key, value) => ({ op: "set", key, value });
  it.each([
    ['  a.io/b: "true"\n', [set("a.io/b", "true")]],
    ["a=Prune=false", [set("a", "Prune=false")]],
    ["helm.sh/chart: null", [{ op: "remove", key: "helm.sh/chart" }]],
    ["team: a # why", [set("team", "a")]],
    ["a: 1.10\r\nb: 'it''s'\r\n", [set("a", "1.10"), set("b", "it's")]],
    ["a: x\n    b: y", [set("a", "x"), set("b", "y")]],
    ["metadata:\n  annotations:\n    # why\n    a: |\n      one\n", [set("a", "one\n")]],
    ["a: { default: x }", [{ op: "default", key: "a", value: "x" }]],
    ["a.io/b", []],
    ["a=b c='d e'", [set("a", "b"), set("c", "d e")]],
    ["a=b, c=d\n  e=f", [set("a", "b"), set("c", "d"), set("e", "f")]],
    ["a=Prune=false,Replace=true", [set("a", "Prune=false,Replace=true")]],
    ["a=two words", [set("a", "two words")]],
    ["a: |\n  b=c d=e\n", [set("a", "b=c d=e\n")]],
    ['{"a":"b"}', [set("a", "b")]],
  ])("reads the pasted text %j", (text, operations) => {
    expect(readPasted(text, "annotations").entries.map(({ operation }) => operation)).toEqual(operations);
  });

  const BOTH = ["labels a=1.10", "annotations c=d"];
  it.each([
    ["a=b,c=d", ["labels a=b", "labels c=d"], []],
    ["labels:\n  a: 1.10\nannotations:\n  c: d", BOTH, []],
    ["labels:\n    a: 1.10\n  annotations: { c: d }", BOTH, []],
    ["name: web\n  labels:\n    a: 1.10\n  annotations:\n    c: d", BOTH, ["name"]],
    ["metadata:\n  labels:\n    a: 1.10\n  name: web\n  annotations:\n    c: d", BOTH, ["name"]],
    ["web:\n  podLabels: { a: 1.10 }\n  podAnnotations: { c: d }", BOTH, []],
    ["metadata:\n  labels: { a: b }\nspec:\n  selector:\n    matchLabels: { c: d }", ["labels a=b"], ["spec"]],
    ["annotations:\n  c: d", ["annotations c=d"], []],
  ])("puts each entry of %j where it belongs", (text, wanted, others) => {
    const { entries, leftOut } = readPasted(text, "labels");
    const found = entries.map(({ field, operation }) => `${field} ${operation.key}=${operation.value}`);
    expect([found, leftOut]).toEqual([wanted, others]);
  });

  it.each([
    ["[shop, platform]", ["shop", "platform"]],
    [` ["a,b", 'it''s', cc-*] `, ["a,b", "it's", "cc-*"]],
    ['"[a]", b', ["[a]", "b"]],
    [allowedFromLines("- shop # ours\n- '*-a'"), ["shop", "*-a"]],
    [allowedFromLines("[\n  shop,\n  pay\n]"), ["shop", "pay"]],
  ])("reads the allowed values %j, and shows them so that they read the same", (allowed, wanted) => {
    const write = (fields) =>
      edited("require: { labels: { a: z } }", (rule) => writeRequirement(rule, 0, fields)).rule.require[0];
    const written = write({ field: "labels", key: "a", test: "oneOf", allowed });
    expect([written.allowed, write(requirementFields(written)).allowed]).toEqual([wanted, wanted]);
  });

  it.each(["one\ntwo", 'a: "b', "a:", "metadata:\n  name: web", "a:\n  labels: { b: c }\nd:\n  labels: { e: f }"])(
    "refuses the pasted text %j",
    (text) => {
      expect(() => readPasted(text, "labels")).toThrow();
    },
  );

  it("takes the map away with its last key", () => {
    const { text } = edited("labels: { a: b }", (rule) => removeOperation(rule, "labels", rule.labels[0]));
    expect(text).not.toContain("labels");
  });
});

describe("patches", () => {
  it("keeps a new patch as typed", () => {
    const typed = "spec:\n  replicas: 2";
    const { text, rule } = edited("enabled: true", (rule, written) => writePatch(written, rule, typed));
    expect(rule.patch).toEqual({ spec: { replicas: 2 } });
    expect(patchText(text, rule)).toBe(typed);
  });

  it.each([
    "patch:\n  a: 1.10 # why\n  b: yes",
    "patch: { a: 1.10, b: yes } # why",
    "patch: |\n  a: 1.10 # why\n  b: yes",
  ])("shows %j as it is written, and takes quotes", (source) => {
    const quote = (text) => text.replace(/1\.10|yes/g, '"$&"');
    const { text, rule } = edited(source, (rule, written) =>
      writePatch(written, rule, quote(patchText(file(source), rule))),
    );
    expect(text).toBe(quote(file(source)));
    expect(rule.patch).toEqual({ a: "1.10", b: "yes" });
  });

  it.each([
    { op: "replace", path: "/spec/replicas", argument: "3" },
    { op: "add", path: "/a", argument: '"3"' },
    { op: "add", path: "/a", argument: "word" },
    { op: "test", path: "/a", argument: '{"b":[null]}' },
    { op: "move", path: "/a", argument: "/b" },
    { op: "remove", path: "/a", argument: "" },
  ])("shows the JSON patch step %j as it was typed", (fields) => {
    const source = "jsonPatch:\n  - { op: add, path: /x, value: 1 } # why";
    for (const index of [0, 1]) {
      expect(
        jsonPatchFields(
          edited(source, (rule, written) => writeJsonPatch(written, rule, index, fields)).rule.jsonPatch[index],
        ),
      ).toEqual(fields);
    }
  });
});

describe("options", () => {
  it("switches places on and off, but not the last", () => {
    const toggle = (source, place) => edited(source, (rule, written) => togglePlace(written, rule, place)).rule.places;
    expect(toggle("enabled: true", "pods")).toEqual(["object", "pods"]);
    expect(toggle("places: [object, pods] # why", "object")).toEqual(["pods"]);
    expect(() => toggle("places: [pods]", "pods")).toThrow("needs one place");
  });

  it("accepts a check, and adds a custom place", () => {
    const { rule } = edited("enabled: true", (rule, written) => toggleAccept(written, rule, "immutable"));
    expect(rule.accept).toEqual(["immutable"]);
    const place = { kind: "Worker", path: "spec.pools[].meta", place: "pods" };
    const { text } = edited("enabled: true", () => writeCustomPlace(undefined, 0, place));
    expect(ruleSetOf(text).customPlaces).toEqual([place]);
  });
});

describe("layers and rules", () => {
  const text =
    "version: 1\nlayers:\n  - name: one\n    rules:\n      # why\n      - name: A\n  - name: two\n    rules: []\n";
  const { layers } = ruleSetOf(text);
  const [rule] = layers[0].rules;
  const after = (edits) => editedText(text, () => edits);
  const names = (edits) => ruleSetOf(after(edits)).layers.map(({ rules }) => rules.map(({ name }) => name));

  it("moves a rule into an empty layer with its comment", () => {
    const to = stepFrom(layers, { layer: 0, rule: 0 }, 1);
    const edits = moveRule(rule, layers[to.layer], to.rule);
    expect(names(edits)).toEqual([[], ["A"]]);
    expect(after(edits)).toMatch(/two\n +rules:\n +# why\n +- name: A/);
    expect(stepFrom(layers, { layer: 0, rule: 0 }, -1)).toBeUndefined();
  });

  it("adds, duplicates, renames and switches off", () => {
    expect(names(insertRule(layers[1], { name: "B" }))).toEqual([["A"], ["B"]]);
    expect(names(duplicate(rule, layers[0].rules))).toEqual([["A", "A copy"], []]);
    expect(names(duplicate(layers[0], layers))).toEqual([["A"], ["A"], []]);
    expect(names(rename(rule, ""))).toEqual([["#1"], []]);
    expect(firstRule(after(setEnabled(rule, false))).enabled).toBe(false);
  });
});
