import fc from "fast-check";
import jsonPatch from "fast-json-patch";
import { describe, expect, it } from "vitest";
import { operationsBetween, toJsonPatchOperation } from "./json-patch.ts";

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("a", "b", 1, null),
    fc.array(tie("value"), { maxLength: 5 }),
    fc.dictionary(fc.constantFrom("name", "a/b", "~1", "0", "-"), tie("value"), { noNullPrototype: true }),
  ),
}));

describe("operationsBetween", () => {
  it("gives a patch with which another implementation gets from one value to the other", () => {
    const property = fc.property(value, value, (before, after) => {
      const operations = structuredClone(
        operationsBetween({ spec: before }, { spec: after }).map(toJsonPatchOperation),
      );
      expect(jsonPatch.applyPatch({ spec: before }, operations, true, false).newDocument).toEqual({ spec: after });
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it("removes list items from the end, and writes a new map whole", () => {
    const operations = operationsBetween({ a: [{ name: "x" }, 1, 2], b: null }, { a: [1], b: { c: 1 } });
    expect(operations.map(toJsonPatchOperation)).toEqual([
      { op: "remove", path: "/a/2" },
      { op: "test", path: "/a/0/name", value: "x" },
      { op: "remove", path: "/a/0" },
      { op: "add", path: "/b", value: { c: 1 } },
    ]);
  });

  it("edits a list item at its current index, after testing its name", () => {
    const operations = operationsBetween([{ name: "main" }], [{ name: "proxy" }, { name: "main", tty: true }]);
    expect(operations.map(toJsonPatchOperation)).toEqual([
      { op: "add", path: "/0", value: { name: "proxy" } },
      { op: "test", path: "/1/name", value: "main" },
      { op: "add", path: "/1/tty", value: true },
    ]);
  });
});
