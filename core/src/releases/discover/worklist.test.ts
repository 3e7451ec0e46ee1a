// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables
import { describe, expect, it } from "vitest";
import { archiveOf, chartYaml, type Files, under } from "../../../test/charts.ts";
import { object, rules } from "../../../test/objects.ts";
import { application, batchOf, check, fluxKustomization, helmRelease, UNUSED_CHART } from "../../../test/releases.ts";
import { readYaml } from "../../yaml/read.ts";
import { checkRepository } from "../report.ts";
import { runReleases } from "../run-releases.ts";
import { searchRepository } from "./search.ts";

const tree = async (files: Files, path = "") =>
  (await checkRepository(await batchOf(files, path), { rules: [] })).releases.map(
    ({ id, parent, source, reason }) => `${parent ? `${parent} > ` : ""}${id} ${source}${reason ? `: ${reason}` : ""}`,
  );

it("tells the releases of one chart's roots apart by their values files", async () => {
  const files = {
    "p/Chart.yaml": chartYaml("p"),
    "p/templates/a.yaml": application("web"),
    "a.yaml": "",
    "b.yaml": "",
  };
  const roots = ["a.yaml", "b.yaml"].map((file) => ({ path: "p", values: [file] }));
  const { releases } = await searchRepository({ ...(await batchOf(files)), roots });
  expect(releases.map(({ info }) => info.id)).toEqual(["p (a.yaml)", "web (a.yaml)", "p (b.yaml)", "web (b.yaml)"]);
});

