import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { walkFolder } from "../../core/cli/folders.ts";
import { askGit } from "../../core/cli/releases/git.ts";
import { gitFactsOf } from "../../core/src/releases/git.ts";
import { under } from "../../core/test/charts.ts";
import { APP, application, batchOf, fluxKustomization, helmRelease } from "../../core/test/releases.ts";
import { folderWith } from "../cli/folder.ts";
import { kubestamp } from "../cli/run.ts";
import { succeed } from "../export/support.ts";
import { hasPrograms, program } from "../programs.ts";
import { documentsIn } from "./replay.ts";

const REPOSITORY = { ...under("charts/app", APP), "apps/web.yaml": helmRelease("web") };
const check = (cwd, path = ".") => kubestamp(["check", "--releases", path], { cwd });

describe.skipIf(!hasPrograms("kustomize"))("a HelmRelease is what kustomize builds", () => {
  const base = {
    "base/kustomization.yaml":
      "resources: [web.yaml]\nnamePrefix: p-\nnamespace: two\ncommonAnnotations: { tier: big }",
    "base/web.yaml": `${helmRelease("one/web").replace(/^spec:.*/ms, "")}spec:\n  values:\n    bare:\n    kept: null\n    list: [~]\n`,
  };
  const add = (target) => `{ target: { ${target} }, patch: '[{"op": "add", "path": "/spec/values/a", "value": 1}]' }`;
  const merge = (metadata, version = "v2") =>
    `{ patch: "{ apiVersion: helm.toolkit.fluxcd.io/${version}, kind: HelmRelease, metadata: { ${metadata} }, spec: { values: { b: 1 } } }" }`;
  const resourceIn = async (files, path) =>
    (await batchOf(files, path)).releases.find(({ info }) => info.kind === "HelmRelease").definition.resource;
  const build = async (files) =>
    succeed([program("kustomize"), "build", join(folderWith(files), "top")]).then(
      (text) => documentsIn(text)[0],
      () => "fails",
    );

  it.each([
    add("name: web, namespace: two"),
    add("name: p-web, namespace: one"),
    add("annotationSelector: tier=big"),
    add("name: other"),
    merge("name: web, namespace: one"),
    merge("name: p-web, namespace: two"),
    merge("name: web"),
    merge("name: web, namespace: one", "v2beta1"),
    `${add("name: web")}, ${merge("name: web, namespace: one")}`,
  ])("with the patches %s", async (patches) => {
    const files = { ...base, "top/kustomization.yaml": `resources: [../base]\npatches: [${patches}]` };
    const { value, unchecked } = await resourceIn(files, "top");
    expect(unchecked ? "fails" : value).toEqual(await build(files));
  });

  it("with the settings of Flux and Argo CD written into the folder's kustomization", async () => {
    const added = `namePrefix: b-, patches: [${add("namespace: three")}, ${merge("name: web, namespace: one")}]`;
    const top = (settings) => ({
      ...base,
      "top/kustomization.yaml": `{ resources: [../base], namespace: three, ${settings} }`,
    });
    const expected = await build(top(added));
    for (const owner of [
      fluxKustomization("c", `path: top, ${added}`),
      application("c", `path: top, kustomize: { ${added} }`),
    ])
      expect((await resourceIn({ ...top("namePrefix: a-"), "c.yaml": owner }, "c.yaml")).value).toEqual(expected);
  });
});

describe("the search of a checkout", () => {
  it("skips the untracked files that git ignores, and the page agrees with git", async () => {
    const names = [
      "a.yaml",
      "tmp/a.yaml",
      "tmp/tracked.yaml",
      "x/tmp",
      "x/y/a.log",
      "x/keep.log",
      "x/own.yaml",
      "own.yaml",
      "top/a",
      "x/top/a",
      "d/e/f/g",
      "{a}",
      "é.log",
    ];
    const cwd = folderWith({
      ...REPOSITORY,
      ...Object.fromEntries(names.map((name, index) => [name, helmRelease(`r${index}`)])),
      ".gitignore": "# a.yaml\ntmp/\n*.log\n!keep.log\n/top  \nd/**/g\n{a}\n",
      "x/.gitignore": "own.yaml\r\n",
    });
    const git = (...args) => succeed(["git", ...args], { cwd });
    await git("init", "-q");
    await git("remote", "add", "origin", "https://user:secret@example.com/Fleet.git");
    await git("add", "-f", "apps", "tmp/tracked.yaml");
    await git("add", "-N", "a.yaml");

    const paths = walkFolder(cwd, (name) => name === ".git").map(({ path }) => path);
    const contents = new Map(
      [...paths, ".git/config", ".git/index"].map((path) => [path, readFileSync(join(cwd, path))]),
    );
    const ignored = (await git("ls-files", "-z", "--others", "--ignored", "--exclude-standard"))
      .split("\0")
      .filter(Boolean);
    expect(gitFactsOf(paths, contents)).toEqual({ remotes: ["example.com/fleet"], ignored });
    const nested = ["old/.git", "old/a.yaml", "clone/.git/HEAD", "clone/a.yaml"];
    expect(gitFactsOf([...paths, ...nested, "apps/.git"], contents).ignored).toEqual([...ignored, ...nested]);
    expect(askGit(cwd).remotes).toEqual(["example.com/fleet"]);
    expect((await check(cwd)).stdout).toMatch(/^4 releases;/);
    expect((await check(cwd, "tmp/a.yaml")).stdout).toMatch(/^1 release;/);
  });

  it("parses no file outside the path that no release needs", async () => {
    const large = `{"apiVersion": "v1", "kind": "ConfigMap", "data": "${"x".repeat(33 * 2 ** 20)}"}`;
    const cwd = folderWith({
      ...REPOSITORY,
      "data/a.json": large,
      "data/b.json": large,
      "apps/b.yaml": application("b"),
    });
    expect(await check(cwd, "apps")).toMatchObject({ status: 0 });
    expect((await check(cwd)).stdout).toContain("data/a.json holds no release and is larger than 4 MB");
    writeFileSync(join(cwd, "data/kustomization.yaml"), "resources: [a.json, b.json]");
    expect(await check(cwd)).toMatchObject({ status: 2, stderr: expect.stringMatching(/data\/b\.json.*64 MB/) });
  });

  it("refuses folders that lie too deep", async () => {
    const cwd = folderWith({ ...REPOSITORY, [`${"a/".repeat(65)}a`]: "" });
    expect(await check(cwd)).toMatchObject({ status: 2, stderr: expect.stringContaining("limit of 64 folders") });
  });

  it.skipIf(process.platform === "win32")("refuses links that form a cycle, and names one that leaves", async () => {
    const cwd = folderWith(REPOSITORY);
    symlinkSync(folderWith({}), join(cwd, "apps/away"));
    expect(await check(cwd)).toMatchObject({ status: 1, stdout: expect.stringContaining("apps/away lies outside") });
    const names = [..."abcdefghijkl"];
    for (const name of names) {
      mkdirSync(join(cwd, name));
      for (const other of names) symlinkSync(`../${other}`, join(cwd, name, other));
    }
    expect(await check(cwd)).toMatchObject({ status: 2, stderr: expect.stringMatching(/a\/b\/a form a cycle/) });
  });
});
