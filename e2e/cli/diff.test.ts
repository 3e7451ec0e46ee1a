import { expect, test } from "vitest";
import { folderWith } from "./folder.ts";
import { kubestamp } from "./run.ts";
import { FILES, WEB } from "./samples.ts";

test("prints the diff and a count, and findings on standard error", async () => {
  const { status, stdout, stderr } = await kubestamp(["diff", "web.yaml", "-r", "selector.yaml"], {
    cwd: folderWith(FILES),
  });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^=== web\.yaml: Deployment web\n/);
  expect(stdout.match(/^\+ +team: platform$/gm)).toHaveLength(3);
  expect(stdout).toMatch(/\n1 of 1 object changes\n$/);
  expect(stderr).toContain("[immutable]");
});

test("prints nothing on standard output when nothing changes", async () => {
  expect(await kubestamp(["diff"], { input: WEB })).toEqual({
    status: 0,
    stdout: "",
    stderr: "0 of 1 object changes\n",
  });
});

test("masks Secret values unless asked", async () => {
  const input = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  password: hunter2\n";
  const args = ["diff", "--label-kind", "Secret team: platform"];
  const masked = await kubestamp(args, { input });
  expect(masked.stdout).toContain("password:");
  expect(masked.stdout).not.toContain("hunter2");
  expect((await kubestamp([...args, "--show-secrets"], { input })).stdout).toContain("password: hunter2");
});

test.each([
  [0, []],
  [1, ["--label-kind", "Deployment team: platform"]],
  [2, ["--label-kind", "Deployment team: platform", "-r", "bad.yaml"]],
])("--exit-code gives %i with %j", async (status, rules) => {
  const cwd = folderWith({ "bad.yaml": "rule: []\n" });
  expect(await kubestamp(["diff", "--exit-code", ...rules], { input: WEB, cwd })).toMatchObject({ status });
});
