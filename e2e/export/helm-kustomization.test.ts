import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folderWith } from "../cli/folder.ts";
import { kubestamp } from "../cli/run.ts";
import { hasPrograms, program } from "../programs.ts";
import {
  buildWrapper,
  exportShop,
  objectsIn,
  previewed,
  RULES,
  render,
  SHOP,
  succeed,
  withoutChecksums,
} from "./support.ts";

describe.skipIf(!hasPrograms("helm", "helm3", "kustomize"))("kubestamp export kustomize --chart", () => {
  it("makes every change with either Helm, in crds/ and hooks too, under the user's values", async () => {
    const { folder } = await exportShop("kustomize", ["-f", "own.yaml"], { "own.yaml": "web: { replicas: 7 }" });
    const expected = objectsIn(previewed(await render("helm", ["--set", "web.replicas=7"])));
    expect(objectsIn(await buildWrapper(folder, "helm"))).toEqual(expected);
    expect(objectsIn(await buildWrapper(folder, "helm3"))).toEqual(expected);
  });

  it("leaves to values what they reach, and together they equal the preview", async () => {
    const { folder } = await exportShop("kustomize", ["--rest"]);
    const component = readFileSync(join(folder, "kustomization.yaml"), "utf8");
    expect(component).toContain("CustomResourceDefinition");
    expect(component).not.toContain("reloader");
    expect(objectsIn(withoutChecksums(await buildWrapper(folder)))).toEqual(
      objectsIn(withoutChecksums(previewed(await render("helm")))),
    );
  });

  it("unpacks a chart archive for kustomize", async () => {
    const archives = folderWith({});
    const archive = (await succeed([program("helm"), "package", SHOP, "-d", archives])).trim().split(": ").at(-1);
    const { folder } = await exportShop("kustomize", ["--chart", archive]);
    await exportShop("kustomize", ["--chart", archive, "-o", folder]);
    expect(objectsIn(await buildWrapper(folder))).toEqual(objectsIn(previewed(await render("helm"))));
  });

  it("copies a chart whose folder kustomize cannot name", async () => {
    const chart = join(folderWith({}), "shop,old");
    cpSync(SHOP, chart, { recursive: true });
    const archive = join(chart, "../shop.tgz");
    await succeed(["tar", "czf", archive, "shop,old"], { cwd: join(chart, "..") });
    for (const reference of [chart, archive]) {
      const { folder } = await exportShop("kustomize", ["--chart", reference]);
      expect(objectsIn(await buildWrapper(folder))).toEqual(objectsIn(previewed(await render("helm"))));
    }
  });

  it("leaves out the hooks that no install or upgrade runs, which Argo CD's export keeps", async () => {
    const hook = (kind: string, name: string, events: string, namespace = "demo") =>
      `---\napiVersion: v1\nkind: ${kind}\nmetadata: { name: ${name}, namespace: ${namespace}, annotations: { helm.sh/hook: "${events}" } }\n`;
    const unwanted = [
      ...["pre-delete", "post-delete", "pre-rollback", "post-rollback", "test", "test-success"],
      ...["pre-delete,post-delete", "Pre-Delete", " test, post-rollback"],
    ];
    const chart = folderWith({
      "app/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
      "app/values.yaml": "later: false\n",
      "app/templates/all.yaml": [
        ...unwanted.map((events, index) => hook("Pod", `unwanted-${index}`, events)),
        hook("Pod", "test-{{ randAlpha 8 | lower }}", "test"),
        hook("Secret", "gone-{{ randAlpha 8 | lower }}", "pre-delete,pre-rollback"),
        hook("Secret", "install", "pre-install"),
        hook("Pod", "both", "pre-upgrade,pre-delete"),
        hook("Pod", "tested", "post-install,test"),
        hook("ConfigMap", "twin", "pre-delete,post-delete"),
        hook("ConfigMap", "twin", "pre-install,pre-upgrade", "other"),
        `{{ if .Values.later }}\n${hook("Pod", "later", "post-delete")}{{ end }}\n`,
        "---\napiVersion: v1\nkind: Service\nmetadata: { name: plain }\n",
      ].join(""),
    });
    const options = ["--chart", join(chart, "app")];
    const { folder, said } = await exportShop("kustomize", options);
    expect(said).toMatch(/note: kubectl would run .* leaves them out/);
    expect(said).not.toMatch(/warning: kubectl/);
    writeFileSync(join(folder, "helm/values.yaml"), "later: true\n");
    for (const helm of ["helm", "helm3"]) {
      expect(Object.keys(objectsIn(await buildWrapper(folder, helm))).sort()).toEqual([
        "ConfigMap twin other v1",
        "Pod both demo v1",
        "Pod tested demo v1",
        "Secret install demo v1",
        expect.stringMatching(/^Service plain/),
      ]);
    }
    expect(await buildWrapper((await exportShop("argocd", options)).folder)).toContain("unwanted-0");
  });

  it("does not count on the name of an object that has another in each render", async () => {
    const options = ["--chart", join(SHOP, "../unusual"), "-f", "own.yaml", "--rest"];
    const own = { "own.yaml": "test: true" };
    const byName = { ...own, "rules.yaml": "version: 1\nrules: [{ match: { names: 'test-*' }, labels: { a: b } }]" };
    expect((await exportShop("kustomize", options, byName)).said).toMatch(/warning: .* new name .* ConfigMap test-/);
    const { folder } = await exportShop("post-renderer", options, own);
    expect(readFileSync(join(folder, "helm3/rules.yaml"), "utf8")).toBe(RULES);
  });
});

describe("kubestamp export", () => {
  const input = "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n";
  const exportIn = (cwd, ...args) => kubestamp(["export", ...args, "-r", "rules.yaml"], { cwd, input });

  it("writes nothing when a patch fails", async () => {
    const cwd = folderWith({ "rules.yaml": "version: 1\nrules: [{ jsonPatch: [{ op: remove, path: /spec }] }]" });
    expect((await exportIn(cwd, "kustomize", "-o", "out")).status).toBe(2);
    expect(existsSync(join(cwd, "out"))).toBe(false);
  });

  it("warns, and can fail, when what it prints leaves changes out", async () => {
    const result = await exportIn(folderWith({ "rules.yaml": RULES }), "argocd", "--fail-on", "warning");
    expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining("kind: Application") });
    expect(result.stderr).toContain("This is only `application.yaml`");
  });
});
