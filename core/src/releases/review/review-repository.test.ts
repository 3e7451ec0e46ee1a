import { describe, expect, it } from "vitest";
import { chartYaml, type Files, under } from "../../../test/charts.ts";
import { CLAIM_SPEC, crd, object, rules, workload } from "../../../test/objects.ts";
import { APP, application, batchOf, fluxKustomization, helmRelease } from "../../../test/releases.ts";
import type { Review } from "./model.ts";
import { reviewRepository } from "./review-repository.ts";
import { describeChange, imageChanges, isDeleted, objectsWith, verdictOf } from "./summary.ts";

/** `edits` replace files, and null deletes one. */
async function review(files: Files, edits: Record<string, string | null>, ruleFile?: string): Promise<Review> {
  const after = Object.fromEntries(Object.entries({ ...files, ...edits }).filter(([, text]) => text !== null));
  const settings = { rules: ruleFile ? [{ name: "rules.yaml", text: ruleFile }] : [] };
  return reviewRepository(await batchOf(files), await batchOf(after), settings);
}

const rows = ({ releases }: Review) =>
  releases.map((each) => `${each.id}: ${Object.values(describeChange(each)).join("; ")}`);
const deleted = (result: Review) => objectsWith(result, isDeleted).map(({ object }) => `${object.kind} ${object.name}`);
const fresh = ({ findings }: Review, severity: string) =>
  findings.filter((finding) => finding.severity === severity && !finding.preexisting).map(({ message }) => message);

const claim = (name: string, metadata = "") =>
  object(`v1 PersistentVolumeClaim ${name}`, `spec: { ${CLAIM_SPEC} }`, metadata);
const settings = (name: string, data = "a: b") => object(`v1 ConfigMap ${name}`, `data: { ${data} }`);
const ks = (name: string, spec = "prune: true", path = name) =>
  fluxKustomization(`flux-system/${name}`, `path: ${path}, ${spec}`);
const cluster = (...owners: string[]): Files => ({
  "cluster/sync.yaml": ks("flux-system", "prune: true", "cluster"),
  "cluster/all.yaml": owners.join(""),
});
const chartWith = (template: string): Files => under("charts/app", { ...APP, "templates/more.yaml": template });

describe("what is rendered", () => {
  const two = { "apps/a.yaml": helmRelease("a"), "apps/b.yaml": helmRelease("b") };

  it("is nothing for a commit against itself, or after lines have moved", async () => {
    const result = await review(two, { "apps/a.yaml": `# A comment\n${two["apps/a.yaml"]}`, "README.md": "Words" });
    expect(result).toMatchObject({ releases: [], findings: [], unchanged: ["a", "b"] });
    expect(verdictOf(result).level).toBe("unchanged");
  });

  it("is the release whose values differ, and all that use a chart that differs", async () => {
    const values = await review(two, { "apps/a.yaml": helmRelease("a", "values: { service: true }") });
    expect(rows(values)).toContain("a: changed; 1 added");
    expect(values.unchanged).toEqual(["b"]);
    expect(rows(await review(two, chartWith(settings("more"))))).toEqual([
      "a: changed; 1 added",
      "b: changed; 1 added",
    ]);
  });

  it("is a chart whose custom resource a changed CRD refuses", async () => {
    const files = {
      ...cluster(helmRelease("a"), crd("Widget", "example.org")),
      ...chartWith(object("example.org/v1 Widget w", "spec: {}")),
    };
    const stricter = files["cluster/all.yaml"].replace(
      /x-kubernetes-preserve.*/,
      "properties: { spec: { type: object, required: [size], properties: { size: { type: string } } } }",
    );
    expect(fresh(await review(files, { "cluster/all.yaml": stricter }), "error")).toEqual([
      expect.stringContaining("size"),
    ]);
  });

  it("is one that cannot be checked, only if what it names differs", async () => {
    const files = { "apps/a.yaml": helmRelease("a", "nextYear: true") };
    expect((await review(files, { "README.md": "Words" })).findings).toEqual([]);
    const result = await review(files, { "charts/app/values.yaml": "labels: { a: b }" });
    expect(result.findings).toMatchObject([{ check: "not-checked", severity: "error", release: "a" }]);
    expect(verdictOf(result).level).toBe("unchecked");
  });
});

