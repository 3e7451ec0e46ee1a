import { describe, expect, it } from "vitest";
import { readValues } from "../../helm/values-file.ts";
import { run } from "../../run/run.ts";
import { readYaml } from "../../yaml/read.ts";
import { planValues } from "./plan-values.ts";
import { formatSnippet, mergeSnippet } from "./snippet.ts";

const values = { web: { podLabels: { team: "true" } } };

describe("formatSnippet", () => {
  it("quotes every value, and lets no chart name end its comment", () => {
    const empty = planValues(run({ files: [], rules: [] }));
    const text = formatSnippet({ ...empty, reached: 1, chart: { name: "a\nb: c\u2028d", version: null }, values });
    expect(text).toContain('team: "true"');
    expect(text).toContain("# Helm values for a b: c d (guessed");
    expect([readYaml(text), readYaml(formatSnippet(empty))]).toEqual([values, {}]);
  });

  it("claims no confidence for values that reach nothing", () => {
    const plan = { ...planValues(run({ files: [], rules: [] })), confidence: "verified", wanted: 2 } as const;
    expect(formatSnippet(plan)).toBe(
      "# No Helm values.\n# Values reach 0 of 2 changes: no key was found that makes one safely.\n{}\n",
    );
  });
});

describe("mergeSnippet", () => {
  it("keeps every other line, with its comments and line ends", () => {
    const mine = "# Mine\r\nweb:\r\n  replicas: 03 # why\r\n  podLabels:\r\n    tier: 'a'\r\n\r\nother: x\r\n";
    expect(mergeSnippet(mine, values)).toBe(mine.replace("'a'\r\n", "'a'\r\n    team: \"true\"\r\n"));
  });

  it.each([
    "",
    "# Only a comment\n",
    "web:\n",
    "web:\n  podLabels: {}\n",
    "web:\n  podLabels: []\n",
    "---\n{}\n",
    "---",
    "\ufeff---\n# Only\n",
    "# Only\n...\n",
    "# Only\n---\nweb: {}\n---\n",
  ])("fills %j", (mine) => {
    const merged = mergeSnippet(mine, values);
    expect(readValues(merged, "merged")).toEqual(values);
    expect(merged.includes("# Only")).toBe(mine.includes("# Only"));
  });

  it("edits the first of several documents, unless a later one would outrank the edit", () => {
    expect(mergeSnippet("a: 1\n---\nb: 2\n", { c: 3 })).toBe("a: 1\nc: 3\n---\nb: 2\n");
    expect(() => mergeSnippet("a: 1\n---\nb: 2\n", { b: 3 })).toThrow("In values.yaml, a later document");
    expect(() => mergeSnippet("a: 1\n---\nb: [\n", values)).toThrow("values.yaml:3: ");
  });

  it("refuses to replace text in a place where the snippet needs a map", () => {
    expect(() => mergeSnippet("web:\n  podLabels: |\n    a: b\n", values)).toThrow("`web.podLabels` is not a mapping");
  });
});
