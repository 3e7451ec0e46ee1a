import { describe, expect, it } from "vitest";
import { archiveOf, chartYaml, type Files, under } from "../../../test/charts.ts";
import { object, rules, workload } from "../../../test/objects.ts";
import {
  APP,
  application,
  batchOf,
  check,
  fluxKustomization,
  helmRelease,
  UNUSED_CHART,
} from "../../../test/releases.ts";
import { renderRepository } from "../render-repository.ts";

const map = (name: string, metadata = ""): string => object(`v1 ConfigMap ${name}`, "", metadata);
const textOf = async (files: Files): Promise<string> =>
  (await renderRepository(await batchOf(files), {})).releases.map(({ text }) => text).join("");
const namesOf = async (files: Files): Promise<string[]> =>
  (await check(files)).objects
    .filter(({ apiVersion }) => !/fluxcd|argoproj/.test(apiVersion))
    .map(({ name }) => name)
    .sort();
const template = (text: string): Files => ({ "charts/app/templates/more.yaml": text });
const HOOK = (event: string): string => map("hook", `annotations: { helm.sh/hook: ${event} }`);
const CRD = object(
  "apiextensions.k8s.io/v1 CustomResourceDefinition crd",
  "spec: { group: example.com, names: { kind: A }, versions: [{ name: v1 }] }",
);
const generator = (copy: string, source = "kind: GitRepository"): string =>
  object(
    "source.extensions.fluxcd.io/v1beta1 ArtifactGenerator g",
    `spec: { sources: [{ alias: r, ${source}, name: flux-system }], artifacts: [{ name: part, copy: [${copy}] }] }`,
  ) + fluxKustomization("c", "path: out", "kind: ExternalArtifact, name: part");
const twoSources = (first: string): string => application("web", "", `sources: [{ path: ${first} }, { path: later }]`);