describe("findings", () => {
  const bad = (name: string) => object(`v1 ConfigMap ${name}`, "", "labels: { a: 'not valid' }");

  it("are preexisting where the old side has them, wherever they stand now", async () => {
    const result = await review({ "web/all.yaml": bad("old") }, { "web/all.yaml": bad("new") + bad("old") });
    expect(result.findings.map(({ object, preexisting }) => [object.name, preexisting])).toEqual([
      ["new", undefined],
      ["old", true],
    ]);
    expect(verdictOf(result)).toMatchObject({
      headline: "Do not merge: 1 object would be refused",
      counts: expect.stringContaining("1 preexisting"),
    });
  });

  it("are not preexisting where a rule causes them, but are where a requirement was missed before", async () => {
    const ruleFile = rules("places: [selectors, pods], labels: { team: a }", "require: { labels: { owner: '*' } }");
    const files = { "web/all.yaml": workload("Deployment", "web") };
    const { findings } = await review(files, { "web/all.yaml": workload("Deployment", "web", "b: c") }, ruleFile);
    const errors = findings.filter(({ severity }) => severity === "error");
    expect(Object.fromEntries(errors.map(({ check, preexisting }) => [check, preexisting]))).toEqual({
      immutable: undefined,
      required: true,
    });
  });

  it("say that a release whose old side does not render was compared with nothing", async () => {
    const files = { "apps/a.yaml": helmRelease("a"), ...chartWith("{{ fail `broken` }}") };
    const result = await review(files, chartWith(""));
    expect(rows(result)).toEqual(["a: changed, compared with nothing; 1 added"]);
    expect(fresh(result, "warning")).toEqual([expect.stringMatching(/compared with nothing.*broken/s)]);
  });

  it("do not call the releases of a broken parent removed, nor those of a mended one added", async () => {
    const files = {
      ...cluster(ks("apps")),
      "apps/kustomization.yaml": "resources: [a.yaml]",
      "apps/a.yaml": helmRelease("a"),
    };
    const broken = { "apps/kustomization.yaml": "resources: [a.yaml, missing.yaml]" };
    const result = await review(files, broken);
    expect(result.releases.map(({ change }) => change)).not.toContain("removed");
    expect(verdictOf(result).level).toBe("unchecked");
    expect((await review({ ...files, ...broken }, files)).releases.map(({ change }) => change)).not.toContain("added");
  });
});

