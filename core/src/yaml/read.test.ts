import { describe, expect, it } from "vitest";
import { hasShared, readShared } from "../../test/shared.ts";
import { stamp } from "../../test/support.ts";
import type { Value } from "../value/value.ts";
import { YamlError } from "./error.ts";
import { readDocument, readYaml } from "./read.ts";
import { rewriteDocument } from "./rewrite.ts";

function failure(text: string): YamlError {
  try {
    readYaml(text);
  } catch (error) {
    if (error instanceof YamlError) return error;
  }
  throw new Error("The text was read");
}

describe("reading as kubectl does", () => {
  it.each<[string, string, Value]>([
    ["the last duplicate wins", "a: 1\na: 2", { a: 2 }],
    ["aliases resolve", "a: &x [1]\nb: *x", { a: [1], b: [1] }],
    [
      "a later << wins over an earlier key",
      "x: &x {a: 1, b: 1}\ny1: {a: 2, <<: *x, b: 2}",
      { x: { a: 1, b: 1 }, y1: { a: 1, b: 2 } },
    ],
    ["the first source of a << wins", "<<: [{a: 1}, {a: 2, b: 2}]", { a: 1, b: 2 }],
    ["tags", "[!!str 1, !!int '2', !custom 3]", ["1", 2, "3"]],
    ["a closing bracket at its key's indentation", "m:\n  a: [\n    1\n  ]\n  b: 2", { m: { a: [1], b: 2 } }],
    ["flow items at their key's indentation", "m:\n  a: [\n  1,\n  2]", { m: { a: [1, 2] } }],
    ["a quoted string continued at the left", 'm:\n  a: "one\ntwo"\n  b: 2', { m: { a: "one two", b: 2 } }],
    ["tabs inside brackets", 'm:\n  a: {\tb: [1,\t "x\ty"], c:\td }', { m: { a: { b: [1, "x\ty"], c: "d" } } }],
    ["a comment with no space before it", 'a: "x"#comment\nb: [1]#more', { a: "x", b: [1] }],
  ])("%s", (_, text, value) => {
    expect(readYaml(text)).toEqual(value);
  });

  it("takes __proto__ as an ordinary key", () => {
    expect(Object.entries(readYaml("__proto__: {a: 1}") ?? {})).toEqual([["__proto__", { a: 1 }]]);
  });

  it.each([
    ["a: 1\nb: *nowhere\n", 2, "no anchor"],
    ["a: &a [*a]\n", 1, "contains itself"],
    ['a: 1\nb: "open\nc: 2\nd: 3\n', 2, "never closed"],
    ["a: 1\nb: [open\nc: 2\nd: 3\n", 2, "never closed"],
    ["a: 1\n  b: 2\n", 2, "indentation"],
    ["a: 1\n---\nb: 2\n", 2, "more than one document"],
  ])("names the line and cause in %j", (text, line, cause) => {
    expect(failure(text)).toMatchObject({ line, message: expect.stringContaining(cause) });
  });
});

describe.skipIf(!hasShared())("the YAML test suite", () => {
  const cases = (): { id: string; yaml: string }[] =>
    readShared("suites/yaml-test-suite/cases.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .filter(({ fail }) => !fail);

  it("valid inputs pass through unchanged, and only empty documents with a directive, which kubectl refuses, get an error", () => {
    const outcomes = cases().map(({ id, yaml }) => ({
      id,
      yaml,
      ...stamp(yaml, "rules: [{ match: { kinds: Nothing }, labels: { a: b } }]"),
    }));
    expect(outcomes.length).toBeGreaterThan(300);
    expect(outcomes.filter(({ yaml, output }) => output !== yaml).map(({ id }) => id)).toEqual([]);
    expect(
      outcomes.filter(({ findings }) => findings.some(({ severity }) => severity === "error")).map(({ id }) => id),
    ).toEqual(["DK95/07", "MUS6/02", "MUS6/03", "MUS6/04", "MUS6/05", "MUS6/06", "W4TN"]);
  });

  it("every valid mapping takes a new key and keeps its own", () => {
    for (const { id, yaml } of cases().filter(({ yaml }) => !/^(---|\.\.\.)/m.test(yaml.slice(1)))) {
      const document = readDocument(yaml);
      if (typeof document.value !== "object" || Array.isArray(document.value)) continue;
      const after = { ...document.value, added: "yes" };
      expect(readYaml(rewriteDocument(document, after).text), id).toEqual(after);
    }
  });
});
