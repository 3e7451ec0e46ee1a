import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { caseFolder } from "../../core/test/field-cases/support.ts";
import { hasShared, SHARED } from "../../core/test/shared.ts";
import { folderWith } from "../cli/folder.ts";
import { kubestamp } from "../cli/run.ts";
import { hasPrograms, program } from "../programs.ts";
import { documentsIn, replayHelmRelease } from "../releases/replay.ts";
import { objectsIn, postRendererEnvironment, previewed, SHOP, succeed, withoutChecksums } from "./support.ts";

const RULES =
  "version: 1\nrules: [{ places: [object, pods], labels: { team: pay } }, { match: { names: 'demo*' }, annotations: { a: b } }]";

const CHARTS = [
  ["shop", SHOP, true],
  // Its instance label is NAME-NAMESPACE.
  ["traefik", join(SHARED, "corpus/chart-sources/traefik.tgz"), hasShared()],
].filter(([, , isThere]) => isThere);

/** Exports from a pasted render, so that the release's name and namespace must be found in it. */
async function exportFromRender(target, chart) {
  const render = await succeed([program("helm"), "template", "demo", chart, "-n", "shop"]);
  const cwd = folderWith({
    "in.yaml": render,
    "rules.yaml": RULES,
    "YOUR-VALUES.yaml": "",
    "kustomization.yaml": "resources: [in.yaml]\n",
  });
  const { status, stderr } = await kubestamp(["export", target, "in.yaml", "-r", "rules.yaml", "-o", "out"], { cwd });
  expect(status, stderr).toBe(0);
  const environment = postRendererEnvironment();
  const follow = (command, helm = "helm") => {
    const PATH = [dirname(program(helm)), dirname(program("kustomize")), process.env.PATH].join(delimiter);
    return succeed(["sh", "-c", command.replace("CHART", chart)], { cwd, env: { ...environment, PATH } });
  };
  const commands = [...stderr.matchAll(/^ {2}((?:helm|kustomize) .*)$/gm)].map(([, command]) => command);
  return { cwd, said: stderr, commands, follow, expected: comparable(previewed(render, RULES)) };
}

const comparable = (text) => objectsIn(withoutChecksums(text));
const without = (objects, kind) => Object.fromEntries(Object.entries(objects).filter(([id]) => !id.startsWith(kind)));

/** What the export's first step tells the user to merge into a HelmRelease of their own. */
function mergeAsTold(said, exported, own) {
  const fields = [...(/^Merge (.*) into your HelmRelease/m.exec(said)?.[1] ?? "").matchAll(/`spec\.(\w+)`/g)];
  return {
    ...own,
    spec: { ...own.spec, ...Object.fromEntries(fields.map(([, field]) => [field, exported.spec[field]])) },
  };
}

