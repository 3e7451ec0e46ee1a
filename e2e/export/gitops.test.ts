import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readYaml } from "#core/yaml/read.ts";
import { folderWith } from "../cli/folder.ts";
import { hasPrograms } from "../programs.ts";
import { buildWrapper, exportShop, kustomize, objectsIn, previewed, render, withoutChecksums } from "./support.ts";

const read = (folder, name) => readYaml(readFileSync(join(folder, name), "utf8"));
const renderWith = (values) => render("helm", ["-f", join(folderWith({ "v.json": JSON.stringify(values) }), "v.json")]);
const comparable = (text) => objectsIn(withoutChecksums(text));
const withoutCrds = (text) => Object.entries(comparable(text)).filter(([id]) => !id.startsWith("CustomResource"));

describe.skipIf(!hasPrograms("helm", "kustomize"))("the GitOps exports", () => {
  it("flux: the values, then the patches, equal the preview but for crds/", async () => {
    const { folder, said } = await exportShop("flux");
    const { spec } = read(folder, "helmrelease.yaml");
    expect(spec.values.commonLabels).toEqual({ team: "0123" });
    const { stdout } = await kustomize(await renderWith(spec.values), spec.postRenderers[0].kustomize);
    expect(withoutCrds(stdout).sort()).toEqual(withoutCrds(previewed(await render("helm"))).sort());
    expect(said).toContain("Flux applies files in `crds/` without post-rendering");
  });

  it("argocd: where something remains, the kustomize route equals the preview", async () => {
    const { folder } = await exportShop("argocd");
    expect(read(folder, "application.yaml").spec.source.helm.valuesObject.commonLabels).toEqual({ team: "0123" });
    expect(read(folder, "application-kustomize.yaml").spec.source.path).toBe("out/helm");
    expect(comparable(await buildWrapper(folder))).toEqual(comparable(previewed(await render("helm"))));
  });

  it("argocd: where nothing remains, `valuesObject` equals the preview", async () => {
    const rules = "version: 1\nrules: [{ match: { kinds: Deployment }, annotations: { reload: 'true' } }]";
    const { folder } = await exportShop("argocd", [], { "rules.yaml": rules });
    const { valuesObject } = read(folder, "application.yaml").spec.source.helm;
    expect(objectsIn(await renderWith(valuesObject))).toEqual(objectsIn(previewed(await render("helm"), rules)));
  });
});
