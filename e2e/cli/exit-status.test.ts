import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { under } from "../../core/test/charts.ts";
import { APP, helmRelease } from "../../core/test/releases.ts";
import { folderWith } from "./folder.ts";
import { kubestamp } from "./run.ts";
import { OWNER_RULES, SELECTOR_RULES, WEB } from "./samples.ts";

const NO_RULES = "rules: []";
const TEMPLATE = "charts/app/templates/app.yaml";

const FILES = {
  ...under("charts/app", APP),
  "rules.yaml": OWNER_RULES,
  "web.yaml": WEB,
  "mine.yaml": "service: false\n",
  "apps/a.yaml": helmRelease("a"),
};

const FROM_SECRET = { "apps/b.yaml": helmRelease("b", "valuesFrom: [{ kind: Secret, name: db }]") };
const BREAKS_SELECTOR = { "rules.yaml": SELECTOR_RULES, [TEMPLATE]: WEB };
const BAD_LABEL = { "rules.yaml": "rules: [{ labels: { team: { template: '${name} and more' } } }]" };

type Row = [situation: string, files: Record<string, string>, statuses: string, options?: string];

/** Each row has the status of each command. A `w` marks the runs that change a file. */
function table(input: string, commands: string[], rows: Row[]) {
  describe(input, () => {
    it.each(rows)("%s", async (_, changed, statuses, options = "") => {
      const files = { ...FILES, ...changed };
      const found = await Promise.all(
        commands.map(async (command) => {
          const cwd = folderWith(files);
          const line = `${command} ${input} -r rules.yaml ${options}`;
          const { status, stdout, stderr } = await kubestamp(line.trim().split(" "), { cwd });
          const isVerdict = /^check|--check|--write|--exit-code/.test(command) && !options.includes("never");
          if (isVerdict && status === 0) expect(stdout + stderr, line).not.toContain("error:");
          const wrote = Object.entries(files).some(([name, text]) => readFileSync(join(cwd, name), "utf8") !== text);
          return `${status}${wrote ? "w" : ""}`;
        }),
      );
      expect(found.join(" ")).toBe(statuses);
    });
  });
}

table(
  "web.yaml",
  ["check", "diff --exit-code", "diff", "apply"],
  [
    ["nothing to change", { "rules.yaml": NO_RULES }, "0 0 0 0"],
    ["a change", {}, "0 1 0 0"],
    ["a change that the cluster refuses", BREAKS_SELECTOR, "1 1 0 0"],
    ["an error in the input", { "rules.yaml": NO_RULES, "web.yaml": WEB.replace("app: web", "app: a b") }, "1 1 0 0"],
    ["no objects", { "web.yaml": "# Nothing\n" }, "1 1 0 0"],
    ["a syntax error", { "web.yaml": `${WEB}a: [` }, "2 2 2 2"],
    ["invalid rules", { "rules.yaml": "rules: [{ label: a }]" }, "2 2 2 2"],
  ],
);

table(
  "--chart charts/app -f mine.yaml --renderer built-in",
  ["check", "diff --exit-code", "values --check", "values --write"],
  [
    ["nothing to change", { "rules.yaml": NO_RULES }, "0 0 0 0"],
    ["a change", {}, "0 1 1 0w"],
    ["a change that the cluster refuses", BAD_LABEL, "1 1 1 1"],
    ["the same, whatever --fail-on says", BAD_LABEL, "0 1 1 1", "--fail-on never"],
    ["no objects", { [TEMPLATE]: "# Nothing\n" }, "1 1 1 1"],
    ["a chart that fails", { [TEMPLATE]: '{{ fail "no" }}' }, "2 2 2 2"],
  ],
);

table(
  "--releases apps",
  ["check", "diff --exit-code", "values --check", "values --write"],
  [
    ["nothing to change", { "rules.yaml": NO_RULES }, "0 0 0 0"],
    ["a change", {}, "0 1 1 0w"],
    ["a change that the cluster refuses", BREAKS_SELECTOR, "1 1 1 1"],
    ["the same, whatever --fail-on says", BREAKS_SELECTOR, "0 1 1 1", "--fail-on never"],
    ["one release that cannot be checked", FROM_SECRET, "1 1 1 1w"],
    ["the same, with nothing to change", { ...FROM_SECRET, "rules.yaml": NO_RULES }, "1 1 1 1"],
    ["the same, as a note", { ...FROM_SECRET, "rules.yaml": NO_RULES }, "0 0 0 0", "--no-require-all"],
    ["the same, skipped", { ...FROM_SECRET, "rules.yaml": NO_RULES }, "0 0 0 0", "--skip b*"],
    ["every release skipped", {}, "1 1 1 1", "--skip *"],
    ["a syntax error", { "apps/a.yaml": `${helmRelease("a")}a: [` }, "1 1 1 1"],
    ["a chart that fails", { [TEMPLATE]: '{{ fail "no" }}' }, "1 1 1 1"],
    ["a release that cannot be written", { "apps/a.yaml": `${helmRelease("a")}sops: { mac: x }\n` }, "0 1 1 1"],
    ["invalid rules", { "rules.yaml": "rules: [{ label: a }]" }, "2 2 2 2"],
  ],
);

it("fails on empty standard input", async () => {
  expect(await kubestamp(["check"], { input: "" })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("[no-objects]"),
  });
});

it("says in its last line that values miss a change", async () => {
  const cwd = folderWith({ ...FILES, "mine.yaml": "service: true\nlabels: { team: platform }\n" });
  const { stderr } = await kubestamp("values --chart charts/app -f mine.yaml -r rules.yaml --check".split(" "), {
    cwd,
  });
  expect(stderr).toMatch(/mine.yaml is unchanged. Values miss 1 of 1 change.\n$/);
});