describe("what is deleted", () => {
  const data = { "data/all.yaml": claim("disk") + settings("kept") };
  const argo = (metadata: string, spec = "") =>
    object(
      "argoproj.io/v1alpha1 Application data",
      `spec: { destination: { namespace: shop }, source: { path: data }, ${spec} }`,
      metadata,
    );
  const FINALIZER = "finalizers: [resources-finalizer.argocd.argoproj.io]";
  const set = (elements: string, policy = "") =>
    object(
      "argoproj.io/v1alpha1 ApplicationSet all",
      `spec: { syncPolicy: { ${policy} }, generators: [{ list: { elements: [${elements}] } }],
        template: { metadata: { name: "{{name}}" }, spec: { destination: { namespace: shop }, source: { path: data } } } }`,
    );

  it.each([
    ["a Kustomization that prunes", ks("data"), true],
    ["one that does not", ks("data", "prune: false"), false],
    ["an Application that prunes", argo("", "syncPolicy: { automated: { prune: true } }"), true],
    ["one that is synced by hand", argo(""), false],
  ])("when an object leaves %s", async (_, owner, isGone) => {
    const result = await review({ ...cluster(owner), ...data }, { "data/all.yaml": settings("kept") });
    expect(deleted(result)).toEqual(isGone ? ["PersistentVolumeClaim disk"] : []);
    expect(result.findings.find(({ check }) => check === "removed")).toMatchObject({
      severity: isGone ? "warning" : "note",
      file: "data/all.yaml",
      line: 2,
    });
  });

  it.each([
    ["a Kustomization that prunes", ks("data"), "", undefined],
    ["one that does not", ks("data", "prune: false"), "", "does not have `prune: true`"],
    ["one whose policy is to delete", ks("data", "prune: false, deletionPolicy: Delete"), "", undefined],
    ["one whose policy is to orphan", ks("data", "prune: true, deletionPolicy: Orphan"), "", "Orphan"],
    ["a suspended one", ks("data", "prune: true, suspend: true"), "", "suspended"],
    ["an Application with the finalizer", argo(FINALIZER), "", undefined],
    ["one without", argo(""), "", "lacks the finalizer"],
    [
      "one that is protected from pruning",
      argo(`${FINALIZER}, labels: { kustomize.toolkit.fluxcd.io/prune: disabled }`),
      "",
      "is not pruned",
    ],
    ["a generated one", set("{ name: data }"), set(""), undefined],
    [
      "one whose set preserves resources",
      set("{ name: data }", "preserveResourcesOnDeletion: true"),
      set(""),
      "preserveResources",
    ],
    [
      "one whose set only creates",
      set("{ name: data }", "applicationsSync: create-only"),
      set("", "applicationsSync: create-only"),
      "create-only",
    ],
  ])("when %s is removed", async (_, owner, rest, reason) => {
    const result = await review(
      { ...cluster(owner), ...data },
      { ...cluster(rest), "data/all.yaml": rest ? data["data/all.yaml"] : null },
    );
    expect(rows(result)).toContain(`data: removed; 2 ${reason ? "left in place" : "deleted"}`);
    expect(result.findings.find(({ release }) => release === "data").message).toContain(
      reason ?? "That deletes 2 objects",
    );
  });

  it("follows Argo CD's own rules for a cascade", async () => {
    const marked = (name: string, option: string) =>
      claim(name, `annotations: { argocd.argoproj.io/sync-options: ${option} }`);
    const all = marked("unpruned", "Prune=false") + marked("undeleted", "Delete=false") + crd("Widget", "example.org");
    const result = await review(
      { ...cluster(argo(FINALIZER)), "data/all.yaml": all },
      { ...cluster(), "data/all.yaml": null },
    );
    expect(deleted(result)).toEqual(["Application data", "PersistentVolumeClaim unpruned"]);
  });

  it("reaches the releases of a removed release, and spares what Helm keeps", async () => {
    const chart = chartWith(claim("disk", "annotations: { helm.sh/resource-policy: keep }"));
    const result = await review(
      { ...cluster(ks("apps")), "apps/a.yaml": helmRelease("a"), ...chart },
      { ...cluster(), "apps/a.yaml": null },
    );
    expect(deleted(result)).toEqual(["Kustomization apps", "HelmRelease a", "ConfigMap a"]);
  });

  it("is all of a HelmRelease that is renamed, or that gets another namespace", async () => {
    const files = { ...cluster(helmRelease("shop/a")), ...chartWith(claim("disk")) };
    const renamed = await review(files, cluster(helmRelease("shop/b")));
    expect(rows(renamed)).toContain("b: renamed from a; 1 added, 1 moved, 1 deleted");
    expect(fresh(renamed, "warning")).toEqual([
      expect.stringContaining("a becomes b"),
      expect.stringMatching(/`disk` may be deleted.*data/),
    ]);
    const moved = await review(files, cluster(helmRelease("shop/a", "releaseName: a, targetNamespace: other")));
    expect(deleted(moved).sort()).toEqual(["ConfigMap a", "PersistentVolumeClaim disk"]);
    expect(fresh(moved, "warning")[0]).toContain("Its namespace changes from `shop` to `other`");
  });

  it("is nothing where only a file is renamed", async () => {
    const result = await review(
      { "apps/a.yaml": application("a") },
      { "apps/a.yaml": null, "apps/b.yaml": application("a") },
    );
    expect(verdictOf(result).level).toBe("unchanged");
  });

  it("is not hidden by the same release appearing in another cluster", async () => {
    const [a, b] = [helmRelease("a"), helmRelease("b")];
    const result = await review(
      { "staging/all.yaml": a + b, "production/all.yaml": b },
      { "staging/all.yaml": b, "production/all.yaml": a + b },
    );
    expect(deleted(result)).toContain("ConfigMap a");
  });
});

