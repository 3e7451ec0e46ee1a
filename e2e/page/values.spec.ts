import { archive, file, openFiles, verifiedExport } from "./charts.ts";
import { notices } from "./form.ts";
import { DEPLOYMENT, openWith } from "./manifests.ts";
import { button, downloaded, expect, expectAccessible, region, settled, test } from "./support.ts";

const RULES = "rules:\n  - labels: { team: pay }\n";
const object = (kind, name, metadata = "") =>
  `---\napiVersion: v1\nkind: ${kind}\nmetadata:\n  name: ${name}\n${metadata}`;
const WITH_KEY = object("ConfigMap", "a", "  labels: {{ toJson .Values.labels }}\n");
const WITHOUT_KEY = object("ServiceAccount", "b");

async function openChart(page, template, ...values) {
  await openWith(page, { rules: RULES });
  await openFiles(page, [
    await archive("app", { "values.yaml": "labels: {}\n", "templates/a.yaml": template }),
    ...values,
  ]);
}

async function openExport(page) {
  await button(page, "Export…").click();
  return page.getByRole("dialog", { name: "Export" });
}

test("after a merge the user's file is the main download, also with the keys of a later rule", async ({ page }) => {
  await openChart(page, WITH_KEY + WITHOUT_KEY, file("prod.yaml", "# Ours\nlabels:\n  tier: web\n"));
  await button(await verifiedExport(page), "Merge into my values").click();
  await expect(notices(page)).toContainText("Merged the new keys");
  await settled(page);

  const dialog = await openExport(page);
  await expect(dialog).toContainText("1 change is out of reach");
  await expect(dialog).not.toContainText(/Verified|kubestamp-values/);
  expect(String(await downloaded(dialog, "prod.yaml"))).toMatch(/^# Ours\n[\s\S]*team: "?pay/);

  const footer = await dialog.getByText(/^helm upgrade .* -f prod.yaml$/).boundingBox();
  const stack = await notices(page).boundingBox();
  expect(stack.height).toBeGreaterThan(0);
  expect(stack.y + stack.height).toBeLessThan(footer.y);

  await button(dialog, "Close").click();
  await openFiles(page, file("rules.yaml", "version: 1\nrules:\n  - labels: { team: pay, zone: eu }\n"));
  expect(String(await downloaded(await verifiedExport(page), "prod.yaml"))).toMatch(/team: "?pay[\s\S]*zone: "?eu/);
});

test("values that reach nothing are no success and no download, and lead to the chart patch", async ({ page }) => {
  await openChart(page, WITHOUT_KEY);
  const dialog = await openExport(page);
  await expect(dialog).toContainText("Values reach 0 of 1 change");
  await expect(dialog.locator("[data-tone=success]")).toHaveCount(0);
  await expect(button(dialog, "Download kubestamp-values.yaml")).toBeDisabled();
  await expectAccessible(page);
  await button(dialog, "Add the keys with a chart patch").click();
  await expect(dialog).toContainText("Values reach 1 of 1 change");
});

test("a refused merge leaves the focus on its button", async ({ page }) => {
  await openChart(page, WITH_KEY, file("prod.yaml", "labels: {}\nsops: { mac: sealed }\n"));
  const merge = button(await verifiedExport(page), "Merge into my values");
  await merge.press("Enter");
  await expect(notices(page).getByRole("alert")).toContainText("encrypted with SOPS");
  await expect(merge).toBeFocused();
});

for (const [content, warning] of [
  ["labels: { a: b }\n---\nlabels: { c: d }\n", "prod.yaml has several YAML documents"],
  [Buffer.from("\uFEFFlabels: { a: b }\n", "utf16le"), "prod.yaml is UTF-16"],
]) {
  test(`the preview and Export warn that ${warning}`, async ({ page }) => {
    await openChart(page, WITH_KEY, file("prod.yaml", content));
    await expect(region(page, "Preview")).toContainText(warning);
    await expect(region(page, "Preview")).not.toContainText("No problems");
    await expect(await verifiedExport(page)).toContainText(warning);
  });
}

test("Export warns of patches that pick an object by its random name", async ({ page }) => {
  await openWith(page, { rules: `${RULES}    exclude: { names: [b] }\n` });
  const template = object("ServiceAccount", "a-{{ randAlpha 8 | lower }}") + WITHOUT_KEY;
  await openFiles(page, await archive("app", { "templates/a.yaml": template }));
  const dialog = await openExport(page);
  await dialog.getByRole("tab", { name: "Kustomize" }).click();
  await expect(dialog).toContainText("get a new name in each render");
});

test("values for a paste say which checksums may restart pods", async ({ page }) => {
  const pods = DEPLOYMENT.replace(
    "    metadata:\n",
    "    metadata:\n      annotations: { checksum/cm: 0f1e2d3c4b5a }\n",
  );
  const manifests = [object("ConfigMap", "a").slice(4), pods].map(
    (text) => `---\n# Source: app/templates/a.yaml\n${text}`,
  );
  await openWith(page, { rules: "rules:\n  - annotations: { a: b }\n", manifests: manifests.join("") });
  await expect(await openExport(page)).toContainText(/Pods may restart, .* \(1\)/);
});
