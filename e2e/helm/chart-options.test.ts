import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { chartYaml } from "../../core/test/charts.ts";
import { folderWith } from "../cli/folder.ts";
import { finished, KUBESTAMP, kubestamp, start } from "../cli/run.ts";
import { hasPrograms, program } from "../programs.ts";
import { template } from "./independent.ts";

const CHART = {
  "app/Chart.yaml": chartYaml("app"),
  "app/values.yaml": "name: web\ntier: front\nlabels: {}",
  "app/templates/deployment.yaml": `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ toJson .Values.name }}
  labels: {{ toJson .Values.labels }}
  annotations:
    seen: {{ list (kindOf .Values.a) (kindOf .Values.b) .Release.IsUpgrade .Capabilities.KubeVersion.Minor (.Capabilities.APIVersions.Has "x/v1") | join " " }}
spec:
  selector:
    matchLabels: { tier: {{ .Values.tier }} }
  template:
    metadata:
      labels: { tier: {{ .Values.tier }} }
    spec:
      containers: [{ name: app, image: app }]
`,
};
const LABEL = ["--label-kind", "Deployment team: new"];

/** Runs the command in a folder with the chart and these files. Only that folder is on PATH. */
function inFolder(files: Record<string, string | Uint8Array> = {}) {
  const cwd = folderWith({ ...CHART, ...files });
  return { cwd, run: (...args: string[]) => kubestamp(args, { cwd, env: { PATH: cwd } }) };
}

/** Puts a `helm` that runs this JavaScript into the folder. */
function fakeHelm(folder: string, code: string) {
  writeFileSync(join(folder, "helm"), `#!${process.execPath}\n${code}`, { mode: 0o755 });
}

describe("render", () => {
  const FLAGS = ["--set", "a=1", "--set-string", "b=1", "--kube-version", "1.29.0", "--api-versions", "x/v1"];

  it.skipIf(!hasPrograms("helm")).each(["auto", "built-in", "helm"])(
    "prints what helm does, with --renderer %s",
    async (renderer) => {
      const { cwd } = inFolder();
      const args = ["render", "app", "--release", "demo", "-n", "demo", "--upgrade", ...FLAGS, "--renderer", renderer];
      const stdout = template(join(cwd, "app"), { flags: [...FLAGS, "--is-upgrade"] });
      expect(stdout).toContain("seen: int64 string true 29 true");
      expect(await kubestamp(args, { cwd })).toEqual({ status: 0, stdout, stderr: "" });
    },
  );

  it("prints helm's render, and says so, where the two renderers disagree", async () => {
    const { cwd, run } = inFolder();
    const helms = (await run("render", "app")).stdout.replaceAll("front", "back");
    fakeHelm(cwd, `process.stdout.write(${JSON.stringify(helms)})`);
    const { stdout, stderr } = await run("render", "app");
    expect([stdout, stderr]).toEqual([
      helms,
      expect.stringMatching(/disagree.*`spec.selector.matchLabels.tier`, and 1 more/),
    ]);
  });

  it.each([
    ["a file outside the chart", {}, "../private", 2],
    ["a file in the chart's repository", { ".git/config": "" }, "../private", 0],
    ["the repository's own settings", { ".git/config": "" }, "../.git/config", 2],
    ["a folder outside the chart", {}, "/", 2],
    ["anything, if it is ignored", { "app/.helmignore": "link" }, "../private", 0],
  ])("on a link to %s", async (_, files, target, expected) => {
    const { cwd, run } = inFolder({ private: "password", ...files });
    symlinkSync(target, join(cwd, "app/link"));
    const { status, stderr } = await run("render", "app");
    expect([status, stderr.includes("link: This link leaves the chart.")]).toEqual([expected, expected === 2]);
  });

  it("keeps helm from fetching a schema, unless it is asked for", async () => {
    const { cwd, run } = inFolder({ "app/values.schema.json": '{ "$ref": "https://example.com/schema.json" }' });
    fakeHelm(cwd, 'process.stdout.write("a: 1")');
    expect(await run("render", "app")).toEqual({
      status: 0,
      stdout: expect.stringContaining("kind: Deployment"),
      stderr: expect.stringMatching(/helm is not run.*\n.*values were not checked/),
    });
    expect((await run("render", "app", "--renderer", "helm")).stdout).toBe("a: 1");
  });

  it("follows a link to a subchart", async () => {
    const db = { "db/Chart.yaml": chartYaml("db"), "db/templates/a.yaml": "a: 1", "app/charts/.keep": "" };
    const { cwd, run } = inFolder(db);
    symlinkSync("../../db", join(cwd, "app/charts/db"));
    expect((await run("render", "app")).stdout).toContain("# Source: app/charts/db/templates/a.yaml");
  });

  it("leaves no helm running after an interrupt", async () => {
    const { cwd } = inFolder();
    fakeHelm(
      cwd,
      'process.on("SIGTERM", () => {}); require("fs").writeFileSync("pid", String(process.pid)); setTimeout(() => {}, 60_000)',
    );
    const child = start([...KUBESTAMP, "render", "app"], { cwd, env: { PATH: cwd } });
    await vi.waitUntil(() => existsSync(join(cwd, "pid")) && readFileSync(join(cwd, "pid"), "utf8"), 30_000);
    child.kill("SIGINT");
    await finished(child);
    const pid = Number(readFileSync(join(cwd, "pid"), "utf8"));
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow("ESRCH"), 10_000);
  });

  it.each([
    ["a: 1\n---\nb: 2", "Helm 3 reads only the first"],
    [Buffer.from("\uFEFFa: 1\n", "utf16le"), "mine.yaml is UTF-16"],
  ])("warns of a values file that some helm reads otherwise: %#", async (values, warning) => {
    const { status, stderr } = await inFolder({ "mine.yaml": values }).run("render", "app", "-f", "mine.yaml");
    expect([status, stderr]).toEqual([0, expect.stringContaining(warning)]);
  });

  it.skipIf(!hasPrograms("helm3"))("uses only the first document, as Helm 3 does, when that is on PATH", async () => {
    const { cwd } = inFolder({ "mine.yaml": "name: first\n---\nname: second" });
    const env = { PATH: dirname(program("helm3")) };
    const { stdout, stderr } = await kubestamp(["render", "app", "-f", "mine.yaml"], { cwd, env });
    expect([stdout, stderr]).toEqual([expect.stringContaining('"first"'), expect.stringContaining("disagree")]);
  });
});