describe("Flux's variables", () => {
  const FROM = (kind: string, name = "vars") => `{ kind: ${kind}, name: ${name} }`;
  const repository = (postBuild: string, text: string, beside = ""): Files => ({
    "cluster/c.yaml": fluxKustomization("c", `path: apps, postBuild: { ${postBuild} }`) + beside,
    "apps/a.yaml": text,
  });
  const widget = (spec: string, metadata = "") => object("example.com/v1 Widget w", `spec: { ${spec} }`, metadata);
  const specOf = async (files: Files) => {
    const answers = await runReleases(await batchOf(files), "render", {});
    const answer = [...answers].find(([{ info }]) => info.id === "c")[1];
    return answer.failure ?? readYaml(answer.text).spec;
  };
  const ENCRYPTED = object("v1 Secret vars", "stringData: { A: 'ENC[AES256_GCM,data:x]' }, sops: { mac: x }");

  it("are filled into the printed YAML, so a text may change its type", async () => {
    const spec = `a: "\${NUM}", b: ["\${LIST}"], "\${KEY}": x, c: "n: \${NUM}", d: "$\${NUM} $N", e: "\${NONE:=yes}", f: "\${NUM}\\n\${NUM}"`;
    expect(await specOf(repository("substitute: { NUM: '1', LIST: '[a]', KEY: k }", widget(spec)))).toEqual({
      ...{ a: 1, b: [["a"]], k: "x", c: "n: 1", d: "${NUM} $N", e: true, f: "1\n1" },
    });
  });

  it("come from the references in their order, and last from `substitute`", async () => {
    const maps =
      object("v1 ConfigMap vars", "data: { A: a, B: a, C: a }") +
      object("v1 Secret vars", "data: { B: Yg==, C: Yg== }");
    const postBuild = `substitute: { C: c }, substituteFrom: [${FROM("ConfigMap")}, ${FROM("Secret")}]`;
    expect(await specOf(repository(postBuild, widget('a: "${A}${B}${C}"'), maps))).toEqual({ a: "abc" });
  });

  it("wait for the Kustomization that generates them", async () => {
    const files = {
      ...repository(
        `substituteFrom: [${FROM("ConfigMap")}]`,
        widget('a: "${A}"'),
        fluxKustomization("z", "path: vars"),
      ),
      "vars/kustomization.yaml":
        "configMapGenerator: [{ name: vars, literals: [A=b], options: { disableNameSuffixHash: true } }]",
    };
    expect(await specOf(files)).toEqual({ a: "b" });
  });

  it("are never another cluster's", async () => {
    const owner = fluxKustomization("c", `path: apps, postBuild: { substituteFrom: [${FROM("ConfigMap")}] }`);
    const files = {
      "clusters/a/c.yaml": owner + object("v1 ConfigMap vars", "data: { A: a }"),
      "clusters/b/c.yaml": owner,
      "apps/a.yaml": widget('a: "${A}"'),
    };
    expect((await check(files)).releases.filter(({ name }) => name === "c")).toMatchObject([
      { checked: true },
      { checked: false, missing: { type: "object", kind: "ConfigMap", name: "vars" } },
    ]);
  });

  it("reach a path and a release below", async () => {
    const files = {
      ...repository("substitute: { ENV: prod }", fluxKustomization("inner", 'path: "envs/${ENV}"')),
      "envs/prod/web.yaml": helmRelease("web"),
    };
    expect(await tree(files)).toEqual(["c kustomize", "c > inner kustomize", "inner > web helm"]);
  });

  it("that are not set get a warning", async () => {
    const { findings } = await check(repository("substitute: { A: a }", widget('a: "x${B}"')));
    expect(findings).toMatchObject([
      { check: "unset-variable", file: "apps/a.yaml", line: 7, release: "c" },
      UNUSED_CHART,
    ]);
  });

  it.each([
    ["${A", "Flux cannot fill in the variables at apps/a.yaml:7"],
    ["${COLON}", "not valid YAML"],
  ])("fail the build at %s", async (text, cause) => {
    expect(await specOf(repository("substitute: { COLON: 'a: b' }", widget(`a: "${text}"`)))).toContain(cause);
  });

  it.each(["", ENCRYPTED])("of a Secret that cannot be read are placeholders, with no finding: %#", async (secret) => {
    const text = widget('host: "app.${A}"') + object("v1 Secret s", 'data: { a: "${A}" }');
    const { releases, findings } = await check(repository(`substituteFrom: [${FROM("Secret")}]`, text, secret));
    expect([releases.at(-1).checked, findings]).toMatchObject([true, [UNUSED_CHART]]);
  });

  it.each([
    ["metadata.labels.a", widget("", 'labels: { a: "${A}" }')],
    ["spec.selector.a", widget('selector: { a: "${A}" }')],
    ["spec.a", widget('a: "${A:0:3}"')],
    ["spec.path", fluxKustomization("inner", 'path: "${A}"')],
    ["metadata.labels.a", helmRelease("web", 'values: { labels: { a: "${A}" } }')],
  ])("of such a Secret leave a release not checked if they reach %s", async (field, text) => {
    const found = await tree(repository(`substituteFrom: [${FROM("Secret")}]`, text));
    expect(found.at(-1)).toContain(`A secret value reaches \`${field}\``);
  });

  it.each([
    ['"${A}"', []],
    ["none", ["invalid-field"]],
  ])("of such a Secret cause no error where a template makes a number of %s", async (port, errors) => {
    const files = repository(`substituteFrom: [${FROM("Secret")}]`, helmRelease("web", `values: { port: ${port} }`));
    const service = object("v1 Service a", "spec: { ports: [{ port: PORT }] }").replace(
      "PORT",
      "{{ int .Values.port }}",
    );
    const { findings } = await check({ ...files, "charts/app/templates/a.yaml": service });
    expect(findings.filter(({ severity }) => severity === "error").map(({ check }) => check)).toEqual(errors);
  });

  it("of a Secret are masked where a chart fails on them, and a placeholder is named as a cause", async () => {
    const reasonWith = async (secret: string) => {
      const files = repository(
        `substituteFrom: [${FROM("Secret")}]`,
        helmRelease("web", 'values: { a: "${A}" }'),
        secret,
      );
      return (await tree({ ...files, "charts/app/templates/a.yaml": "{{ fail .Values.a }}" })).at(-1);
    };
    expect(await reasonWith(object("v1 Secret vars", "stringData: { A: x7hunter2 }"))).toContain("••••");
    expect(await reasonWith(ENCRYPTED)).toContain("its values have a placeholder");
  });

  it("of a Secret are masked in reports", async () => {
    const secret = object("v1 Secret vars", "stringData: { A: 'hunter2 and more' }");
    const files = repository(`substituteFrom: [${FROM("Secret")}]`, widget("", 'labels: { a: "${A}" }'), secret);
    const report = await checkRepository(await batchOf(files), {
      rules: [{ name: "r", text: rules("labels: { b: c }") }],
      diffs: {},
    });
    expect(report.findings).toContainEqual(expect.objectContaining({ check: "invalid-metadata" }));
    expect(JSON.stringify([report.findings, report.diffs])).not.toContain("hunter2");
  });
});

describe("values from a Secret", () => {
  const release = (rest: string) => helmRelease("web", `valuesFrom: [{ kind: Secret, name: s, ${rest} }]`);

  it("are a placeholder for one value, and unknown for a whole document", async () => {
    expect(await tree({ "a.yaml": release("valuesKey: k, targetPath: service") })).toEqual(["web helm"]);
    expect((await check({ "a.yaml": release("") })).releases).toMatchObject([
      { missing: { kind: "Secret", name: "s" } },
    ]);
  });

  it("are read from an object outside the repository", async () => {
    const batch = await batchOf(
      { "a.yaml": release(""), "s.txt": object("v1 Secret s", "stringData: { values.yaml: 'service: true' }") },
      "",
      undefined,
      ["s.txt"],
    );
    expect((await checkRepository(batch, { rules: [] })).objects.map(({ kind }) => kind)).toEqual([
      "ConfigMap",
      "Service",
    ]);
  });
});