describe("the objects that are deployed", () => {
  it("include those of a start that holds only Flux's or Argo CD's own", async () => {
    const text = await textOf({ "flux/web.yaml": helmRelease("web"), "argo/shop.yaml": application("shop") });
    expect(text.match(/kind: (HelmRelease|Application)\b/g)).toHaveLength(2);
  });

  // biome-ignore format: A row for each case.
  it.each<[string, Files, string[]]>([
    ["a manifest beside a HelmRelease", { "c.yaml": fluxKustomization("c", "path: apps"), "apps/kustomization.yaml": "resources: [web.yaml, b.yaml]", "apps/web.yaml": helmRelease("web"), "apps/b.yaml": workload("Deployment", "b") }, ["b", "web"]],
    ["a manifest beside an Application", { "root/a.yaml": application("root", "path: apps"), "apps/web.yaml": application("web"), "apps/b.yaml": map("b") }, ["b", "web"]],
    ["releases in a hidden folder, in a chart, and beside a root kustomization", { "kustomization.yaml": "resources: [apps/a.yaml]", "c/c.yaml": fluxKustomization("c", "path: apps"), "apps/a.yaml": helmRelease("a"), "apps/.old/b.yaml": helmRelease("b"), "charts/app/deploy/c.yaml": helmRelease("c"), "other/d.yaml": helmRelease("d") }, ["a", "a", "b", "c", "d"]],
    ["a set with a list, of which one name is repeated", { "a.yaml": object("argoproj.io/v1alpha1 ApplicationSet all", "spec: { generators: [{ list: { elements: [{ e: a }, { e: b }, { e: b }] } }], template: { metadata: { name: 'web-{{e}}' }, spec: { source: { path: charts/app } } } }") }, ["web-a"]],
    ["Flux's prefix, and a patch that comes before the namespace", { "c.yaml": fluxKustomization("c", `path: apps, namePrefix: b-, patches: [{ target: { namespace: shop }, patch: '[{"op": "remove", "path": "/spec"}]' }]`), "apps/kustomization.yaml": "{ namePrefix: a-, namespace: shop, resources: [web.yaml] }", "apps/web.yaml": helmRelease("web") }, ["b-web"]],
    ["CRDs that an upgrade creates", { "charts/app/crds/a.yaml": CRD, "a.yaml": helmRelease("web", "install: { crds: Skip }, upgrade: { crds: CreateReplace }") }, ["crd", "web"]],
    ["no skipped CRDs", { "charts/app/crds/a.yaml": CRD, "a.yaml": helmRelease("web", "install: { skipCRDs: true }") }, ["web"]],
    ["no test hook of a chart", { ...template(HOOK("test")), "a.yaml": application("web") }, ["web"]],
    ["no test hook of a folder", { "apps/a.yaml": map("a") + HOOK("test"), "a.yaml": application("web", "path: apps") }, ["a"]],
    ["what needs an API of every cluster", { ...template(`{{ if .Capabilities.APIVersions.Has "apiregistration.k8s.io/v1" }}\n${map("a")}{{ end }}`), "a.yaml": helmRelease("web") }, ["a", "web"]],
    ["JSON, lists, hidden folders and a chart's CRDs in a directory", { "a.yaml": application("web", "path: apps, directory: { recurse: true, exclude: '{*/templates/*,x.yaml}' }"), "apps/a.json": '{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}}]}', "apps/.github/b.yml": map("b"), "apps/c.txt": map("c"), "apps/x.yaml": map("x"), ...under("apps/chart", { ...APP, "crds/a.yaml": CRD }) }, ["a", "b", "crd"]],
    ["files of any name", { "a.yaml": application("web", "path: apps, directory: { disableExtensionFilter: true }"), "apps/a.txt": map("a") }, ["a"]],
    ["a kustomization under a block that says nothing", { "a.yaml": application("web", "path: apps, directory: { recurse: false, jsonnet: {} }"), "apps/kustomization.yaml": "{ resources: [a.yaml], namePrefix: p- }", "apps/a.yaml": map("a") }, ["p-a"]],
    ["a name from .argocd-source.yaml", { "a.yaml": application("web"), "charts/app/.argocd-source.yaml": "helm: { releaseName: a }", "charts/app/.argocd-source-web.yaml": "helm: { releaseName: b }" }, ["b"]],
    ["a folder that an ArtifactGenerator copies whole", { "c.yaml": generator("{ from: '@r/apps/a/', to: '@artifact/out/' }"), "apps/a/a.yaml": map("a"), "apps/b/b.yaml": map("b") }, ["a"]],
    ["the subfolder that Flux's own artifact is made of", { "k8s/c/c.yaml": fluxKustomization("c", "path: apps, namePrefix: p-", "kind: OCIRepository, name: flux-system"), "k8s/apps/a.yaml": map("a") }, ["p-a"]],
  ])("are %s", async (_, files, names) => {
    expect(await namesOf(files)).toEqual(names);
  });

  it.each(["charts/app", "first"])("are those of the last source that gives them, after %s", async (first) => {
    const files = {
      "a.yaml": twoSources(first),
      "later/a.yaml": map("shop/web"),
      ...(first === "first" && { "first/a.yaml": map("web") }),
    };
    expect((await check(files)).objects).toMatchObject([{ name: "web", namespace: "shop" }]);
  });

  it("are those of a parent chart's Applications, once it is a start", async () => {
    const files = under("root", { "Chart.yaml": chartYaml("root"), "templates/a.yaml": application("web") });
    expect((await check(files)).findings).toMatchObject([{ missing: { type: "root", path: "root" } }, UNUSED_CHART]);
    expect((await batchOf(files, "root")).releases.map(({ info }) => info.name)).toEqual(["root", "web"]);
  });

  it.each([
    ["v2", true],
    ["v2beta1", false],
  ])("have post-rendered hooks in %s: %s", async (version, isPatched) => {
    const release = helmRelease("web", "commonMetadata: { labels: { a: b } }").replace("/v2", `/${version}`);
    const { findings } = await check(
      { ...template(HOOK("pre-upgrade")), "a.yaml": release },
      rules("require: { labels: { a: b } }"),
    );
    expect(findings.map(({ object }) => object?.name)).toEqual(isPatched ? [] : ["hook"]);
  });

  it("have the origins that a Flux Kustomization asks for", async () => {
    const files = {
      "c.yaml": fluxKustomization("c", "path: apps, buildMetadata: [originAnnotations]"),
      "apps/a.yaml": map("a"),
    };
    expect(await textOf(files)).toMatch(/config.kubernetes.io\/origin:.*path: a.yaml/s);
  });
});

