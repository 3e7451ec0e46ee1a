import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { listen } from "../../core/cli/ui/listen.ts";
import { checkRepository, createJobRunner } from "../../core/src/releases/index.ts";
import { SESSION_HEADER } from "../../core/src/share/session.ts";
import { archiveOf, chartYaml, under } from "../../core/test/charts.ts";
import { object } from "../../core/test/objects.ts";
import { APP, application, fluxKustomization, helmRelease } from "../../core/test/releases.ts";
import { searchPacked } from "../../web/worker/repository/open.ts";
import { folderWith } from "../cli/folder.ts";
import { KUBESTAMP, kubestamp } from "../cli/run.ts";
import { serve } from "../cli/serve.ts";
import { hasPrograms } from "../programs.ts";
import { commitAll, gitIn } from "./git.ts";

const [OWN, OTHER] = ["https://git.example.invalid/this.git", "https://git.example.invalid/other.git"];
const source = (kind, name, spec) => object(`source.toolkit.fluxcd.io/v1 ${kind} ${name}`, `spec: { ${spec} }`);
const chartIn = (kind, name, spec) => `chart: { spec: { ${spec}, sourceRef: { kind: ${kind}, name: ${name} } } }`;
const appNamed = (name) => under("charts/app", { ...APP, "templates/app.yaml": object(`v1 ConfigMap ${name}`) });

/** Without helm on its PATH, unless `env` has it, so that nothing is downloaded. */
function repository(files, env = { PATH: "/usr/bin:/bin" }) {
  const cwd = folderWith({ "rules.yaml": "rules: [{ labels: { team: shop } }]", ...files });
  const run = (line, input) => kubestamp(line.split(" "), { cwd, env, input });
  const check = async (flags = "") =>
    JSON.parse((await run(`check --releases . --format json ${flags}`.trim())).stdout);
  return { cwd, run, check };
}

const namesIn = ({ objects }) => objects.filter(({ kind }) => kind === "ConfigMap").map(({ name }) => name);

describe("another repository", () => {
  const spec = "chart: charts/app, valuesFiles: [charts/app/values.yaml]";
  const FILES = {
    "web.yaml":
      source("GitRepository", "vendor", `url: "${OTHER}", ref: { tag: v1.0.0 }`) +
      ["a", "b"].map((name) => helmRelease(name, "", chartIn("GitRepository", "vendor", spec))).join(""),
  };

  it("is not mistaken for this one, is asked for once, and is read at its tag", async () => {
    const { cwd, run, check } = repository({ ...FILES, ...appNamed("ours") });
    commitAll(cwd, "v1.0.0");
    gitIn(cwd)("remote", "add", "origin", OWN);
    const { status, stdout } = await run("check --releases .");
    expect(status).toBe(1);
    expect(stdout.match(/--source git\.example\.invalid\/other=DIR/g)).toHaveLength(1);
    expect(stdout).toContain("2 releases: a and b");
    expect(stdout).not.toContain("values file");

    const other = folderWith(appNamed("tagged"));
    commitAll(other, "v1.0.0");
    writeFileSync(join(other, "charts/app/templates/app.yaml"), object("v1 ConfigMap edited"));
    expect(namesIn(await check(`--source ${OTHER}=${other}`))).toEqual(["tagged", "tagged"]);
    expect(namesIn(await check(`--source ${OTHER}=.`))).toEqual(["ours", "ours"]);

    writeFileSync(join(cwd, ".kubestamp.yaml"), `sources:\n  ${OTHER}: ${other}\n`);
    expect(await run("check --releases .")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(".kubestamp.yaml:2: "),
    });
    gitIn(other)("remote", "add", "origin", OTHER);
    expect(namesIn(await check())).toEqual(["tagged", "tagged"]);
  });

  it("is named as the cause where its values file is not here either", async () => {
    const { findings } = await repository(FILES).check();
    const missing = { type: "source", address: "git.example.invalid/other" };
    expect(findings.filter(({ severity }) => severity === "error")).toMatchObject([{ missing }, { missing }]);
  });
});

it("a tag of this repository is read from git, and never written", async () => {
  const at = (revision) => application(revision, `repoURL: "${OWN}", path: web, targetRevision: ${revision}`);
  const { cwd, run, check } = repository({
    "apps.yaml": at("v1.0.0") + at("v2.0.0"),
    "web/a.yaml": object("v1 ConfigMap old"),
  });
  commitAll(cwd, "v1.0.0");
  writeFileSync(join(cwd, "web/a.yaml"), object("v1 ConfigMap new"));
  const report = await check();
  expect(namesIn(report)).toEqual(["old"]);
  expect(report.findings).toContainEqual(
    expect.objectContaining({ missing: expect.objectContaining({ revision: "v2.0.0" }) }),
  );
  expect(await run("values --releases . -r rules.yaml --write --skip v2.0.0")).toMatchObject({ status: 1 });
  expect(readFileSync(join(cwd, "web/a.yaml"), "utf8")).toBe(object("v1 ConfigMap new"));
  expect(gitIn(cwd)("status", "--porcelain")).not.toContain("git:");
});

