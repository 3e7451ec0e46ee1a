import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folderWith } from "../cli/folder.ts";
import { KUBESTAMP, kubestamp } from "../cli/run.ts";
import { hasPrograms, program } from "../programs.ts";
import {
  exportShop,
  objectsIn,
  postRendererEnvironment,
  previewed,
  RELEASE,
  render,
  SHOP,
  succeed,
  withoutChecksums,
} from "./support.ts";

/** The preview, but for the kinds that the route leaves as they are. */
function previewBut(text, kind) {
  const untouched = Object.entries(objectsIn(withoutChecksums(text))).filter(([id]) => id.startsWith(`${kind} `));
  return { ...objectsIn(withoutChecksums(previewed(text))), ...Object.fromEntries(untouched) };
}

async function renderWithPlugin(folder, options = []) {
  const env = postRendererEnvironment();
  const [plugin] = readdirSync(join(folder, "helm4"));
  await succeed([program("helm"), "plugin", "install", join(folder, "helm4", plugin)], { env });
  return objectsIn(withoutChecksums(await render("helm", ["--post-renderer", plugin, ...options], env)));
}

describe.skipIf(!hasPrograms("helm", "helm3"))("kubestamp export post-renderer", () => {
  it("works with Helm 3 and Helm 4, and misses only what it says that it misses", async () => {
    const { folder, said } = await exportShop("post-renderer");
    expect(said).toMatch(/Helm 3 does not post-render hooks.*Job demo-shop-migrate/);
    expect(said).toMatch(/`crds\/` without post-rendering.*CustomResourceDefinition/);

    const withScript = await render(
      "helm3",
      ["--post-renderer", join(folder, "helm3/post-render.sh")],
      postRendererEnvironment(),
    );
    expect(objectsIn(withoutChecksums(withScript))).toEqual(previewBut(await render("helm3"), "Job"));
    expect(await renderWithPlugin(folder)).toEqual(previewBut(await render("helm"), "CustomResourceDefinition"));
  });

  it("with --rest and the values equals the preview", async () => {
    const { folder } = await exportShop("post-renderer", ["--rest"]);
    const values = await succeed([
      ...KUBESTAMP,
      "values",
      "--chart",
      SHOP,
      ...RELEASE,
      "-r",
      join(folder, "../rules.yaml"),
    ]);
    const valuesFile = join(folderWith({ "values.yaml": values }), "values.yaml");
    expect(await renderWithPlugin(folder, ["-f", valuesFile])).toEqual(
      previewBut(await render("helm"), "CustomResourceDefinition"),
    );
  });
});

describe.skipIf(process.platform === "win32")("the post-renderer's script", () => {
  it("keeps a namespace and a folder name with quotes in them as text", async () => {
    const namespace = `it's "$(touch ran)"`;
    const rules = JSON.stringify({ version: 1, rules: [{ match: { namespaces: namespace }, labels: { a: "b" } }] });
    const input = "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n";
    const cwd = folderWith({ "rules.yaml": rules });
    await kubestamp(["export", "post-renderer", "-n", namespace, "-r", "rules.yaml", "-o", "my $out"], { cwd, input });
    expect(
      await succeed([join(cwd, "my $out/helm3/post-render.sh")], { cwd, input, env: postRendererEnvironment() }),
    ).toContain("a: b");
    expect(existsSync(join(cwd, "ran"))).toBe(false);
  });
});