describe("check --chart", () => {
  it("finds an unused value at its line, and compares with the values that are deployed", async () => {
    const { run } = inFolder({ "new.yaml": "tier: back\nlables: {}", "old.yaml": "gone: 1" });
    const { status, stdout } = await run(
      "check",
      "--chart",
      "app",
      "-f",
      "new.yaml",
      "--against-values",
      "old.yaml",
      "--format",
      "json",
    );
    expect([status, JSON.parse(stdout).findings.filter(({ severity }) => severity !== "note")]).toMatchObject([
      1,
      [
        { check: "unused-value", file: "new.yaml", line: 2, remedy: expect.stringContaining("`labels`") },
        { check: "immutable", template: { file: "app/templates/deployment.yaml", line: 9 } },
      ],
    ]);
  });

  it("renders the deployed chart with the same values, even if they come from a pipe", async () => {
    const old = Object.entries(CHART).map(([path, text]) => [`old/${path}`, text.replace("front", "old")]);
    const { cwd } = inFolder(Object.fromEntries(old));
    const args = ["check", "--chart", "app", "--against-chart", "old/app", "-f", "-"];
    const { status, stdout } = await kubestamp(args, { cwd, env: { PATH: cwd }, input: "name: mine" });
    expect([status, stdout]).toEqual([1, expect.stringMatching(/\[immutable\]\n.*Deployment mine/)]);
  });
});

describe("values --write", () => {
  it.each(["utf8", "utf16le"] as const)("edits a file in %s in place, and only once", async (encoding) => {
    const mine = "\uFEFF# Ours\r\nlabels:\r\n  team: old # who pays\r\n";
    const { cwd, run } = inFolder({ "mine.yaml": Buffer.from(mine, encoding) });
    for (const outcome of ["Wrote the values into mine.yaml", "mine.yaml is unchanged"]) {
      const { status, stdout, stderr } = await run("values", "--chart", "app", "-f", "mine.yaml", ...LABEL, "--write");
      expect([status, stdout, stderr]).toEqual([0, "", expect.stringContaining(outcome)]);
      expect(readFileSync(join(cwd, "mine.yaml"), encoding)).toBe(mine.replace("old", "new"));
    }
  });

  it.each([
    ["shared: &l\n  a: b\nlabels: *l\n", "shared: &l\n  a: b\nlabels:\n  <<: *l\n  team: new\n", false],
    ["labels: &l\n  a: b\nother: *l\n", "labels:\n  <<: &l\n    a: b\n  team: new\nother: *l\n", false],
    ["labels:\n  team: &t old\nowner: *t\n", "labels:\n  team: new\nowner: old\n", true],
  ])("keeps the alias in %j, or warns", async (mine, wanted, warns) => {
    const { cwd, run } = inFolder({ "mine.yaml": mine });
    const { status, stderr } = await run("values", "--chart", "app", "-f", "mine.yaml", ...LABEL, "--write");
    expect([status, readFileSync(join(cwd, "mine.yaml"), "utf8")]).toEqual([0, wanted]);
    expect(stderr.includes("warning: mine.yaml: `owner` no longer follows its YAML anchor")).toBe(warns);
  });

  it("leaves a file that SOPS has signed as it is", async () => {
    const { run } = inFolder({ "mine.yaml": "sops: { mac: x }\n" });
    const { status, stderr } = await run("values", "--chart", "app", "-f", "mine.yaml", ...LABEL, "--write");
    expect([status, stderr]).toEqual([2, expect.stringContaining("mine.yaml is encrypted with SOPS")]);
  });

  it("only says so with --check", async () => {
    const { cwd, run } = inFolder({ "mine.yaml": "" });
    const { status, stderr } = await run("values", "--chart", "app", "-f", "mine.yaml", ...LABEL, "--check");
    expect([status, stderr]).toEqual([1, expect.stringContaining("--write would change mine.yaml")]);
    expect(readFileSync(join(cwd, "mine.yaml"), "utf8")).toBe("");
  });

  it.each([
    [["--chart", "app"], "Name it with -f"],
    [["--chart", "app", "-f", "-"], "is not a regular file"],
    [["app/values.yaml"], "only verified values"],
  ])("refuses %j", async (args, message) => {
    const { status, stderr } = await inFolder().run("values", ...args, ...LABEL, "--write");
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

it.each([
  [["values", "--annotate-kind", "Deployment a: b"], {}],
  [["check"], { "app/templates/fail.yaml": "{{ fail .Values.name }}" }],
])("lets no name start a line of the terminal: %j", async (args, files) => {
  const { run } = inFolder({ ...files, "mine.yaml": 'name: "a\\n::error::forged"' });
  const { stderr } = await run(...args, "--chart", "app", "-f", "mine.yaml");
  expect(stderr).not.toMatch(/^\s*::/m);
  expect(stderr).toContain("::error::forged");
});