it("--outside supplies an object that only the cluster has, also from a pipe", async () => {
  const { run } = repository({
    ...under("charts/app", APP),
    "web.yaml": helmRelease("web", "valuesFrom: [{ kind: ConfigMap, name: v }]"),
  });
  expect(await run("check --releases .")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("--outside FILE"),
  });
  const given = object("v1 ConfigMap v", "data: { values.yaml: 'service: true' }");
  expect(await run("render --releases . --outside -", given)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("kind: Service"),
  });
  expect(await run("check --releases . --outside -", "a: [")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("file:/stdin"),
  });
});

describe("a chart that renders Applications", () => {
  const child = application("NAME", `repoURL: "${OWN}", path: charts/app, helm: { values: "{ x: 1, z: 2 }" }`);
  const FILES = {
    ...under("charts/app", APP),
    "charts/apps/Chart.yaml": chartYaml("apps"),
    "charts/apps/templates/apps.yaml": `{{- range .Values.names }}\n${child.replace("NAME", "{{ . }}")}\n{{- end }}`,
    "production.yaml": "names: [a, b, c]",
  };

  it("takes -f, and what its releases share is told once or ignored", async () => {
    const { run } = repository(FILES);
    const line = "check --releases charts/apps -f production.yaml --fail-on warning";
    const { status, stdout } = await run(line);
    expect(status).toBe(1);
    expect(stdout).toMatch(/reads `x`.*\n +in: +3 releases: a, b and c\n +also: +`z` \(3 releases\)\n +remedy: .*\n\n/);
    expect((await run(`${line} --format markdown`)).stdout.match(/3 releases: `a`, `b` and `c`/g)).toHaveLength(2);
    expect(
      JSON.parse((await run(`${line} --format json`)).stdout).findings.filter(({ check }) => check === "unused-value"),
    ).toHaveLength(6);
    expect((await run(`${line} --ignore unused-value`)).status).toBe(0);
    expect(await run(`${line} --ignore unused`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no such check"),
    });
  });

  it("takes its values from the settings", async () => {
    const settings = "roots: [{ path: charts/apps, values: [production.yaml] }]\nskip: [c]\nignore: [unused-value]";
    const report = await repository({ ...FILES, ".kubestamp.yaml": settings }).check();
    expect([namesIn(report), report.skipped, report.findings]).toEqual([["a", "b"], ["c"], []]);
  });
});

it("ui hands the page all that lies outside, so that it comes to the same report", async () => {
  const template = `{ metadata: { name: "{{path.basename}}" }, spec: { source: { repoURL: "${OTHER}", path: "{{path}}" } } }`;
  const generator = `{ git: { repoURL: "${OTHER}", directories: [{ path: apps/* }] } }`;
  const { cwd, check } = repository({
    ...under("charts/app", APP),
    ".kubestamp.yaml": "skip: [legacy]",
    "a.yaml":
      application("tagged", `repoURL: "${OWN}", path: charts/app, targetRevision: "1.*"`) +
      application("legacy") +
      helmRelease("web", "valuesFrom: [{ kind: ConfigMap, name: v }]") +
      object("argoproj.io/v1alpha1 ApplicationSet set", `spec: { generators: [${generator}], template: ${template} }`),
    ".env": "PRIVATE=1",
  });
  commitAll(cwd, "1.0.0");
  const other = folderWith({
    "apps/one/a.yaml": object("v1 ConfigMap one"),
    "apps/two/README.md": "",
    "cluster.yaml": object("v1 ConfigMap v", "data: { values.yaml: 'service: true' }"),
  });
  const flags = `--source ${OTHER}=${other} --outside ${other}/cluster.yaml`;
  const { url } = await serve([...KUBESTAMP, ...`ui --no-open --port 0 --releases . ${flags}`.split(" ")], { cwd });
  const headers = { [SESSION_HEADER]: url.hash.split("=")[1] };
  const { repository: packed } = await (await fetch(new URL("session", url), { headers })).json();
  expect(packed.files.map(({ path }) => path)).not.toContain(".env");

  const report = await checkRepository(
    { ...(await searchPacked(packed, { rules: [] })), runners: [createJobRunner()] },
    { rules: [] },
  );
  const { releases, skipped, objects, findings } = await check(flags);
  expect([namesIn(report).sort(), skipped]).toEqual([["one", "tagged", "web"], ["legacy"]]);
  expect(JSON.parse(JSON.stringify(report))).toMatchObject({ releases, skipped, objects, findings });
});

