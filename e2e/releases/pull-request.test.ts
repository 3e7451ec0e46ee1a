import { chmodSync, cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { shellQuote } from "#core/findings/words.ts";
import { readDocument } from "#core/yaml/read.ts";
import { archiveOf, under } from "../../core/test/charts.ts";
import { workload } from "../../core/test/objects.ts";
import { application } from "../../core/test/releases.ts";
import { ROOT } from "../../scripts/lib/tools.mjs";
import { folderWith } from "../cli/folder.ts";
import { execute, KUBESTAMP, kubestamp } from "../cli/run.ts";
import { hasPrograms, program } from "../programs.ts";
import { commitAll, gitIn } from "./git.ts";

const TEMPLATE = "charts/web/templates/deployment.yaml";
const REFUSED = /^### ❌ Do not merge: 2 objects would be refused\b/;

function edit(cwd: string, file: string, change: (text: string) => string): void {
  writeFileSync(join(cwd, file), change(readFileSync(join(cwd, file), "utf8")));
}

/** The example repository, on a branch that changes a selector. Since it began, main has changed an image. */
function pullRequest(): { cwd: string; base: string; target: string } {
  const cwd = folderWith({});
  cpSync(join(ROOT, "examples/gitops"), cwd, { recursive: true });
  const base = commitAll(cwd, "base");
  edit(cwd, "charts/worker/templates/worker.yaml", (text) => text.replace("worker:1.0", "worker:2.0"));
  const target = commitAll(cwd, "target");
  gitIn(cwd)("checkout", "-qb", "branch", base);
  edit(cwd, TEMPLATE, (text) => text.replaceAll("app: {{", "name: {{"));
  edit(cwd, "charts/web/templates/service.yaml", (text) => text.replaceAll("app: {{", "name: {{"));
  commitAll(cwd, "head");
  return { cwd, base, target };
}

function checkOutMerge(cwd: string): void {
  gitIn(cwd)("checkout", "-q", "--detach", "main");
  gitIn(cwd)("merge", "-q", "--no-ff", "branch");
}

describe("--against-ref", () => {
  const review = (cwd: string, ref: string, ...input: string[]) =>
    kubestamp(["check", ...(input.length > 0 ? input : ["--releases", "."]), "--against-ref", ref], { cwd });

  it("leaves the work tree and the index alone, and counts what is not committed", async () => {
    const { cwd, base } = pullRequest();
    rmSync(join(cwd, "status/page.yaml"));
    const state = () => [gitIn(cwd)("--no-optional-locks", "status", "--short"), readFileSync(join(cwd, ".git/index"))];
    const before = state();
    const { status, stdout } = await review(cwd, base);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^ {2}status: /m);
    expect(state()).toEqual(before);
  });

  it("names a template once, and says which object the commands are for", async () => {
    const { cwd, base } = pullRequest();
    const [comment, json] = await Promise.all(
      ["markdown", "json"].map(
        async (format) => (await review(cwd, base, "--releases", ".", "--format", format)).stdout,
      ),
    );
    expect(/Where: .*/.exec(comment)[0].match(/deployment\.yaml/g)).toHaveLength(1);
    expect(comment).toMatch(/These commands are only for `Deployment \S+`, and `--format json`/);
    const refusals = JSON.parse(json).findings.filter(({ check }) => check === "immutable");
    expect(new Set(refusals.map(({ commands }) => commands[0])).size).toBe(2);
  });

  it("reviews one chart", async () => {
    const { cwd, base } = pullRequest();
    expect(await review(cwd, base, "--chart", "charts/web")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("Do not merge: 1 object would be refused"),
    });
  });

  it("reviews files, of which one is deleted", async () => {
    const map = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\n`;
    const cwd = folderWith({ "all/a.yaml": map("a"), "all/b.yaml": map("b") });
    commitAll(cwd, "base");
    rmSync(join(cwd, "all/b.yaml"));
    const { stdout } = await review(cwd, "base", "all", "--deployer", "flux-kustomize");
    expect(stdout).toContain("Deleted:\n  ConfigMap b\n");
  });

  it("masks the values of a release that files define", async () => {
    const source = "path: chart, helm: { valuesObject: { pw: f1rst-secret-value } }";
    const cwd = folderWith({ "app.yaml": application("web", source) });
    commitAll(cwd, "base");
    edit(cwd, "app.yaml", (text) => text.replace("f1rst", "s3cond"));
    const { stdout } = await kubestamp(["diff", "app.yaml", "--against-ref", "base"], { cwd });
    expect(stdout).toContain("pw: ••");
    expect(stdout).not.toContain("secret-value");
  });

  it("says that a revision has moved on", async () => {
    expect((await review(pullRequest().cwd, "main")).stderr).toContain("`git merge-base HEAD main`");
  });

  it("says what to do about an unknown revision", async () => {
    const stderr = expect.stringMatching(/git knows no revision mian .* `git fetch`/);
    expect(await review(pullRequest().cwd, "mian")).toMatchObject({ status: 2, stderr });
  });

  it("gives the command that gets a revision into a shallow clone", async () => {
    const cwd = folderWith({});
    gitIn(cwd)("clone", "-q", "--depth=1", `file://${pullRequest().cwd}`, ".");
    const { status, stderr } = await review(cwd, "origin/main");
    expect(status).toBe(2);
    gitIn(cwd)(.../shallow clone.*?`git (.*?)`/.exec(stderr)[1].split(" "));
    expect((await review(cwd, "origin/main")).status).toBe(1);
  });

  it("says what to do outside git", async () => {
    const { cwd } = pullRequest();
    rmSync(join(cwd, ".git"), { recursive: true });
    const stderr = expect.stringMatching(/is in no git repository.* --against\./);
    expect(await review(cwd, "main")).toMatchObject({ status: 2, stderr });
  });
});