describe("a chart that renders releases", () => {
  const parent = (template: string): Files => ({
    "charts/apps/Chart.yaml": chartYaml("apps"),
    "charts/apps/templates/apps.yaml": template,
  });
  const ROOT = application("root", "path: charts/apps");

  it("leads to them, also to folders that would otherwise stand alone", async () => {
    const files = {
      ...parent(application("web") + application("more", "path: more")),
      "root.yaml": ROOT,
      "more/inner.yaml": application("inner"),
    };
    expect(await tree(files)).toEqual(["root helm", "root > web helm", "root > more directory", "more > inner helm"]);
    expect((await check(files)).releases[1]).toMatchObject({ file: "charts/apps/templates/apps.yaml" });
  });

  it("is the start if it is named, and is offered if nothing deploys it", async () => {
    const files = { ...parent(application("web")), "charts/apps/values-prod.yaml": "" };
    expect(await tree(files, "charts/apps")).toEqual(["apps helm", "apps > web helm"]);
    expect((await check(files)).releases).toMatchObject([
      { missing: { type: "root", path: "charts/apps", values: ["charts/apps/values-prod.yaml"] } },
    ]);
  });

  it("may be an archive", async () => {
    const files = {
      "apps-1.0.0.tgz": await archiveOf(
        under("apps", { "Chart.yaml": chartYaml("apps"), "templates/a.yaml": helmRelease("web") }),
      ),
      "root.yaml": application("root", 'repoURL: "https://example.com", chart: apps, targetRevision: 1.0.0'),
    };
    expect(await tree(files)).toEqual(["root helm", "root > web helm"]);
  });

  it("may render itself, in its own form or in one that replaces it", async () => {
    for (const own of [ROOT, application("root", "path: charts/apps", "project: other")]) {
      const files = { ...parent(own + application("web")), "root.yaml": ROOT };
      expect(await tree(files)).toEqual(["root helm", "root > web helm"]);
      expect((await check(files)).findings).toMatchObject([
        { message: expect.stringContaining("renders that Application itself") },
      ]);
    }
  });

  it("is stopped where it renders itself under ever new names", async () => {
    const again = (suffix: string) =>
      application("NAME", "path: charts/apps").replace("NAME", `{{ .Release.Name }}-${suffix}`);
    const found = await tree({ ...parent(again("a") + again("b")), "root.yaml": ROOT + application("web") });
    expect(found.filter((line) => line.includes("deploys itself again"))).toHaveLength(8);
    expect(found).toContain("web helm");
  });
});

describe("an ApplicationSet", () => {
  const set = (generator: string, name: string, path: string) =>
    object(
      "argoproj.io/v1alpha1 ApplicationSet argocd/all",
      `spec: { generators: [{ ${generator} }], template: { metadata: { name: "${name}" }, spec: { project: default, destination: { namespace: shop }, source: { path: "${path}" } } } }`,
    );

  it("gives a release for each Application, and those folders are no starts", async () => {
    const files = {
      "set.yaml": set("git: { directories: [{ path: 'apps/*' }] }", "{{path.basename}}", "{{path}}"),
      "apps/a/kustomization.yaml": "resources: [a.yaml]",
      "apps/a/a.yaml": object("v1 ConfigMap a"),
      "apps/b/b.yaml": object("v1 ConfigMap b"),
    };
    expect(await tree(files)).toEqual(["a kustomize", "b directory"]);
    expect((await check(files)).releases[0]).toMatchObject({ applicationSet: "all", file: "set.yaml" });
  });

  it("does not check an Application whose name the cluster refuses", async () => {
    const found = await tree({ "set.yaml": set("list: { elements: [{ a: b }] }", "web-{{nope}}", "charts/app") });
    expect(found).toEqual([expect.stringContaining("refuses `web-{{nope}}` as the name")]);
  });

  it("asks for the clusters that it needs, and the other releases go on", async () => {
    const files = { "set.yaml": set("clusters: {}", "web-{{name}}", "charts/app") + application("other") };
    expect((await check(files)).releases).toMatchObject([{ missing: { type: "clusters" } }, { checked: true }]);
    const cluster = object(
      "v1 Secret one",
      "stringData: { name: one, server: 'https://kubernetes.default.svc' }",
      "labels: { argocd.argoproj.io/secret-type: cluster }",
    );
    expect(await tree({ ...files, "one.yaml": cluster })).toContain("web-one helm");
  });
});

it("lets a chart see the APIs of the repository's CRDs", async () => {
  const crd = object(
    "apiextensions.k8s.io/v1 CustomResourceDefinition widgets.example.com",
    "spec: { group: example.com, names: { kind: Widget }, versions: [{ name: v1 }] }",
  );
  const gated = `{{ if .Capabilities.APIVersions.Has "example.com/v1/Widget" }}\n${object("example.com/v1 Widget w")}{{ end }}`;
  for (const file of ["crds/widget.yaml", "charts/app/crds/widget.yaml"]) {
    const { objects } = await check({
      "a.yaml": helmRelease("web"),
      [file]: crd,
      "charts/app/templates/w.yaml": gated,
    });
    expect(objects.map(({ kind }) => kind)).toContain("Widget");
  }
});

it("gives a HelmRelease its name, and tells its Kustomization from it", async () => {
  const files = { "c.yaml": fluxKustomization("web", "path: apps"), "apps/web.yaml": helmRelease("web") };
  expect(await tree(files)).toEqual(["ks/web kustomize", "ks/web > web helm"]);
});
