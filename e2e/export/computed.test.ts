import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readYaml } from "#core/yaml/read.ts";
import { folderWith } from "../cli/folder.ts";
import { hasPrograms } from "../programs.ts";
import { buildWrapper, exportShop, kustomize, objectsIn, previewed, render, withoutChecksums } from "./support.ts";

/** `site` is the same on all objects, `role` is not, and the logs key differs by container. */
const RULES = `rules:
  - places: [object, pods]
    labels:
      site: { template: "\${release}-\${namespace}", map: { demo-*: eu } }
      role: { template: "\${name}" }
  - places: [pods]
    exclude: { hooks: true }
    match: { releases: demo }
    annotations:
      ad.datadoghq.com/\${container}.logs: { template: '[{"service":"\${chart}","raw":"$\${name} {{ .Release.Name }}"}]' }
`;

const comparable = (text) => objectsIn(withoutChecksums(text));
const withoutCrds = (text) =>
  Object.entries(comparable(text))
    .filter(([id]) => !id.startsWith("CustomResource"))
    .sort();

describe.skipIf(!hasPrograms("helm", "kustomize"))("computed values in an export", () => {
  it("flux: a result that all objects share is a Helm value, and the patches make the rest", async () => {
    const { folder } = await exportShop("flux", [], { "rules.yaml": RULES });
    const { values, postRenderers } = readYaml(readFileSync(join(folder, "helmrelease.yaml"), "utf8")).spec;
    expect(values.commonLabels).toEqual({ site: "eu" });
    const rendered = await render("helm", ["-f", join(folderWith({ "v.json": JSON.stringify(values) }), "v.json")]);
    const { stdout } = await kustomize(rendered, postRenderers[0].kustomize);
    expect(JSON.stringify(comparable(stdout))).toContain("${name} {{ .Release.Name }}");
    expect(withoutCrds(stdout)).toEqual(withoutCrds(previewed(await render("helm"), RULES)));
  });

  it.each(["kustomize", "argocd"])("%s builds to the preview", async (route) => {
    const { folder } = await exportShop(route, [], { "rules.yaml": RULES });
    expect(comparable(await buildWrapper(folder))).toEqual(comparable(previewed(await render("helm"), RULES)));
  });
});
