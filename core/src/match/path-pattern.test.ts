import { expect, test } from "vitest";
import { findAll, findSettablePaths, formatForEveryItem, parsePathPattern } from "./path-pattern.ts";

const VALUE = { spec: { pools: [{ meta: {} }, {}, "text"], roles: { a: {}, "b.c/d": {} }, gone: null } };

test.each([
  ["spec.pools[].meta", ["spec pools 0 meta", "spec pools 1 meta"]],
  [".spec.pools[1].meta", ["spec pools 1 meta"]],
  ["spec.roles.*.meta", ["spec roles a meta", "spec roles b.c/d meta"]],
  ['spec.roles["b.c/d"].meta', ["spec roles b.c/d meta"]],
  ["spec.gone.meta", []],
  ["spec.constructor.meta", []],
  ["spec.pools.meta", []],
])("the settable paths of %s", (text, paths) => {
  expect(findSettablePaths(VALUE, parsePathPattern(text)).map((path) => path.join(" "))).toEqual(paths);
});

test("findAll needs the last step too", () => {
  expect(findAll(VALUE, parsePathPattern("spec.pools[].meta"))).toEqual([
    { path: ["spec", "pools", 0, "meta"], value: {} },
  ]);
});

test.each([
  ["", "is empty"],
  ["spec..meta", "`..meta`"],
  ["spec.pools[x]", "`[x]`"],
  ["/spec/meta", "`/spec/meta`"],
])("%j is refused", (text, cause) => {
  expect(() => parsePathPattern(text)).toThrow(cause);
});

test.each(["plain", "a.b/c", "*", 'quo"te', "line\nbreak", "1st"])("a spelled path with %j reads back", (key) => {
  const pattern = parsePathPattern(formatForEveryItem(["spec", 3, key]));
  expect(findAll({ spec: [{ [key]: 1, other: 2 }] }, pattern)).toEqual([{ path: ["spec", 0, key], value: 1 }]);
});