describe("the deployed side is found", () => {
  const web = (app: string) => workload("Deployment", "web").replaceAll("app: web", `app: ${app}`);
  const chart = (app: string, version = "1.0.0") => ({
    "Chart.yaml": `{ apiVersion: v2, name: web, version: ${version} }`,
    "values.yaml": `app: ${app}\n`,
    "templates/web.yaml": web("{{ .Values.app }}"),
  });
  const verdict = async (cwd: string, ...input: string[]) => {
    // git alone, so that no chart is downloaded.
    const options = { cwd, env: { PATH: "/usr/bin:/bin" } };
    const { stdout, stderr } = await kubestamp(
      ["check", ...input, "--against-ref", "base", "--format", "json"],
      options,
    );
    expect(stderr).toBe("");
    return JSON.parse(stdout).verdict.level;
  };

  it("through its own links", async () => {
    const cwd = folderWith({
      ...under("chart", chart("x")),
      "a.yml": "app: a",
      "b.yml": "app: b",
      "a/web.yaml": web("a"),
      "b/web.yaml": web("b"),
    });
    const linkTo = (name: string) => {
      for (const [target, link] of [
        [name, "folder"],
        [`${name}.yml`, "values.yml"],
      ]) {
        rmSync(join(cwd, link), { force: true, recursive: true });
        symlinkSync(target, join(cwd, link));
      }
    };
    linkTo("a");
    commitAll(cwd, "base");
    linkTo("b");
    for (const input of [
      ["folder"],
      ["folder/web.yaml"],
      ["--releases", "folder"],
      ["--chart", "chart", "-f", "values.yml"],
    ])
      expect(await verdict(cwd, ...input), `${input}`).toBe("refused");
  });

  it("where a new link leads", async () => {
    const cwd = folderWith({ "all/web.yaml": web("a") });
    commitAll(cwd, "base");
    symlinkSync("all", join(cwd, "link"));
    edit(cwd, "all/web.yaml", () => web("b"));
    for (const input of [["link"], ["--releases", "link"]]) expect(await verdict(cwd, ...input)).toBe("refused");
  });

  it("for a path of releases that the pull request renames or deletes", async () => {
    const cwd = folderWith({ "old/web.yaml": web("a"), "gone/db.yaml": workload("StatefulSet", "db") });
    commitAll(cwd, "base");
    gitIn(cwd)("mv", "old", "new");
    gitIn(cwd)("commit", "-qm", "Rename");
    edit(cwd, "new/web.yaml", (text) => `${text}# more\n`);
    rmSync(join(cwd, "gone"), { recursive: true });
    const review = (path: string) => kubestamp(["check", "--releases", path, "--against-ref", "base"], { cwd });
    expect((await review("new")).stdout).toBe("No object changes\n");
    expect((await review("gone")).stdout).toContain("Deleted:\n  StatefulSet db\n");
    expect(await review("never")).toMatchObject({
      status: 2,
      stderr: "kubestamp: There is no file or folder never.\n",
    });
  });

  it("under its earlier name", async () => {
    const cwd = folderWith({ ...under("old", chart("a")), "old.yml": "app: mine\n" });
    commitAll(cwd, "base");
    gitIn(cwd)("mv", "old", "new");
    gitIn(cwd)("mv", "old.yml", "new.yml");
    edit(cwd, "new/values.yaml", () => "app: b\n");
    expect(await verdict(cwd, "--chart", "new")).toBe("refused");
    expect(await verdict(cwd, "--chart", "new", "-f", "new.yml")).toBe("unchanged");
  });

  it("in an archive that the pull request replaces", async () => {
    const source = "repoURL: 'https://charts.example.com', chart: web, targetRevision: 1.0.0";
    const cwd = folderWith({
      "app.yaml": application("web", source),
      "charts/web-1.0.0.tgz": await archiveOf(under("web", chart("a"))),
    });
    commitAll(cwd, "base");
    rmSync(join(cwd, "charts/web-1.0.0.tgz"));
    writeFileSync(join(cwd, "charts/web-2.0.0.tgz"), await archiveOf(under("web", chart("b", "2.0.0"))));
    edit(cwd, "app.yaml", (text) => text.replace("1.0.0", "2.0.0"));
    expect(await verdict(cwd, "--releases", "app.yaml", "--charts", "charts")).toBe("refused");
    expect(await verdict(cwd, "--chart", "charts/web-2.0.0.tgz")).toBe("refused");
  });

  it.each([
    ["web-1.0.0.tgz", "web-new.tgz"],
    ["a/old.tgz", "b/new.tgz"],
    ["old.tgz", "unpacked"],
    ["unpacked", "new.tgz"],
    ["old", "new"],
  ])("by its chart's name, where %s becomes %s", async (from, to) => {
    const at = async (path: string, app: string) =>
      path.endsWith(".tgz") ? { [path]: await archiveOf(under("web", chart(app))) } : under(path, chart(app));
    const cwd = folderWith(await at(from, "a"));
    commitAll(cwd, "base");
    rmSync(join(cwd, from), { recursive: true });
    cpSync(folderWith(await at(to, "b")), cwd, { recursive: true });
    expect(await verdict(cwd, "--chart", to)).toBe("refused");
  });

  it("or else an input that may replace another is not called new", async () => {
    const [old, other] = [await archiveOf(under("web", chart("a"))), "{ apiVersion: v2, name: other, version: 1.0.0 }"];
    const cwd = folderWith({ "web-1.0.0.tgz": old, "a.yaml": web("a") });
    commitAll(cwd, "base");
    const added = { ...under("web", chart("b")), ...under("other", { ...chart("b"), "Chart.yaml": other }) };
    cpSync(folderWith({ ...added, "b.yaml": web("b") }), cwd, { recursive: true });
    const verdicts = () =>
      Promise.all([["--chart", "web"], ["--chart", "other"], ["b.yaml"]].map((input) => verdict(cwd, ...input)));
    expect(await verdicts()).toEqual(["attention", "clear", "clear"]);
    gitIn(cwd)("rm", "-q", "web-1.0.0.tgz", "a.yaml");
    expect(await verdicts()).toEqual(["refused", "attention", "attention"]);
  });

  it("in a submodule, at the recorded commit", async () => {
    const [cwd, inner] = [folderWith({ "own/web.yaml": web("own") }), folderWith({ "all/web.yaml": web("a") })];
    commitAll(inner, "base");
    commitAll(cwd, "first");
    gitIn(cwd)("-c", "protocol.file.allow=always", "submodule", "add", inner, "vendor");
    commitAll(cwd, "base");
    expect(await verdict(cwd, "--releases", ".")).toBe("unchanged");
    edit(cwd, "vendor/all/web.yaml", () => web("b"));
    gitIn(join(cwd, "vendor"))("commit", "-qam", "Change");
    gitIn(join(cwd, "vendor"))("tag", "-f", "base");
    for (const input of [["--releases", "."], ["vendor/all"]]) expect(await verdict(cwd, ...input)).toBe("refused");
    gitIn(cwd)("submodule", "deinit", "-f", "vendor");
    expect(await verdict(cwd, "--releases", ".")).toBe("unchanged");
  });

  it("and another checkout inside the repository is no part of the new side", async () => {
    const cwd = folderWith({ "all/web.yaml": web("a") });
    commitAll(cwd, "base");
    gitIn(cwd)("worktree", "add", "-q", "--detach", "all/trees/old");
    gitIn(cwd)("clone", "-q", ".", "clone");
    const inputs = [["--releases", "."], ["all"]];
    for (const input of inputs) expect(await verdict(cwd, ...input), `${input}`).toBe("unchanged");
    edit(cwd, "all/web.yaml", () => web("b"));
    for (const input of inputs) expect(await verdict(cwd, ...input), `${input}`).toBe("refused");
  });

  it.each([
    ["an unknown key", { ".kubestamp.yaml": "rots: [a]" }, "Unknown key"],
    ["a root that is gone", { ".kubestamp.yaml": "roots: [gone]" }, "There is no file or folder"],
    ["a broken file of objects", { ".kubestamp.yaml": "outside: [o.yaml]", "o.yaml": "a: [" }, "o.yaml cannot be read"],
  ])("with the new settings, where its own have %s", async (_, broken, cause) => {
    const cwd = folderWith({ "a/web.yaml": web("a"), "b/web.yaml": web("b"), ...broken });
    commitAll(cwd, "base");
    const mended = { ".kubestamp.yaml": "{ roots: [a], outside: [o.yaml], skip: ['*'] }", "o.yaml": "" };
    cpSync(folderWith(mended), cwd, { recursive: true });
    const { status, stdout } = await kubestamp(["check", "--releases", ".", "--against-ref", "base"], { cwd });
    expect(status).toBe(0);
    expect(stdout).toMatch(new RegExp(`searched with those of the new side.*${cause}`));
    expect(stdout).toMatch(/^Look before you merge: 1 warning$/m);
    edit(cwd, "a/web.yaml", () => web("c"));
    expect(await verdict(cwd, "--releases", ".")).toBe("refused");
  });

  it("with the line ends that git checks out", async () => {
    const cwd = folderWith({
      "k/a.txt": "a\nb\n",
      "k/kustomization.yaml": "configMapGenerator: [{ name: a, files: [a.txt] }]\n",
    });
    commitAll(cwd, "base");
    rmSync(join(cwd, "k"), { recursive: true });
    gitIn(cwd)("config", "core.autocrlf", "true");
    gitIn(cwd)("checkout", ".");
    expect(readFileSync(join(cwd, "k/a.txt"), "utf8")).toBe("a\r\nb\r\n");
    for (const input of [["--releases", "."], ["k"]]) expect(await verdict(cwd, ...input)).toBe("unchanged");
  });

  it("and a chart that no longer renders still gets a verdict", async () => {
    const cwd = folderWith(under("chart", chart("a")));
    commitAll(cwd, "base");
    edit(cwd, "chart/templates/web.yaml", () => "{{ fail `broken` }}");
    expect(await verdict(cwd, "--chart", "chart")).toBe("unchecked");
  });
});