describe("a move", () => {
  const files = (prune: boolean, moving: string) => ({
    ...cluster(ks("one", `prune: ${prune}`), ks("two")),
    "one/all.yaml": settings("one") + moving,
    "two/all.yaml": settings("two"),
  });
  const move = (moving: string) => ({ "one/all.yaml": settings("one"), "two/all.yaml": settings("two") + moving });

  it("of an object is no deletion, and warns of the gap", async () => {
    const result = await review(files(true, claim("disk")), move(claim("disk")));
    expect(rows(result)).toEqual(["one: changed; 1 moved", "two: changed; 1 moved"]);
    expect(deleted(result)).toEqual([]);
    expect(fresh(result, "warning")).toEqual([expect.stringMatching(/moves from one to two.*the data on it/)]);
  });

  it("holds an object that stays in the cluster to its immutable fields", async () => {
    const web = workload("Deployment", "web");
    const result = await review(files(false, web), move(web.replaceAll("app: web", "app: other")));
    expect(fresh(result, "error")).toEqual([expect.stringContaining("`spec.selector` is immutable")]);
    expect(fresh(result, "warning")).toEqual([]);
  });

  it("of a release to another owner is said", async () => {
    const result = await review(files(true, helmRelease("a")), move(helmRelease("a")));
    expect(rows(result)).toContain("a: moved from one to two; ");
    expect(fresh(result, "warning")).toEqual([expect.stringContaining("All that it deploys may go with it")]);
  });
});

describe("the diff", () => {
  const template = `${object("v1 Secret s", "stringData: { password: PASSWORD, key: KEY, given: GIVEN }")}
{{- range list "one" "two" "three" }}
${workload("Deployment", "NAME", "version: VERSION")}{{- end }}`
    .replace("PASSWORD", "{{ randAlphaNum 20 | quote }}")
    .replace("KEY", '{{ (genCA "ca" 1).Cert | quote }}')
    .replace("GIVEN", '{{ .Values.given | default "f1rst-secret-value" }}')
    .replaceAll("NAME", "{{ . }}")
    .replace("VERSION", "v{{ $.Chart.Version }}")
    .replace("example.org/main", "example.org/main:{{ $.Chart.Version }}");
  const files = { "apps/a.yaml": application("a"), ...chartWith(template) };

  it("of a version bump has no generated value, tells what is shared once, and lists images and restarts", async () => {
    const result = await review(files, {
      "charts/app/Chart.yaml": chartYaml("app").replace(/version: .*/, "version: 9.0.0"),
    });
    expect(rows(result)).toEqual([expect.stringMatching(/^a: changed, chart \S+ → 9.0.0; 3 changed$/)]);
    expect(result.shared.map(({ path, objects }) => [path, objects])).toEqual([
      ["spec.template.metadata.labels.version", 3],
      ["spec.template.spec.containers[].image", 3],
    ]);
    expect(objectsWith(result, ({ hunks }) => hunks.length > 0)).toEqual([]);
    expect(result.shared[0].names).toHaveLength(3);
    expect(imageChanges(result)).toMatchObject([{ after: "example.org/main:9.0.0", objects: { length: 3 } }]);
    expect(verdictOf(result)).toMatchObject({ level: "clear", counts: expect.stringContaining("3 workloads restart") });
  });

  describe("has no generated value", () => {
    const secret = (name: string) => `---
apiVersion: v1
kind: Secret
metadata: { name: ${name} }
stringData:
  password: {{ randAlphaNum 20 | quote }}
`;
    const chart = (templates: Record<string, string | null>) => under("charts/app/templates", templates);
    const before = { "apps/a.yaml": application("a"), ...chart({ "b.yaml": secret("b"), "c.yaml": secret("c") }) };

    it.each([
      ["a template is renamed", chart({ "b.yaml": null, "z.yaml": secret("b") })],
      [
        "two change their order",
        chart({ "b.yaml": null, "c.yaml": null, "z.yaml": secret("b"), "a.yaml": secret("c") }),
      ],
      ["the chart is renamed", { "charts/app/Chart.yaml": chartYaml("other") }],
    ])("where %s", async (_, edits) => {
      expect(objectsWith(await review(before, edits), () => true)).toEqual([]);
    });

    it("where a template with the same line is added", async () => {
      expect(rows(await review(before, chart({ "a.yaml": secret("a") })))).toEqual(["a: changed; 1 added"]);
    });
  });

  it.each([
    ["a random text", "{{ randAlphaNum 5 | lower }}", true],
    ["the time", "{{ now | unixEpoch }}", true],
    ["a certificate's checksum", '{{ (genCA "ca" 1).Cert | adler32sum }}', true],
    ["nothing that is generated", "{{ randAlphaNum 5 | len }}", false],
  ])("of a changed release has the restart that %s in a pod template causes", async (_, text, restarts) => {
    const web = workload("Deployment", "web", "rollme: VALUE").replace("VALUE", `a${text}`);
    const before = { "apps/a.yaml": application("a"), ...chartWith(web) };
    const restarting = async (edits: Record<string, string>) =>
      objectsWith(await review(before, edits), (change) => change.restarts).map(({ object }) => object.name);
    const expected = restarts ? ["web"] : [];
    expect(await restarting({ "charts/app/values.yaml": "labels: { a: b }" })).toEqual(expected);
    expect(
      await restarting({ "charts/app/Chart.yaml": chartYaml("app").replace(/version: .*/, "version: 9.0.0") }),
    ).toEqual(expected);
    expect(await restarting({ "charts/app/values.yaml": "labels: {} # the same" })).toEqual([]);
  });

  it("shows that a Secret changes, and neither value", async () => {
    const result = await review(files, {
      "apps/a.yaml": application("a", "path: charts/app, helm: { valuesObject: { given: s3cond-secret-value } }"),
    });
    expect(objectsWith(result, ({ object }) => object.kind === "Secret")).toMatchObject([{ status: "changed" }]);
    expect(JSON.stringify(result)).not.toContain("secret-value");
  });
});