describe("a folder is not checked", () => {
  const listed = { "apps/kustomization.yaml": "kind: Kustomization\nresources: [../b/a.yaml]", "b/a.yaml": map("a") };
  // biome-ignore format: A row for each case.
  it.each<[string, Files]>([
    ["needs b/a.yaml, which Flux leaves out", { ...listed, "c.yaml": fluxKustomization("c", "path: apps"), ".sourceignore": "b/" }],
    ["needs b/a.yaml, which Flux leaves out", { ...listed, "c.yaml": fluxKustomization("c", "path: apps") + object("source.toolkit.fluxcd.io/v1 GitRepository flux-system", "spec: { sparseCheckout: [apps] }") }],
    ["takes apps/kustomization.yaml for an object", { ...listed, "c.yaml": application("c", "path: apps, directory: { recurse: true }") }],
    ["apps/chart/templates/app.yaml cannot be read", { ...under("apps/chart", APP), "c.yaml": application("c", "path: apps, directory: { recurse: true }") }],
    ["put together by an ArtifactGenerator", { "c.yaml": generator("{ from: '@r/a/**', to: '@artifact/out/' }, { from: '@r/b/**', to: '@artifact/out/' }"), "a/a.yaml": map("a"), "b/b.yaml": map("b") }],
  ])("where it %s", async (cause, files) => {
    expect((await check(files)).releases.find(({ name }) => name === "c")?.reason).toContain(cause);
  });
});

it.each([
  ["fileName: './helmfile.yaml'", true],
  ["find:\n      glob: '**/Chart.yaml'", false],
  ["find:\n      command: [sh]", false],
])("a source beside a plugin that discovers by %j is checked: %s", async (rule, checked) => {
  const plugin = `apiVersion: v1\nkind: ConfigManagementPlugin\nspec:\n  discover:\n    ${rule}`;
  expect((await check({ "a.yaml": application("web"), "plugin.yaml": plugin })).releases).toMatchObject([{ checked }]);
});

it("a manifest may have the name of another tool's file", async () => {
  expect((await check({ "fleet.yaml": map("a") })).releases).toMatchObject([{ checked: true }]);
});

describe("tracking by label", () => {
  const settings = (data: string): string => object("v1 ConfigMap argocd/argocd-cm", `data: { ${data} }`);
  const FILES = { "dir/a.yaml": map("a") + CRD, "built/kustomization.yaml": "configMapGenerator: [{ name: a }]" };

  it.each(["charts/app", "dir", "built"])("labels the objects of %s, but for CRDs", async (path) => {
    const files = {
      ...Object.fromEntries(Object.entries(FILES).filter(([file]) => file.startsWith(path))),
      "a.yaml": application("team/web", `path: ${path}`),
      "argocd/cm.yaml": settings(
        "application.resourceTrackingMethod: annotation+label, application.instanceLabelKey: by",
      ),
    };
    expect((await textOf(files)).match(/by: .*/g)).toEqual(["by: team_web"]);
    const { findings } = await check(files, rules("kinds: [ConfigMap], require: { labels: { by: team_web } }"));
    expect(findings.filter(({ check, release }) => check === "required" && release === "web")).toEqual([]);
  });

  it("makes a rule for that label ineffective", async () => {
    const files = {
      "a.yaml":
        application("web") + settings("application.resourceTrackingMethod: label, application.instanceLabelKey: by"),
    };
    expect((await check(files, rules("labels: { by: me }"))).findings).toMatchObject([
      { check: "ineffective", severity: "warning" },
    ]);
  });
});

describe("a kustomization's remote chart", () => {
  const FILES = {
    "a.yaml": application("web", "path: apps, kustomize: { kubeVersion: 1.29.0, apiVersions: [a/v1] }"),
    "apps/kustomization.yaml": `helmCharts:
  - { name: app, version: 1.0.0, repo: "https://charts.example.com", releaseName: r, valuesInline: { labels: { b: "-" } } }`,
  };

  it("comes from the store, with its own values and the Application's cluster", async () => {
    const name = `{{ .Values.own }}-{{ .Capabilities.KubeVersion.Minor }}-{{ .Capabilities.APIVersions.Has "a/v1" }}`;
    const more = map("NAME").replace("NAME", name);
    const archive = await archiveOf(under("app", { ...APP, "values.yaml": "own: v", "templates/more.yaml": more }));
    const files = { ...FILES, "app-1.0.0.tgz": archive };
    expect(await namesOf(files)).toEqual(["r", "v-29-true"]);
    expect((await check(files)).findings).toMatchObject([
      { check: "invalid-metadata", file: "apps/kustomization.yaml", line: 2 },
      UNUSED_CHART,
    ]);
  });

  it("is said to be missing", async () => {
    expect((await check(FILES)).releases).toMatchObject([
      { checked: false, missing: { type: "chart", archive: "app-1.0.0.tgz" } },
    ]);
  });
});