describe("the manual's workflows", () => {
  const [github, gitlab] = [
    ...readFileSync(join(ROOT, "docs/pull-requests.md"), "utf8").matchAll(/^```yaml\n(.*?)^```/gms),
  ].map(([, text]) => text);

  /** PATH with this build of kubestamp, and a gh that prints its arguments and the comment. */
  function pathOfRunner(): string {
    const programs = {
      kubestamp: `#!/bin/sh\nexec ${KUBESTAMP.map(shellQuote).join(" ")} "$@"\n`,
      gh: '#!/bin/sh\ncat "$5"\necho "$1 $2 $3"\n',
    };
    const bin = folderWith(programs);
    for (const name of Object.keys(programs)) chmodSync(join(bin, name), 0o755);
    return `${bin}:${process.env.PATH}`;
  }
  const bash = (script: string, options) => execute(["bash", "-eo", "pipefail", "-c", script], options);

  it.skipIf(!hasPrograms("actionlint"))("pass actionlint", async () => {
    expect(await execute([program("actionlint"), "-"], { input: github })).toMatchObject({ status: 0, stdout: "" });
  });

  it("fail and comment on GitHub, about the branch's own changes", async () => {
    const { cwd } = pullRequest();
    checkOutMerge(cwd);
    const temp = folderWith({});
    const env = { PATH: pathOfRunner(), RUNNER_TEMP: temp, GITHUB_STEP_SUMMARY: join(temp, "summary"), NUMBER: "7" };
    const [review, comment] = readDocument(github).value.jobs.review.steps.filter(({ name }) => name);
    // Without it, GitHub does not set pipefail.
    expect(review.shell).toBe("bash");
    expect(await bash(review.run, { cwd, env })).toMatchObject({ status: 1, stderr: "" });
    const summary = readFileSync(env.GITHUB_STEP_SUMMARY, "utf8");
    expect(summary).toMatch(REFUSED);
    expect(summary).not.toContain("worker");
    expect(await bash(comment.run, { cwd, env })).toMatchObject({ status: 0, stdout: `${summary}pr comment 7\n` });
  });

  it.each(["the branch", "the merged result"])("fail and comment on GitLab, for %s", async (checkout) => {
    const { cwd, base, target } = pullRequest();
    if (checkout !== "the branch") checkOutMerge(cwd);
    const notes = [];
    const server = createServer(async (request, response) => {
      const body = new URLSearchParams(await text(request)).get("body");
      notes.push({ url: request.url, token: request.headers["private-token"], body });
      response.end("{}");
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => void server.close());
    const env = {
      PATH: pathOfRunner(),
      no_proxy: "127.0.0.1",
      CI_API_V4_URL: `http://127.0.0.1:${server.address().port}`,
      CI_MERGE_REQUEST_PROJECT_ID: "3",
      CI_MERGE_REQUEST_IID: "7",
      CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
      CI_MERGE_REQUEST_TARGET_BRANCH_SHA: checkout === "the branch" ? "" : target,
      REVIEW_TOKEN: "token",
    };
    const job = readDocument(gitlab).value.review;
    expect(await bash(job.script.join("\n"), { cwd, env })).toMatchObject({ status: 1, stderr: "" });
    expect(await bash(job.after_script.join("\n"), { cwd, env })).toMatchObject({ status: 0 });
    expect(notes).toEqual([
      { url: "/projects/3/merge_requests/7/notes", token: "token", body: expect.stringMatching(REFUSED) },
    ]);
    expect(notes[0].body).not.toContain("worker");
  });
});
