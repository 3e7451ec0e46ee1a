import { describe, expect, it } from "vitest";
import type { Path } from "../value/path.ts";
import { removeAt, setAt } from "../value/update.ts";
import type { Value } from "../value/value.ts";
import { readDocument } from "./read.ts";
import { rewriteDocument } from "./rewrite.ts";

function rewriteYaml(text, update) {
  const document = readDocument(text);
  return rewriteDocument(document, update(document.value)).text;
}

const LABEL = ["labels", "team"];

describe("setting a value", () => {
  it.each<[string, string, Path, Value, string]>([
    [
      "after the last entry",
      "labels:\n  a: b # why\nnext: 1\n",
      LABEL,
      "x",
      "labels:\n  a: b # why\n  team: x\nnext: 1\n",
    ],
    ["an empty key", "labels: # none\nnext: 1\n", LABEL, "x", "labels: # none\n  team: x\nnext: 1\n"],
    ["an empty map", "labels: {}\n", LABEL, "x", "labels:\n  team: x\n"],
    ["a null", "labels: null\n", LABEL, "x", "labels:\n  team: x\n"],
    ["a flow map", "labels: { a: b }\n", LABEL, "x,y", 'labels: { a: b, team: "x,y" }\n'],
    [
      "a flow map that ends in a comment",
      "labels: {\n  a: b # why\n}\n",
      LABEL,
      "x",
      "labels: {\n  a: b, # why\n  team: x\n}\n",
    ],
    [
      "a trailing comma and a comment",
      "labels: {\n  a: b, # why\n}\n",
      LABEL,
      "x",
      "labels: {\n  a: b, # why\n  team: x,\n}\n",
    ],
    ["an empty flow map with a comment", "labels: { # none\n}\n", LABEL, "x", "labels: # none\n  team: x\n"],
    ["below a `?` key", "? labels # mine\n: a: b # why\n", LABEL, "x", "? labels # mine\n: a: b # why\n  team: x\n"],
    ["a `?` key's value", "? a # mine\n: 1 # why\n", ["a"], 2, "? a # mine\n: 2 # why\n"],
    ["a `?` key with no value", "? labels # mine\nb: 1\n", LABEL, "x", "? labels # mine\n:\n  team: x\nb: 1\n"],
    ["the file's indentation", "m:\n    a: 1\n", ["m", ...LABEL], "x", "m:\n    a: 1\n    labels:\n        team: x\n"],
    ["the file's lists", "a:\n- 1\n", ["b"], [{ c: 1, d: 2 }], "a:\n- 1\nb:\n- c: 1\n  d: 2\n"],
    ["CRLF", "labels:\r\n  a: b\r\n", LABEL, "1\n2", "labels:\r\n  a: b\r\n  team: |-\r\n    1\r\n    2\r\n"],
    ["no final line break", "labels:\n  a: b", LABEL, "x", "labels:\n  a: b\n  team: x"],
    ["the old quotes", "a: 'x'   # why\n", ["a"], "it's", "a: 'it''s'   # why\n"],
    [
      "one line of a block",
      "a: |\n  one\n\n  two\nb: 1\n",
      ["a"],
      "one\n\nnew\ntwo\n",
      "a: |\n  one\n\n  new\n  two\nb: 1\n",
    ],
    ["after a block that keeps its blank lines", "a: |+\n  x\n\n", ["b"], 1, "a: |+\n  x\n\nb: 1\n"],
    ["a loose flow list", "m:\n  a: [\n  1\n  ]\n  b: 2\n", ["m", "c"], 3, "m:\n  a: [\n  1\n  ]\n  b: 2\n  c: 3\n"],
    ["every line of a repeated key", "a: 1\nb: 2\na: 3\n", ["a"], 4, "b: 2\na: 4\n"],
    ["indented JSON", '{\n\t"a": 1\n}\n', LABEL, "x", '{\n\t"a": 1,\n\t"labels": {\n\t\t"team": "x"\n\t}\n}\n'],
    ["a file of comments", "# mine\n", ["a"], 1, "# mine\na: 1\n"],
    ["an anchor, without its aliases", "a: &l\n  k: v\nb: *l\n", ["a", "x"], 1, "a: &l\n  k: v\n  x: 1\nb:\n  k: v\n"],
    [
      "an anchor, whose alias keeps its spelling",
      "a: &l {m: 0755}\nb: *l\n",
      ["a", "x"],
      1,
      "a: &l {m: 0755, x: 1}\nb: {m: 0755}\n",
    ],
    [
      "inside the later of two mappings",
      "m:\n  a: 1 # mine\nm:\n  b: 2\n",
      ["m", "c"],
      3,
      "m:\n  a: 1 # mine\nm:\n  b: 2\n  c: 3\n",
    ],
    [
      "items in another order",
      "# on a\n- name: a\n  m: 0400 # why\n- name: b\n- name: c\n",
      [],
      [{ name: "b" }, { name: "c" }, { name: "a", m: 256, x: 1 }],
      "- name: b\n- name: c\n# on a\n- name: a\n  m: 0400 # why\n  x: 1\n",
    ],
    [
      "another item, without the old one's comment",
      "- name: a # mine\n  v: 1\n",
      [0],
      { name: "c", v: 2 },
      "- name: c\n  v: 2\n",
    ],
    ["an alias, without its anchor", "a: &l {k: v}\nb: *l\n", ["b", "x"], 1, "a: &l {k: v}\nb:\n  k: v\n  x: 1\n"],
    [
      "a key that << brings in",
      "a: &l {k: v}\nb:\n  <<: *l\n",
      ["b", "k"],
      "w",
      "a: &l {k: v}\nb:\n  <<: *l\n  k: w\n",
    ],
    [
      "beside large numbers",
      "big: 9007199254740993\nmode: 0644\n",
      ["a"],
      2n ** 63n,
      "big: 9007199254740993\nmode: 0644\na: 9223372036854775808\n",
    ],
  ])("%s", (_, before, path, value, after) => {
    expect(rewriteYaml(before, (root) => setAt(root, path, value))).toBe(after);
  });
});

