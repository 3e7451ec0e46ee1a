import { spawnSync } from "node:child_process";
import { closeSync, existsSync, openSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith } from "./folder.ts";
import { finished, KUBESTAMP, kubestamp, start } from "./run.ts";
import { configMap, FILES, OWNED_WEB, WEB } from "./samples.ts";

const apply = (line: string, files = {}) =>
  kubestamp(["apply", ...line.split(" ")], { cwd: folderWith({ ...FILES, ...files }) });

const LARGE = configMap("large", `\n  text: |\n${"    a line of text\n".repeat(200_000)}`);

test("prints the manifests and nothing else", async () => {
  expect(await apply("web.yaml -r owner.yaml")).toEqual({ status: 0, stdout: OWNED_WEB, stderr: "" });
});

test("prints findings on standard error, and goes on unless --fail-on says otherwise", async () => {
  const lenient = await apply("web.yaml -r selector.yaml");
  expect(lenient).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^web\.yaml:\d+: error: .*\[immutable\]$/m),
  });
  expect(lenient.stdout.match(/team: platform/g)).toHaveLength(3);
  expect(await apply("web.yaml -r selector.yaml --fail-on error")).toMatchObject({ status: 1, stdout: "" });
});

test.each([
  ["syntax", "web.yaml bad.yaml -r owner.yaml", "a: [\n"],
  ["invalid-rules", "web.yaml -r bad.yaml", "version: 1\nrules: [{ lables: { a: b } }]\n"],
  ["patch-failed", "web.yaml -r bad.yaml", "version: 1\nrules: [{ jsonPatch: [{ op: remove, path: /nothing }] }]\n"],
])("prints no manifest after %s, whatever --fail-on says", async (check, line, text) => {
  expect(await apply(`${line} --fail-on never`, { "bad.yaml": text })).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(`[${check}]`),
  });
});

test("reports the input's own problems only when --fail-on is given", async () => {
  expect(await apply("large.yaml", { "large.yaml": LARGE })).toMatchObject({ status: 0, stderr: "" });
  expect(await apply("large.yaml --fail-on error", { "large.yaml": LARGE })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("[too-large]"),
  });
});

test("later rule files win, and one-line rules come last", async () => {
  const cwd = folderWith({ ...FILES, "later.yaml": "version: 1\nrules: [{ labels: { team: later, tier: later } }]\n" });
  const args = ["--label-kind", "deploy tier: flag", "-r", "owner.yaml", "-r", "later.yaml", "web.yaml"];
  const { stdout } = await kubestamp(["apply", ...args], { cwd });
  expect(stdout).toContain("    app: web\n    team: later\n    tier: flag\nspec:");
});

test("--annotate-kind appends to a known comma list", async () => {
  const input = WEB.replace("  labels:", "  annotations:\n    argocd.argoproj.io/sync-options: Prune=false\n  labels:");
  const rule = "Deployment argocd.argoproj.io/sync-options: ServerSideApply=true";
  const { stdout } = await kubestamp(["apply", "--annotate-kind", rule], { input });
  expect(stdout).toBe(input.replace("Prune=false", "Prune=false,ServerSideApply=true"));
});

test("-n is used for a missing namespace, and is not written", async () => {
  const files = { "demo.yaml": "version: 1\nrules: [{ match: { namespaces: demo }, labels: { team: platform } }]\n" };
  expect((await apply("web.yaml -r demo.yaml -n demo", files)).stdout).toBe(OWNED_WEB);
  expect((await apply("web.yaml -r demo.yaml", files)).stdout).toBe(WEB);
});

test("says so when the input is empty", async () => {
  expect(await kubestamp(["apply"])).toEqual({
    status: 0,
    stdout: "",
    stderr: "kubestamp: The input holds no objects.\n",
  });
});

test("says so when a rule file is empty", async () => {
  const { stdout, stderr } = await apply("web.yaml -r empty.yaml", { "empty.yaml": "\n" });
  expect({ stdout, stderr }).toEqual({
    stdout: WEB,
    stderr: "kubestamp: empty.yaml is empty, so it changes nothing.\n",
  });
});

test("a large output arrives whole", async () => {
  const { status, stdout } = await kubestamp(["apply"], { input: LARGE });
  expect({ status, whole: stdout === LARGE }).toEqual({ status: 0, whole: true });
});

test("a reader that leaves early is not an error", async () => {
  const child = start([...KUBESTAMP, "apply"]);
  child.stdout.once("data", () => child.stdout.destroy());
  child.stdin.end(LARGE);
  expect(await finished(child)).toMatchObject({ status: 0, stderr: "" });
});

test.runIf(existsSync("/dev/full"))("a full disk is an error", () => {
  const full = openSync("/dev/full", "w");
  const [program, ...args] = KUBESTAMP;
  const result = spawnSync(program, [...args, "apply"], {
    input: WEB,
    stdio: ["pipe", full, "pipe"],
    encoding: "utf8",
  });
  closeSync(full);
  expect(result).toMatchObject({ status: 2, stderr: "kubestamp: Cannot write the output: no space left on device.\n" });
});
