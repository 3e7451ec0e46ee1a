import { expect, it } from "vitest";
import { valuesFileWarnings } from "./chart/values-warnings.ts";
import { readValues } from "./values-file.ts";

const warningsOf = (text: string): string[] => valuesFileWarnings({ name: "a.yaml", text });

it("lays each document over those before it", () => {
  expect(readValues("a: {x: 1, z: 1}\r\n---\r\na: {x: 2}", "a.yaml")).toEqual({ a: { x: 2, z: 1 } });
});

it.each([
  ["a: 1\n---\nb: 1\n  c: 2\n", "a.yaml:4: "],
  ["\ufeff# One\n---\n\n- a\n", "a.yaml:4: values must be a mapping"],
])("names the line of the error in %j", (text, message) => {
  expect(() => readValues(text, "a.yaml")).toThrow(message);
});

it.each([
  ["  a: 1\nb: 2\n", 2],
  ['{"a": 1}\n{"a": 2}\n', 2],
  ["---\na: 1\n...\n# Why\nb: [\n", 5],
])("stops reading %j where Helm does, and says so", (text, line) => {
  expect(readValues(text, "a.yaml")).toEqual({ a: 1 });
  expect(warningsOf(text)).toEqual([expect.stringContaining(`a.yaml:${line}: the YAML document has ended`)]);
});

it("warns of values that Helm 3 does not read, and of no others", () => {
  expect(warningsOf("---\n---\na: 1\n")).toEqual([expect.stringContaining("Helm 3 reads only the first")]);
  expect(["# One\n---\na: 1\n...\n", "a: 1\n---\n# Two\n", ""].flatMap(warningsOf)).toEqual([]);
});