describe("removing a value", () => {
  it.each<[string, string, Path, string]>([
    ["an entry, but not the comment above the next", "a: 1\n# about b\nb: 2\n", ["a"], "# about b\nb: 2\n"],
    ["an item, with its comment", "l:\n  # about a\n  - a\n  # about b\n  - b\n", ["l", 0], "l:\n  # about b\n  - b\n"],
    [
      "an item, but not one that is commented out",
      "# - z\n#   y: 1\n# about a\n- a\n- b\n",
      [0],
      "# - z\n#   y: 1\n- b\n",
    ],
    ["the last entry", "labels: # mine\n  team: x\nnext: 1\n", LABEL, "labels: {} # mine\nnext: 1\n"],
    [
      "an entry after a block that keeps blank lines",
      "a: |+ # mine\n  x\nb: 1\n\nc: 2\n",
      ["b"],
      "a: |+ # mine\n  x\nc: 2\n",
    ],
    ["an entry on a dash line", "- a: 1\n  b: 2\n", [0, "a"], "- b: 2\n"],
    ["an item", "- name: a\n  x: 1\n- name: b # keep\n", [0], "- name: b # keep\n"],
    ["the first of a flow map", "{a: 1, b: 2}\n", ["a"], "{b: 2}\n"],
    ["the last of a flow list", "[1, 2]\n", [1], "[1]\n"],
    ["every line of a repeated key", "a: 1\nb: 2\na: 3\n", ["a"], "b: 2\n"],
    ["a key that << brings in", "a: &l {k: v, j: w}\nb:\n  <<: *l\n", ["b", "k"], "a: &l {k: v, j: w}\nb:\n  j: w\n"],
    ["an anchor that is still used", "a: &l x\nb: *l\n", ["a"], "b: x\n"],
  ])("%s", (_, before, path, after) => {
    expect(rewriteYaml(before, (root) => removeAt(root, path))).toBe(after);
  });
});
