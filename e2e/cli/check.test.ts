import { expect, test } from "vitest";
import { folderWith } from "./folder.ts";
import { kubestamp } from "./run.ts";
import { configMap, FILES, WEB } from "./samples.ts";

const MORE_FILES = {
  "deployed.yaml": WEB.replaceAll("app: web", "app: old"),
  "large.yaml": configMap("large", `{ text: ${"a".repeat(300_000)} }`),
  "nothing.yaml": "version: 1\nrules: [{ match: { kinds: [Job] }, labels: { a: b } }]\n",
  "broken.yaml": "a: [\n",
};

const inFolder = (line: string) => kubestamp(line.split(" "), { cwd: folderWith({ ...FILES, ...MORE_FILES }) });

test.each([
  ["web.yaml -r owner.yaml", 0],
  ["web.yaml -r selector.yaml", 1],
  ["web.yaml -r selector.yaml --fail-on never", 0],
  ["web.yaml -r selector.yaml --first-install", 0],
  ["web.yaml --against deployed.yaml", 1],
  ["web.yaml --against broken.yaml", 2],
  ["large.yaml", 1],
  ["large.yaml --server-side", 0],
  ["web.yaml -r nothing.yaml", 0],
  ["web.yaml -r nothing.yaml --fail-on warning", 1],
  ["broken.yaml --fail-on never", 2],
])("check %s exits with %i", async (line, status) => {
  expect(await inFolder(`check ${line}`)).toMatchObject({ status, stderr: "" });
});

test("text ends with a summary, and has no colour in a pipe", async () => {
  const { stdout } = await inFolder("check web.yaml -r selector.yaml");
  expect(stdout).toMatch(/^web\.yaml:9: error: /m);
  expect(stdout).toMatch(/\n1 of 1 object changes; 1 error, 1 note\n$/);
  expect(stdout).not.toContain("\u001b");
});

test("JSON is the whole report, even when the check fails", async () => {
  const { status, stdout } = await inFolder("check web.yaml broken.yaml -r selector.yaml --format json");
  const { version, objects, findings } = JSON.parse(stdout);
  const web = { apiVersion: "apps/v1", kind: "Deployment", namespace: null, name: "web" };
  expect({ status, version, objects }).toMatchObject({ status: 2, version: 1, objects: [{ ...web, changed: true }] });
  expect(findings).toContainEqual(expect.objectContaining({ check: "syntax", file: "broken.yaml" }));
  expect(findings).toContainEqual(
    expect.objectContaining({
      check: "immutable",
      severity: "error",
      introduced: true,
      object: { index: 0, ...web },
      path: "spec.selector",
      file: "web.yaml",
      line: 9,
      rule: "platform/Owner",
    }),
  );
});

test.each([
  ["sarif", '"ruleId": "immutable"'],
  ["markdown", "- **error** `immutable`: "],
])("--format %s reports the same error", async (format, text) => {
  const result = await inFolder(`check web.yaml -r selector.yaml --format ${format}`);
  expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining(text) });
});