describe.skipIf(!hasPrograms("helm", "helm3", "kustomize"))("an export's own instructions", () => {
  describe.each(CHARTS)("for %s", (_, chart) => {
    it("give the preview through the Component", async () => {
      const { commands, follow, expected } = await exportFromRender("kustomize", chart);
      await follow(commands[0]);
      expect(comparable(await follow("kustomize build ."))).toEqual(expected);
    });

    it("give the preview through the post-renderer, with both Helms", async () => {
      const { commands, follow, expected } = await exportFromRender("post-renderer", chart);
      const [withScript, install, withPlugin] = commands.map((command) =>
        command.replace("helm upgrade", "helm template"),
      );
      expect(withScript).toMatch(/^helm template demo CHART /);
      expect(without(comparable(await follow(withScript, "helm3")), "Job")).toEqual(without(expected, "Job"));
      await follow(install);
      expect(comparable(await follow(withPlugin))).toEqual(expected);
    });

    it("give the preview through Argo CD's kustomize folder", async () => {
      const { cwd, commands, follow, expected } = await exportFromRender("argocd", chart);
      const [pull, build] = commands;
      // `helm pull` takes no local chart, so this unpacks it into the folder that the command names.
      const folder = /--untardir (\S+)/.exec(pull)[1];
      await follow(`mkdir -p ${folder} && ${chart.endsWith(".tgz") ? "tar xzf CHART -C" : "cp -R CHART"} ${folder}`);
      const name = ["application-kustomize.yaml", "application.yaml"].find((each) =>
        existsSync(join(cwd, "out", each)),
      );
      const [{ spec }] = documentsIn(readFileSync(join(cwd, "out", name), "utf8"));
      expect(build).toBe(`kustomize build --enable-helm ${spec.source.path}`);
      expect(without(comparable(await follow(build)), "CustomResourceDefinition")).toEqual(expected);
    });

    it("give the preview through a HelmRelease", async () => {
      const { cwd, said, expected } = await exportFromRender("flux", chart);
      const [exported] = documentsIn(readFileSync(join(cwd, "out/helmrelease.yaml"), "utf8"));
      expect(exported.spec.releaseName).toBe("demo");
      expect(said).toContain("name `demo` is a guess");
      const own = { metadata: { name: "demo", namespace: "shop" }, spec: {} };
      expect(comparable(await replayHelmRelease(mergeAsTold(said, exported, own), chart))).toEqual(expected);
    });
  });

  it("name all that a hook's twin needs", async () => {
    const cwd = caseFolder("53");
    const { stdout, stderr } = await kubestamp(["export", "flux", "--chart", "chart", "-r", "rules.yaml"], { cwd });
    const merged = mergeAsTold(stderr, documentsIn(stdout)[0], { metadata: { name: "a", namespace: "b" }, spec: {} });
    const objects = documentsIn(await replayHelmRelease(merged, join(cwd, "chart")));
    expect(objects.map(({ metadata }) => metadata.labels)).toEqual([{ team: "a" }, { team: "a" }]);
  });

  it("install two plugins side by side for two sets of rules", async () => {
    const cwd = folderWith({});
    const env = postRendererEnvironment();
    const plugins = {};
    for (const stage of ["staging", "production"]) {
      const flags = ["--chart", SHOP, "--label-kind", `* stage: ${stage}`, "-o", stage];
      const { stderr } = await kubestamp(["export", "post-renderer", ...flags], { cwd });
      await succeed([program("helm"), "plugin", "install", /helm plugin install (\S+)/.exec(stderr)[1]], { cwd, env });
      plugins[stage] = /--post-renderer (kubestamp-\S+)/.exec(stderr)[1];
    }
    for (const [stage, plugin] of Object.entries(plugins)) {
      expect(await succeed([program("helm"), "template", SHOP, "--post-renderer", plugin], { env })).toContain(
        `stage: ${stage}`,
      );
    }
  });
});

describe("what an export says", () => {
  it("names the templates that render other objects in a cluster, where it picks objects by name", async () => {
    const flags = ["--rest", "--chart", "chart", "-r", "rules.yaml", "-o", folderWith({}), "--fail-on", "warning"];
    const { status, stderr } = await kubestamp(["export", "post-renderer", ...flags], { cwd: caseFolder("52") });
    expect(stderr).toMatch(/warning: .*`.Release.IsUpgrade` in `up\/templates\/t.yaml`.*`.Capabilities`/);
    expect(status).toBe(1);
  });

  it("knows a file of crds/ by a path with backslashes", async () => {
    const flags = ["in.yaml", "-r", "rules.yaml", "--fail-on", "warning"];
    expect(await kubestamp(["export", "flux", ...flags], { cwd: caseFolder("55") })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("files in `crds/` without post-rendering"),
    });
  });

  it.each([
    ["flux", [], 0],
    ["post-renderer", [], 0],
    ["kustomize", [], 1],
    ["kustomize", ["--deployer", "flux-kustomize"], 0],
  ])("judges a large object by the deployer of %s %j", async (target, flags, status) => {
    const cwd = folderWith({});
    writeFileSync(
      join(cwd, "in.yaml"),
      `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata: { a: ${"x".repeat(300_000)} }\n`,
    );
    const common = ["in.yaml", "--label-kind", "cm a: b", "-o", "out", "--fail-on", "error"];
    expect((await kubestamp(["export", target, ...common, ...flags], { cwd })).status).toBe(status);
  });

  it("takes the namespace from HELM_NAMESPACE, as helm does", async () => {
    const { stdout } = await kubestamp(["export", "flux", "--chart", SHOP], { env: { HELM_NAMESPACE: "shop" } });
    expect(documentsIn(stdout)[0].metadata.namespace).toBe("shop");
  });
});