it("a source's ignore patterns start at its own root", async () => {
  const { check } = repository({
    "a.yaml":
      source("GitRepository", "vendor", `url: "${OTHER}", ignore: /b.yaml`) +
      fluxKustomization("all", "path: ./", "kind: GitRepository, name: vendor"),
  });
  const manifests = Object.fromEntries([..."abc"].map((name) => [`${name}.yaml`, object(`v1 ConfigMap ${name}`)]));
  expect(namesIn(await check(`--source ${OTHER}=${folderWith({ ...manifests, ".sourceignore": "c.yaml" })}`))).toEqual([
    "a",
  ]);
});

it("a release that was not checked fails each verdict, unless that is waived", async () => {
  const { run } = repository({ "a.yaml": application("a", `repoURL: "${OTHER}", path: elsewhere`) });
  const lines = [
    "check --ignore not-checked",
    "diff --exit-code",
    "values --check",
    "values --write",
    "render",
    "diff",
    "check --no-require-all",
  ];
  const results = await Promise.all(lines.map((line) => run(`${line} --releases .`)));
  expect(results.map(({ status }) => status)).toEqual([1, 1, 1, 1, 1, 0, 0]);
});

it("render -o writes a file for each release, and replaces only its own", async () => {
  const releases =
    ["a/web", "b/web"].map((id) => helmRelease(id)).join("") +
    application("Web", "path: charts/app, helm: { releaseName: other }") +
    application("web");
  const { run } = repository({ ...under("charts/app", APP), "a.yaml": releases });
  const out = folderWith({ "notes.txt": "mine" });
  expect(await run(`render --releases . -o ${out}`)).toEqual({
    status: 0,
    stdout: "",
    stderr: `Wrote 5 releases into ${out}.\n`,
  });
  const written = readdirSync(out).filter((name) => name.endsWith(".yaml"));
  expect(new Set(written.map((name) => name.toLowerCase())).size).toBe(5);
  expect(readFileSync(join(out, "a_web.yaml"), "utf8")).toContain("kind: ConfigMap");

  await run(`render --releases . -o ${out} --skip b/web`);
  expect(["b_web.yaml", "notes.txt"].map((name) => existsSync(join(out, name)))).toEqual([false, true]);
  writeFileSync(join(out, "b_web.yaml"), "mine");
  expect((await run(`render --releases . -o ${out}`)).status).toBe(2);
  expect(readFileSync(join(out, "b_web.yaml"), "utf8")).toBe("mine");
});

describe("a remote chart", () => {
  const fromRepository = (name, url, version) =>
    source("HelmRepository", name, `url: "${url}"`) +
    helmRelease(name, "", chartIn("HelmRepository", name, `chart: app, version: ${version}`));
  const archive = (name) => archiveOf(under("app", { ...APP, "templates/app.yaml": object(`v1 ConfigMap ${name}`) }));

  it("of one vendor does not stand in for another's", async () => {
    const files = {
      "a.yaml": ["a", "b"].map((name) => fromRepository(name, `https://${name}.example.invalid`, "1.x")).join(""),
    };
    const archives = folderWith({
      "app-1.0.0.tgz": await archive("any"),
      "a.example.invalid/app-1.0.0.tgz": await archive("of-a"),
    });
    const report = await repository(files).check(`--charts ${archives}`);
    expect(namesIn(report)).toEqual(["of-a"]);
    expect(report.findings.find(({ release }) => release === "b").missing).toMatchObject({
      archive: "b.example.invalid/app-1.0.0.tgz",
    });
  });

  it.skipIf(!hasPrograms("helm"))("is pulled once for each source and exact version", async () => {
    const asked = [];
    const server = createServer(async ({ url }, response) => {
      const [, vendor, file] = url.split("/");
      const entry = { apiVersion: "v2", name: "app", version: "1.0.0", urls: ["app-1.0.0.tgz"] };
      if (file === "index.yaml") return response.end(JSON.stringify({ apiVersion: "v1", entries: { app: [entry] } }));
      asked.push(vendor);
      response.end(await archive(`of-${vendor}`));
    });
    onTestFinished(() => server.close());
    const url = `http://127.0.0.1:${await listen(server, 0)}`;
    const text = Object.entries({ a: "1.0.0", b: "1.0.0", c: "1.x" }).map(([name, version]) =>
      fromRepository(name, `${url}/${name}`, version),
    );
    const cache = join(folderWith({}), "charts");
    const env = { KUBESTAMP_CACHE_DIR: join(cache, ".."), HELM_CACHE_HOME: folderWith({}), NO_PROXY: "127.0.0.1" };
    const { check } = repository({ "a.yaml": text.join("") }, env);
    const pulls = async () => {
      expect(namesIn(await check())).toEqual(["of-a", "of-b", "of-c"]);
      return asked.splice(0).sort().join("");
    };
    expect([await pulls(), await pulls()]).toEqual(["abc", "c"]);
    writeFileSync(join(cache, readdirSync(cache)[0]), "damaged");
    expect(await pulls()).toHaveLength(2);
    chmodSync(cache, 0o777);
    expect(await pulls()).toBe("abc");
  });
});
