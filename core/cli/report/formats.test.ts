import { PassThrough } from "node:stream";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import type { Finding } from "../../src/findings/finding.ts";
import { formatSarif } from "./sarif.ts";
import { colourDiff, formatText } from "./text.ts";

const IMMUTABLE: Finding = {
  check: "immutable",
  severity: "error",
  introduced: true,
  object: { index: 0, apiVersion: "apps/v1", kind: "Deployment", namespace: null, name: "web" },
  path: "spec.selector",
  file: "web.yaml",
  line: 12,
  rule: "platform/Owner",
  message: "`spec.selector` cannot change.",
  remedy: "Leave selectors out.",
};

const NOWHERE: Finding = {
  ...IMMUTABLE,
  ...{ object: null, path: null, file: null, line: null, rule: null },
  check: "no-match",
  severity: "warning",
  message: "Nothing matches.",
  remedy: "Check the kinds.",
};

const reportOf = (...findings: Finding[]) => ({
  objects: [{ changed: true }, { changed: false }],
  findings,
  outcomes: [],
});

describe("text", () => {
  const pipe = new PassThrough();
  const terminal = Object.assign(new PassThrough(), { isTTY: true, getColorDepth: () => 8 });
  beforeEach(() => void vi.stubEnv("FORCE_COLOR", undefined));
  afterEach(() => void vi.unstubAllEnvs());

  test("reads like a compiler's", () => {
    expect(
      formatText(reportOf(IMMUTABLE, NOWHERE, NOWHERE), pipe),
    ).toBe(`web.yaml:12: error: \`spec.selector\` cannot change. [immutable]
  object: Deployment web, at spec.selector
  rule:   platform/Owner
  remedy: Leave selectors out.
${"kubestamp: warning: Nothing matches. [no-match]\n  remedy: Check the kinds.\n".repeat(2)}
1 of 2 objects change; 1 error, 2 warnings
`);
  });

  test("confirms a clean result", () => {
    expect(formatText(reportOf(), pipe)).toBe("1 of 2 objects change; no findings\n");
    const empty = { ...reportOf(), objects: [], outcomes: [] };
    expect(formatText(empty, pipe)).toBe("0 of 0 objects change; nothing was checked\n");
  });

  test("colours the severity", () => {
    expect(formatText(reportOf(IMMUTABLE), terminal)).toContain("\u001b[31merror:\u001b[39m");
  });

  test("colours a diff on a terminal only", () => {
    const diff = "@@ -1 +1 @@\n - a\n+b\n";
    expect(colourDiff(diff, pipe)).toBe(diff);
    expect(colourDiff(diff, terminal)).toBe("\u001b[36m@@ -1 +1 @@\u001b[39m\n - a\n\u001b[32m+b\u001b[39m\n");
  });

  test.each([
    [{ hint: "repository" }, "Check the kinds. Use `--releases PATH`."],
    [{ setting: { name: "namespace", value: "shop" } }, "Check the kinds. Use `-n shop`."],
  ])("names the flag for %j", (details, remedy) => {
    expect(formatText(reportOf({ ...NOWHERE, ...details }), pipe)).toContain(remedy);
  });

  test("shows control characters in the user's text, and obeys none", () => {
    const text = "a\u001b[2J\r\u009b\u202e\nb";
    const object = { ...IMMUTABLE.object, name: text };
    const finding = { ...IMMUTABLE, object, file: text, path: text, rule: text, message: text, remedy: text };
    const printed = formatText(reportOf(finding), pipe);
    expect(printed.split("a\\u001b[2J\\u000d\\u009b\\u202e\\nb")).toHaveLength(7);
    expect(printed).toMatch(/^[ -~\n]+$/);
  });
});

describe("SARIF", () => {
  const runOf = (...findings: Finding[]) => JSON.parse(formatSarif(reportOf(...findings), "1.2.3")).runs[0];

  test("has a result per finding, and a rule per check", () => {
    const { tool, results } = runOf(IMMUTABLE, NOWHERE, IMMUTABLE);
    expect(tool.driver).toMatchObject({ version: "1.2.3", rules: [{ id: "immutable" }, { id: "no-match" }] });
    expect(results).toMatchObject([
      {
        ruleId: "immutable",
        level: "error",
        message: { text: "Deployment web: `spec.selector` cannot change. Leave selectors out. (Rule: platform/Owner)" },
        locations: [{ physicalLocation: { artifactLocation: { uri: "web.yaml" }, region: { startLine: 12 } } }],
      },
      { ruleIndex: 1, level: "warning", locations: [{ physicalLocation: { artifactLocation: { uri: "." } } }] },
      { ruleIndex: 0 },
    ]);
  });

  test.each([
    ["./my charts/é#1.yaml", "my%20charts/%C3%A9%231.yaml"],
    ["charts\\web.yaml", "charts/web.yaml"],
    ["/srv/web.yaml", "file:///srv/web.yaml"],
    ["C:\\charts\\web.yaml", "file:///C:/charts/web.yaml"],
    ["<stdin>", "%3Cstdin%3E"],
  ])("names %s as %s", (file, uri) => {
    expect(runOf({ ...IMMUTABLE, file }).results[0].locations[0].physicalLocation.artifactLocation.uri).toBe(uri);
  });

  test("has at most 25,000 results, and drops no error for a warning", () => {
    const { results } = runOf(...Array(25_000).fill(NOWHERE), IMMUTABLE);
    expect(results).toHaveLength(25_000);
    expect(results[0].ruleId).toBe("immutable");
  });

  test("puts a finding that has no file at the first input", () => {
    const { results } = JSON.parse(formatSarif({ ...reportOf(NOWHERE), firstFile: "web.yaml" }, "1")).runs[0];
    expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe("web.yaml");
  });

  test("makes no placeholder and no link of the user's text", () => {
    const [result] = runOf({ ...NOWHERE, message: "{0} [a](https://example.com)" }).results;
    expect(result.message.text).toBe("{{0}} \\[a\\](https://example.com) Check the kinds.");
  });
});