describe("secret values in a definition's diff", () => {
  const shown = async (files: (secret: string) => Files) => {
    const result = await review(files("f1rst-secret-value"), files("s3cond-secret-value"));
    expect(objectsWith(result, ({ hunks }) => hunks.length > 0)).not.toEqual([]);
    return JSON.stringify(result);
  };
  const secret = (text: string) => object("v1 Secret db", `stringData: { a: "${text}" }`);

  it.each([
    [
      "a patch",
      (text) =>
        `patches: [{ target: { kind: Secret }, patch: '[{"op": "add", "path": "/stringData/a", "value": "${text}"}]' }]`,
    ],
    ["a variable", (text) => `postBuild: { substitute: { A: ${text} } }`],
  ])("are masked in %s of a Flux Kustomization", async (_, spec) => {
    const files = (text) => ({ ...cluster(ks("db", spec(text))), "db/all.yaml": secret(`\${A}`) });
    expect(await shown(files)).not.toContain("secret-value");
  });

  it("are masked where the chart does not render, and so cannot tell which they are", async () => {
    const files = (text) => ({
      ...cluster(
        helmRelease("a", `values: { pw: ${text} }, valuesFrom: [{ kind: ConfigMap, name: more }]`),
        settings("more", `values.yaml: "other: more-${text}\\n"`),
      ),
      ...chartWith("{{ fail `broken` }}"),
    });
    expect(await shown(files)).not.toContain("secret-value");
  });
});

describe("the verdict", () => {
  const web = (app: string) => workload("Deployment", "web").replaceAll("app: web", `app: ${app}`);

  it("is a warning where Flux forces an immutable field", async () => {
    const files = { ...cluster(ks("web", "force: true")), "web/all.yaml": web("a") };
    const result = await review(files, { "web/all.yaml": web("b") });
    expect(fresh(result, "error")).toEqual([]);
    expect(fresh(result, "warning")).toEqual([expect.stringMatching(/^Flux deletes this Deployment/)]);
  });

  it("is not green for a release that is refused as before", async () => {
    const bad = (data) => ({ "web/all.yaml": object("v1 ConfigMap a", `data: { a: ${data} }`, "labels: { a: '!' }") });
    expect(verdictOf(await review(bad("a"), bad("b"))).headline).toBe(
      "Look before you merge: 1 object would be refused as before",
    );
  });

  it.each([
    ["a", "b"],
    ["", "a"],
    ["a", ""],
  ])("changes nothing where only the root goes from %j to %j", async (...roots) => {
    const files = { "a/all.yaml": settings("a"), "b/all.yaml": settings("b") };
    const [before, after] = await Promise.all(roots.map((root) => batchOf(files, root)));
    expect(verdictOf(await reviewRepository(before, after, { rules: [] })).level).toBe("unchanged");
  });

  it("covers a release that only the new side skips", async () => {
    const [before, after] = await Promise.all(["a", "b"].map((app) => batchOf({ "web/all.yaml": web(app) })));
    const levelWith = async (skip: string[]) =>
      verdictOf(await reviewRepository({ ...before, skip }, { ...after, skip: ["*"] }, { rules: [] })).level;
    expect([await levelWith([]), await levelWith(["*"])]).toEqual(["refused", "unchanged"]);
  });
});
