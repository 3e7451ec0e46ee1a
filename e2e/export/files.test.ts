import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readYaml } from "#core/yaml/read.ts";
import { walkFolder } from "../../core/cli/folders.ts";
import { folderWith } from "../cli/folder.ts";
import { kubestamp } from "../cli/run.ts";
import { SHOP, succeed } from "./support.ts";

const input = "# Source: shop/templates/a.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n";
const exportIn = (cwd, target, output, label = "a: b", ...more) =>
  kubestamp(["export", target, "-o", output, "--label-kind", `ConfigMap ${label}`, ...more], { cwd, input });
const contentsOf = (folder) =>
  Object.fromEntries(walkFolder(folder).map(({ path }) => [path, readFileSync(join(folder, path), "utf8")]));

async function expectRefusal(cwd, attempt, message) {
  const before = contentsOf(cwd);
  expect(await attempt()).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(contentsOf(cwd)).toEqual(before);
}

describe("the files of an export", () => {
  it("replace no file that it did not make", async () => {
    const cwd = folderWith({ "helm/values.yaml": "mine: true\n", "release.yaml": "# Made by kubestamp.\nmine: 1\n" });
    await expectRefusal(cwd, () => exportIn(cwd, "argocd", "."), "values.yaml exists, and kubestamp did not make it");
    await expectRefusal(cwd, () => exportIn(cwd, "flux", "release.yaml"), "kubestamp did not make it");
  });

  it("keep the values that the user added, and refuse to replace other edits", async () => {
    const cwd = folderWith({});
    await exportIn(cwd, "argocd", "a");
    writeFileSync(join(cwd, "a/helm/values.yaml"), "mine: true\n");
    expect((await exportIn(cwd, "argocd", "a", "c: d")).stderr).toContain("values.yaml, so it stays as it is");
    expect(contentsOf(cwd)["a/helm/values.yaml"]).toBe("mine: true\n");
    expect(contentsOf(cwd)["a/helm/kustomization.yaml"]).toContain("c: d");
    appendFileSync(join(cwd, "a/helm/kustomization.yaml"), "namePrefix: my-\n");
    await expectRefusal(cwd, () => exportIn(cwd, "argocd", "a"), "kustomization.yaml was edited");
  });

  it("replace a single file until somebody edits it, whatever git does to its line ends", async () => {
    const cwd = folderWith({});
    await exportIn(cwd, "flux", "release.yaml");
    writeFileSync(join(cwd, "release.yaml"), contentsOf(cwd)["release.yaml"].replaceAll("\n", "\r\n"));
    expect((await exportIn(cwd, "flux", "release.yaml", "c: d")).status).toBe(0);
    writeFileSync(join(cwd, "release.yaml"), contentsOf(cwd)["release.yaml"].replace("10m", "1h"));
    await expectRefusal(cwd, () => exportIn(cwd, "flux", "release.yaml"), "release.yaml was edited");
  });

  it("leave nothing stale, and leave another target's files alone", async () => {
    const cwd = folderWith({});
    await exportIn(cwd, "flux", "a");
    await exportIn(cwd, "argocd", "a");
    await exportIn(cwd, "argocd", "a", "absent: null");
    expect(Object.keys(contentsOf(join(cwd, "a")))).toEqual([
      ".kubestamp-export",
      "application.yaml",
      "helmrelease.yaml",
    ]);
  });

  it("include a chart's copy, which replaces an earlier copy and never the chart's source", async () => {
    const cwd = folderWith({ "shop/templates/dropped.yaml": "# of an earlier version\n" });
    cpSync(SHOP, join(cwd, "shop"), { recursive: true });
    await succeed(["tar", "czf", "old.tgz", "shop"], { cwd });
    cpSync(join(cwd, "shop"), join(cwd, "helm/charts/shop"), { recursive: true });
    rmSync(join(cwd, "shop/templates/dropped.yaml"));
    await succeed(["tar", "czf", "new.tgz", "shop"], { cwd });

    await expectRefusal(
      cwd,
      () => exportIn(cwd, "kustomize", ".", "a: b", "--chart", "new.tgz"),
      "dropped.yaml exists",
    );
    for (const archive of ["old.tgz", "new.tgz"]) await exportIn(cwd, "kustomize", "out", "a: b", "--chart", archive);
    expect(contentsOf(join(cwd, "out/helm/charts/shop"))).toEqual(contentsOf(join(cwd, "shop")));
  });

  it("go nowhere that would break the user's kustomization or chart", async () => {
    const cwd = folderWith({ "app/kustomization.yml": "resources: []\n", "shop/Chart.yaml": "name: shop\n" });
    await expectRefusal(cwd, () => exportIn(cwd, "kustomize", "app"), "kustomization.yml exists");
    await expectRefusal(cwd, () => exportIn(cwd, "flux", "shop/templates/a/b.yaml"), "Helm deploys every file");
    await expectRefusal(cwd, () => exportIn(cwd, "kustomize", "-"), "leave -o out");
    expect((await exportIn(cwd, "flux", "templates")).status).toBe(0);
  });

  it("change nothing that the export is made from, and may lie in the chart's folder", async () => {
    const cwd = folderWith({});
    cpSync(SHOP, join(cwd, "shop"), { recursive: true });
    await succeed(["tar", "czf", "shop.tgz", "shop"], { cwd });
    await exportIn(cwd, "kustomize", "out", "a: b", "--chart", "shop.tgz");
    const fromCopy = () => exportIn(cwd, "kustomize", "out", "a: b", "--chart", "out/helm/charts/shop");
    await expectRefusal(cwd, fromCopy, "would change out/helm/charts/shop");
    for (const label of ["a: b", "c: d"]) {
      expect((await exportIn(cwd, "kustomize", "shop/deploy", label, "--chart", "shop")).status).toBe(0);
    }
  });

  it.skipIf(process.platform === "win32")("go to no empty path, and into nothing but regular files", async () => {
    const cwd = folderWith({});
    await expectRefusal(cwd, () => exportIn(cwd, "flux", ""), "Name a folder");
    await succeed(["mkfifo", "pipe"], { cwd });
    symlinkSync("pipe", join(cwd, "link.yaml"));
    expect((await exportIn(cwd, "flux", "link.yaml")).stderr).toContain("is not a regular file");
  });
});

