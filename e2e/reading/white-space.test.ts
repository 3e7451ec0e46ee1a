import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { seeded } from "../../core/test/seed.ts";
import { stamp } from "../../core/test/support.ts";
import { hasPrograms } from "../programs.ts";
import { readWithKubectl } from "./kubectl.ts";

const YAML = `apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  annotations: { a: b, "c": 'd' }
# A comment
data:
  plain: some words
  quoted: "one
    two" # why
  literal: |
    first

      second: line
  folded: >-
    text
  stated: |2
     deep
  long:
    over two
    lines
list:
- one
- key: [a,
    b]
  empty:
- ? explicit
  : value
`;
const OBJECT = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "web" }, data: { a: "b c/d", e: ["f"] } };
const SAMPLES = [
  YAML,
  YAML.replaceAll("\n", "\r\n"),
  `---\n${YAML}---\n${YAML.replace("web", "api")}`,
  JSON.stringify(OBJECT),
  `${JSON.stringify(OBJECT, null, "\t")}\n`,
  ["a", "b", "c"].map((name) => `${JSON.stringify({ ...OBJECT, metadata: { name } })}\n`).join(""),
];

const SPACES = [
  " ",
  "\t",
  "\n",
  "\n\t",
  "\n  \t",
  "\n     \t",
  "\n\t# c",
  "\r",
  "\f",
  "\u00a0",
  "\u200b",
  "\u0085",
  "\u2028",
  "\uFEFF",
  ",",
];

/** A sample with white space put in or in place of a space, next to white space or punctuation. */
const spaced = fc
  .tuple(
    fc.constantFrom(...SAMPLES),
    fc.array(fc.tuple(fc.nat(10_000), fc.constantFrom(...SPACES), fc.boolean()), { minLength: 1, maxLength: 2 }),
  )
  .map(([sample, insertions]) =>
    insertions.reduce((text, [choice, space, replaces]) => {
      const gaps = [...text.matchAll(/(?=[\s\]}])|(?<=[\s"])/g)];
      const { index } = gaps[choice % gaps.length];
      return text.slice(0, index) + space + text.slice(index + (replaces && text[index] === " " ? 1 : 0));
    }, sample),
  );

const RULES = "rules: [{ labels: { team: pay } }]";
const withLabel = (object) => ({ ...object, metadata: { ...object.metadata, labels: { team: "pay" } } });

describe.skipIf(!hasPrograms("kubectl"))("with white space in odd places", () => {
  it("what kubectl refuses gets no clean verdict, and what it reads changes only by the rules", () => {
    const texts = [...new Set(fc.sample(spaced, seeded(1500)))];
    const results = texts.map((text) => stamp(text, RULES, { firstInstall: true }));
    const inputs = readWithKubectl(texts);
    const outputs = readWithKubectl(results.map(({ output }) => output));
    const seen = { refused: 0, read: 0 };
    for (const [index, { findings }] of results.entries()) {
      const [input, output, text] = [inputs[index], outputs[index], JSON.stringify(texts[index])];
      const isClean = findings.every(({ severity }) => severity === "note");
      const wasRepaired = findings.some(({ check }) => check === "ignored-text");
      if (input.error && !wasRepaired) expect.soft(isClean, `${text}\n${input.error}`).toBe(false);
      if (isClean) expect.soft(output.error, text).toBeUndefined();
      if (isClean && !input.error && !wasRepaired)
        expect.soft(output, text).toEqual({ objects: input.objects.map(withLabel) });
      const blamesTab = findings.some(
        ({ check, message }) => check === "syntax" && message.includes("refuses the tab"),
      );
      if (blamesTab) expect.soft(input.error, text).toBeDefined();
      seen[input.error ? "refused" : "read"]++;
    }
    expect(Math.min(seen.refused, seen.read)).toBeGreaterThan(texts.length / 5);
  });
});
