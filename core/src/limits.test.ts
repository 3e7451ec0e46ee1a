import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { configMap } from "../test/manifests.ts";
import { stamp } from "../test/support.ts";
import { LIMITS, megabytes } from "./limits.ts";

const laughs = (indent: string): string =>
  [..."bcdefgh"].reduce(
    (text, name, level) => `${text}${indent}${name}: &${name} [${Array(9).fill(`*${"abcdefg"[level]}`)}]\n`,
    `${indent}a: &a [x]\n`,
  );
const nested = (levels: number): string => "[".repeat(levels) + "]".repeat(levels);

describe("past a limit, the engine refuses and names it", () => {
  it.each([
    ["input", () => [`# ${"x".repeat(LIMITS.inputBytes)}`], "64 MB"],
    ["objects", () => ["---\nkind: A\n".repeat(LIMITS.objects + 1)], "50,000 objects"],
    ["items of a list", () => [`kind: List\nitems:\n${"- kind: A\n".repeat(LIMITS.objects + 1)}`], "50,000 objects"],
    ["values", () => [`kind: A\nx: [${"1,".repeat(LIMITS.nodes + 1)}]\n`], "6 million keys"],
    ["lines", () => ["\n".repeat(LIMITS.nodes + 1)], "6 million keys, values or lines"],
    ["nesting", () => [`kind: A\nx: ${nested(100_000)}\n`], "200 levels"],
    [
      "nesting through aliases",
      () => [`kind: A\na: &a ${nested(150)}\nb: ${nested(150).replace("[]", "[*a]")}\n`],
      "200 levels",
    ],
    ["aliases", () => [`kind: A\n${laughs("")}`], "aliases expand"],
    ["rules", () => [configMap("c"), `rules:\n${"- {}\n".repeat(LIMITS.rules + 1)}`], "1000 rules"],
    ["a rule file", () => [configMap("c"), `# ${"x".repeat(LIMITS.ruleFileBytes)}`], "4 MB"],
    ["nesting in rules", () => [configMap("c"), `rules: [{ patch: { x: ${nested(20_000)} } }]`], "200 levels"],
    ["aliases in rules", () => [configMap("c"), `rules:\n- patch:\n${laughs("    ")}`], "aliases in the rules"],
  ])("%s", (_, texts, named) => {
    const [manifests = "", rules] = texts();
    expect(stamp(manifests, rules).findings).toMatchObject([
      { check: "limit", severity: "error", message: expect.stringContaining(named) },
    ]);
  });

  it("the manual states each of them", () => {
    const manual = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8");
    for (const [name, limit] of Object.entries(LIMITS)) {
      expect(manual).toContain(`| ${name.endsWith("Bytes") ? megabytes(limit) : limit.toLocaleString("en")} `);
    }
  });
});
