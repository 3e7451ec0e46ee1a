import { expect, test } from "vitest";
import { keyOn, parentPath } from "./yaml-outline.ts";

test.each([
  ["^", []],
  ["a:\n  b: 1\n^", []],
  ["a:\n  b: 1\n\n  # c:\n  ^", ["a"]],
  ["z: 1\na:\n  'b.c':\n    ^", ["a", "b.c"]],
  ["a:\n  - name: x\n    ^", ["a", null]],
  ["a:\n- name: x\n- ^", ["a", null]],
  ["a:\n- env:\n  - name: x\n    from:\n      ^", ["a", null, "env", null, "from"]],
  ["a: [\nb:\n  ^", ["b"]],
])("the cursor in %j is under %j", (text, path) => {
  const lines = text.split("\n");
  expect(parentPath(lines, lines.length - 1, lines.at(-1).indexOf("^"))).toEqual(path);
});

test.each([
  ["  image: nginx:1", "image"],
  ["- a/b.c:", "a/b.c"],
  ['"a: b": 1', "a: b"],
  ["# a: 1", undefined],
  ["- https://example.com", undefined],
])("the key on %j is %j", (line, name) => {
  expect(keyOn(line)?.name).toBe(name);
});