describe("an Application's path", () => {
  it.each([
    ["an absolute path", (root) => join(root, "apps/shop")],
    ["`..`", () => "../apps/./shop/"],
    ["backslashes", () => "..\\apps\\shop"],
  ])("starts at the git root, given %s", async (_, output) => {
    const root = folderWith({ ".git/HEAD": "" });
    mkdirSync(join(root, "work"));
    await exportIn(join(root, "work"), "argocd", output(root));
    expect(readYaml(contentsOf(root)["apps/shop/application.yaml"]).spec.source.path).toBe("apps/shop/helm");
  });

  it("says where the files belong if they lie outside", async () => {
    const outside = join(folderWith({}), "shop");
    expect((await exportIn(folderWith({}), "argocd", outside)).stderr).toContain(
      "the folder `shop` of your repository",
    );
    expect(readYaml(contentsOf(outside)["application.yaml"]).spec.source.path).toBe("shop/helm");
  });
});

describe("a number from --set, which Helm reads from an export as a float", () => {
  it.each([
    ["{{ .Values.size }}", "ConfigMap a differs at `data.size`"],
    ["{{ eq .Values.size 1 }}", "it fails to render"],
    ["{{ int .Values.size }}", undefined],
  ])("gets a warning if %s can tell", async (action, expected) => {
    const cwd = folderWith({
      "shop/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
      "shop/templates/a.yaml": `${input}data: { size: "${action}" }\n`,
    });
    const options = ["--chart", "shop", "--set", "size=10000000", "--fail-on", "warning"];
    const { status, stderr } = await exportIn(cwd, "kustomize", "out", "a: b", ...options);
    expect({ status, stderr }).toEqual({ status: expected ? 1 : 0, stderr: expect.stringContaining(expected ?? "") });
  });
});

it("warns that a patch by name misses an object that is named after the revision", async () => {
  const cwd = folderWith({
    "shop/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
    "shop/templates/a.yaml": input.replace("name: a", 'name: "a-{{ .Release.Revision }}"'),
    "rules.yaml": "rules: [{ match: { sources: 'shop\\templates\\*' }, labels: { c: d } }]",
  });
  const { stderr } = await exportIn(cwd, "kustomize", "out", "a: b", "--chart", "shop", "-r", "rules.yaml");
  expect(stderr).toMatch(/warning: The export picks objects by name.*`.Release.Revision`/);
  expect(contentsOf(cwd)["out/kustomization.yaml"]).toContain("/metadata/labels/c");
});
