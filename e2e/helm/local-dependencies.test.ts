import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { chartYaml, under } from "../../core/test/charts.ts";
import { helmRelease } from "../../core/test/releases.ts";
import { folderWith } from "../cli/folder.ts";
import { kubestamp } from "../cli/run.ts";
import { hasPrograms, program } from "../programs.ts";
import { template } from "./independent.ts";

const dependsOn = (...entries) => `dependencies:\n${entries.map((entry) => `  - { ${entry} }\n`).join("")}`;
const COMMON = 'name: common, version: "1.x", repository: "file://../common"';
const configMap = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;

function repository(dependencies = dependsOn(COMMON, `${COMMON}, alias: second`), others = {}) {
  return folderWith({
    ".git/HEAD": "ref: refs/heads/main\n",
    "charts/app/Chart.yaml": chartYaml("app", dependencies),
    "charts/app/templates/app.yaml": configMap('{{ include "common.name" . }}'),
    ...under("charts/common", {
      "Chart.yaml": chartYaml("common"),
      ".helmignore": "private.yaml\n",
      "templates/_name.tpl": '{{ define "common.name" }}{{ .Release.Name }}-{{ .Chart.Name }}{{ end }}',
      "templates/own.yaml": configMap('{{ include "common.name" . }}'),
      "templates/private.yaml": configMap("private"),
    }),
    ...others,
  });
}

const render = (cwd, renderer = "built-in") =>
  kubestamp(["render", "charts/app", "--release", "demo", "-n", "demo", "--renderer", renderer], { cwd });

describe("a file:// dependency", () => {
  it.skipIf(!hasPrograms("helm")).each(["auto", "built-in", "helm"])(
    "renders as after `helm dependency build`, with --renderer %s, and the chart's folder stays as it is",
    async (renderer) => {
      const cwd = repository();
      const result = await render(cwd, renderer);
      expect(readdirSync(join(cwd, "charts/app"))).toEqual(["Chart.yaml", "templates"]);
      execFileSync(program("helm"), ["dependency", "build", "--skip-refresh", "charts/app"], { cwd });
      expect(result).toMatchObject({ status: 0, stderr: "", stdout: template(join(cwd, "charts/app")) });
    },
  );

  it("gives the same objects under --chart and --releases", async () => {
    const cwd = repository(undefined, { "demo.yaml": helmRelease("demo/demo") });
    const names = async (...args) => {
      const { stdout } = await kubestamp(["check", ...args, "--renderer", "built-in", "--format", "json"], { cwd });
      return JSON.parse(stdout).objects.map(({ name }) => name);
    };
    expect(await names("--chart", "charts/app", "--release", "demo")).toEqual([
      "demo-common",
      "demo-second",
      "demo-app",
    ]);
    expect(await names("--releases", ".")).toEqual(["demo-common", "demo-second", "demo-app"]);
  });

  it("gives way to the copy in charts/, whatever that is called", async () => {
    const vendored = {
      "Chart.yaml": chartYaml("common"),
      "templates/_name.tpl": '{{ define "common.name" }}kept{{ end }}',
    };
    const { stdout } = await render(repository(dependsOn(COMMON), under("charts/app/charts/vendored", vendored)));
    expect(stdout.match(/name: .*/g)).toEqual(["name: kept"]);
  });

  it("is not edited by a chart patch, since the chart's folder does not hold it", async () => {
    const cwd = repository();
    const args = ["export", "chart-patch", "--chart", "charts/app", "--label-kind", "ConfigMap a: b", "-o", "out"];
    await kubestamp([...args, "--renderer", "built-in"], { cwd });
    const patch = readdirSync(join(cwd, "out")).find((name) => name.endsWith(".patch"));
    const edited = execFileSync("git", ["apply", "--numstat"], { input: readFileSync(join(cwd, "out", patch)) });
    expect(String(edited).match(/\S+$/gm).sort()).toEqual(["templates/app.yaml", "values.yaml"]);
  });

  it.skipIf(!hasPrograms("helm", "kustomize"))("goes into an export that kustomize builds", async () => {
    const cwd = repository();
    await kubestamp(["export", "kustomize", "--chart", "charts/app", "--label-kind", "ConfigMap a: b", "-o", "out"], {
      cwd,
    });
    const built = execFileSync(program("kustomize"), ["build", "--enable-helm", "out/helm"], { cwd, encoding: "utf8" });
    expect(built.match(/ a: b/g)).toHaveLength(3);
  });

  it.each([
    [
      "has another version",
      COMMON.replace("1.x", "2.x"),
      "depends on common 2.x, and file://../common holds version 1.0.0",
    ],
    ["is not there", COMMON.replace("../common", "../gone"), "which its charts/ folder lacks"],
    ["is the chart itself", 'name: app, version: 1.0.0, repository: "file://."', "depends on itself"],
  ])("is refused if it %s", async (_, entry, message) => {
    expect(await render(repository(dependsOn(entry)))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });

  it("is refused if it lies outside the repository", async () => {
    const cwd = repository(dependsOn(COMMON), { "charts/app/.git/HEAD": "ref: refs/heads/main\n" });
    expect(await render(cwd)).toMatchObject({ status: 2, stderr: expect.stringContaining("lies outside") });
  });
});
