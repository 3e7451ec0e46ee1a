import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { strFromU8, unzipSync } from "fflate";
import { encodeLink } from "#core/share/encode-link.ts";
import { readYaml } from "#core/yaml/read.ts";
import { clipboard, downloaded, expect, expectAccessible, openPage, paste, test } from "./support.ts";

const local = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const read = (path) => readFileSync(local(path), "utf8");
const LABEL = "# Who pays\nversion: 1\nrules:\n  - places: [object, pods]\n    labels: { team: pay }\n";

async function openExport(page, manifests, rules = LABEL) {
  if (manifests) await openPage(page, encodeLink({ manifests, rules }, "http://page/").replace(/^[^#]*/, ""));
  await page.getByRole("button", { name: "Export…" }).click();
  return page.getByRole("dialog", { name: "Export" });
}

async function give(dialog, what, text) {
  await dialog.getByRole("textbox", { name: `Paste ${what}` }).focus();
  await paste(dialog.page(), text);
}

const showTab = (dialog, name) => dialog.getByRole("tab", { name }).click();
const score = (dialog) => dialog.getByText(/^Values (may )?reach/);

test("values say what they reach, and hand the rest to kustomize", async ({ page }) => {
  // Without the filter, one patch would serve all kinds.
  const byName = `${LABEL}    exclude: { names: [other] }\n`;
  const dialog = await openExport(page, read("public/examples/queue-operator.yaml"), byName);
  await expect(dialog.getByText(/^Learned/)).toBeVisible();
  await dialog.getByRole("list", { name: "Keys" }).locator("summary").first().click();
  await expect(dialog.getByRole("list", { name: "Keys" })).toContainText("metadata.labels.team");
  await expect(dialog.getByRole("list", { name: "Unreached changes" })).toContainText("crds/");
  await expectAccessible(page);
  expect(String(await downloaded(dialog, "kubestamp-values.yaml"))).toContain('team: "pay"');

  await dialog.getByRole("button", { name: "Get the rest as kustomize patches" }).click();
  await expect(dialog.getByRole("radio", { name: "Only what values miss" })).toBeChecked();
  await dialog.getByLabel("The chart's repository").fill("oci://registry.example.com/charts");
  const files = unzipSync(await downloaded(dialog, "kubestamp-kustomize.zip"));
  const wrapper = readYaml(strFromU8(files["kubestamp-kustomize/helm/kustomization.yaml"]));
  expect(wrapper.helmCharts).toMatchObject([{ name: "queue-operator", repo: "oci://registry.example.com/charts" }]);
  const kinds = wrapper.patches.map(({ target }) => target.kind);
  expect(kinds).toContain("CustomResourceDefinition");
  expect(kinds).not.toContain("ServiceAccount");

  await dialog.getByRole("radio", { name: "Every change" }).click();
  await expect(dialog.getByRole("figure")).toContainText("kind: ServiceAccount");
});

test("every tab can be copied and downloaded", async ({ page }) => {
  const dialog = await openExport(page, read("public/examples/queue-operator.yaml"));
  for (const [tab, file, content] of [
    ["Manifests", "manifests.yaml", "team: pay"],
    ["Post-renderer", "kubestamp-post-renderer.zip", "#!/bin/sh"],
    ["Flux", "helmrelease.yaml", "kind: HelmRelease"],
    ["Argo CD", "kubestamp-argocd.zip", "valuesObject:"],
    ["Rules", "rules.yaml", LABEL],
  ]) {
    await showTab(dialog, tab);
    const bytes = await downloaded(dialog, file);
    const text = strFromU8(file.endsWith(".zip") ? Object.values(unzipSync(bytes))[0] : bytes);
    expect(text).toContain(content);
    await dialog.getByRole("button", { name: "Copy", exact: true }).click();
    await expect.poll(() => clipboard(page)).toBe(text);
    await expectAccessible(page);
  }
});

test("the snippet merges into a values file and keeps its comments", async ({ page }) => {
  const dialog = await openExport(page, read("public/examples/storefront.yaml"));
  await dialog.getByRole("button", { name: "Merge into your values file" }).click();
  await give(dialog, "your values file", "replicas: [");
  await expect(dialog.getByRole("alert")).toContainText(/values\.yaml:\d+: /);

  const own = "# Ours\nreplicas: 3 # for the sale\n";
  await give(dialog, "your values file", own);
  const merged = String(await downloaded(dialog, "values.yaml"));
  expect(merged.slice(0, own.length)).toBe(own);
  expect(merged).toMatch(/team: "?pay/);
});

test("a dropped profile is used only if it fits", async ({ page }) => {
  const renamed = (text) => text.replaceAll("storefront", "bazaar");
  const dialog = await openExport(page, renamed(read("public/examples/storefront.yaml")));
  await expect(dialog.getByText(/^Guessed/)).toBeVisible();
  await expect(score(dialog)).toContainText("Values may reach");
  await dialog.getByText("Use a chart profile instead").click();
  await give(dialog, "a chart profile", read("public/profiles/storefront.json"));
  await expect(dialog.getByRole("alert")).toContainText("does not fit the manifests");

  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "bazaar.json"));
      return transfer;
    },
    renamed(read("public/profiles/storefront.json")),
  );
  await score(dialog).dispatchEvent("drop", { dataTransfer });
  await expect(dialog.getByText(/^Learned/)).toBeVisible();
});

test("an export says when a patch has failed", async ({ page }) => {
  const rules = "version: 1\nrules: [{ jsonPatch: [{ op: remove, path: /nowhere }] }]";
  const dialog = await openExport(page, read("public/examples/storefront.yaml"), rules);
  await expect(dialog.getByText("This export is incomplete")).toBeVisible();
});

test("guessed values are not built on, and the choice of scope ends with its chart", async ({ page }) => {
  const dialog = await openExport(page, read("public/examples/storefront.yaml").replaceAll("storefront", "bazaar"));
  await showTab(dialog, "Kustomize");
  await dialog.getByRole("radio", { name: "Only what values miss" }).click();
  await expect(dialog.getByRole("region", { name: "About this export" })).toContainText("guess");
  await page.keyboard.press("Escape");

  await openExport(page, read("public/examples/queue-operator.yaml"));
  await expect(dialog.getByRole("radio", { name: "Every change" })).toBeChecked();
  await showTab(dialog, "Flux");
  await expect(dialog).toContainText("Your own values are missing");
});
