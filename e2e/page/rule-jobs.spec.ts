import { mkdirSync, writeFileSync } from "node:fs";
import {
  card,
  chooseFrom,
  expectSummary,
  linkTo,
  notices,
  pick,
  previewPane,
  row,
  rulesPane,
  ruleText,
} from "./form.ts";
import {
  button,
  choose,
  drop,
  expect,
  expectAccessible,
  openPage,
  paste,
  pasteInto,
  region,
  settled,
  test,
} from "./support.ts";

const field = (within, name) => within.getByRole("combobox", { name, exact: true }).last();

test.beforeEach(async ({ page }) => {
  await openPage(page, linkTo({ rules: "version: 1\nrules: []\n" }));
});

test("values come from the object: a role, a key for each container, and a lookup", async ({ page }) => {
  await chooseFrom(page, "Add rule", /^Annotation$/);
  const rule = card(page, "Annotation");
  await field(rule, "Key").fill("vault.hashicorp.com/role");
  await page.keyboard.press("Escape");
  await field(rule, "Operation").selectOption("template");
  await pick(page, rule, "Add kind", "Deployment");
  await button(rule, "pods").click();
  await button(rule, "object").click();
  await button(rule, "${namespace}").click();
  await page.keyboard.type("-");
  await button(rule, "${name}").click();
  await expect(rule.getByRole("status", { name: "Example" })).toContainText("role: demo-demo-checkout");
  await expectSummary(page, "2 of 9 objects change");

  await rule.getByRole("button", { name: "Add annotation" }).click();
  await page.keyboard.type("ad.datadoghq.com/${container}.logs=");
  await page.keyboard.type('[{"service":"${nmae}"}]');
  await button(rule, "Make it a template").click();
  await expect(rule).toContainText("Did you mean ${name}?");
  await field(rule, "Value").fill('[{"service":"${name}"}]');
  await expect(previewPane(page)).toContainText("ad.datadoghq.com/checkout.logs");

  await rule.getByRole("button", { name: "Add label" }).click();
  const label = row(rule, "Label");
  await page.keyboard.type("cost-center=${name}");
  await field(label, "Operation").selectOption("template");
  for (const [glob, value] of [
    ["*", "shared"],
    ["*-checkout", "cc-200"],
  ]) {
    await label.getByRole("button", { name: "Add lookup" }).click();
    await page.keyboard.type(glob);
    await page.keyboard.press("Tab");
    await page.keyboard.type(value);
  }
  await expect(label.getByRole("status", { name: "Example" })).toContainText("cost-center: cc-200");
  await expect(previewPane(page)).toContainText("cost-center: shared");
  await expectAccessible(page);
});

test("a policy shows which pods do not comply, and its fix adds a default", async ({ page }) => {
  await chooseFrom(page, "Add rule", /^Requirement$/);
  const rule = card(page, "Requirement");
  await field(rule, "Key").fill("team");
  await page.keyboard.press("Escape");
  await rule.getByRole("textbox", { name: "Allowed values" }).fill("shop, platform");
  await button(rule, "pods").click();
  await button(rule, "object").click();

  const team = page.getByRole("table", { name: "Requirements" }).getByRole("row", { name: /^team/ });
  await expect(team.getByRole("cell")).toHaveText(["0 of 4", "0 of 4", /Deployment demo-checkout/]);
  await expect(previewPane(page)).toContainText("4 errors");
  await expectAccessible(page);
  await team.getByRole("textbox", { name: "Default for team" }).fill("other");
  await expect(button(team, "Add as default")).toBeDisabled();
  await team.getByRole("textbox", { name: "Default for team" }).fill("platform");
  await button(team, "Add as default").click();
  await expect(previewPane(page)).toContainText("Requirements: 1 of 1 met");
  await expect.poll(() => ruleText(page)).toMatch(/team:\s+default: platform/);
});

const KUSTOMIZATION = "namePrefix: a-\ncommonAnnotations:\n  owner: shop\npatches:\n  - path: patches/web.yaml\n";

test("a pasted kustomization is imported, with its patch files", async ({ page }) => {
  await rulesPane(page).getByText("There are no rules yet").click();
  await paste(page, KUSTOMIZATION);
  await expect(rulesPane(page)).toContainText("namePrefix is left out");
  await expect(rulesPane(page)).toContainText("patches/web.yaml is not at hand");
  const patch = "kind: Deployment\nmetadata: { name: demo-web }\nspec: { replicas: 7 }\n";
  await rulesPane(page)
    .locator("input[type=file]")
    .setInputFiles({ name: "web.yaml", mimeType: "text/yaml", buffer: Buffer.from(patch) });
  await expect(rulesPane(page)).not.toContainText("is not at hand");
  await button(page, "Import as rules").click();
  await settled(page);
  await expectSummary(page, "9 of 9 objects change");
  await expect(card(page, "patches/web.yaml")).toContainText("1 object");
});

const scaled = (name, replicas) => ({
  name,
  mimeType: "text/yaml",
  buffer: Buffer.from(
    `apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\nspec: { replicas: ${replicas} }\n`,
  ),
});

async function choosePatch(page, label, file) {
  const chooser = page.waitForEvent("filechooser");
  await button(rulesPane(page), label).click();
  await (await chooser).setFiles(file);
}

test("an import asks for each patch that only shares its name with another file", async ({ page }) => {
  await region(page, "Manifests").locator("input[type=file]").setInputFiles(scaled("web.yaml", 1));
  await pasteInto(page, "Rules", "patches:\n  - path: web.yaml\n  - path: large/web.yaml\n");
  await choosePatch(page, "Add large/web.yaml", scaled("web.yaml", 10));
  await expect(rulesPane(page).getByText(/is not at hand/)).toHaveText([/Its file web.yaml/]);
  await choosePatch(page, "Add its patch files", scaled("other.yaml", 2));
  await expect(notices(page)).toContainText("The kustomization needs web.yaml");
  await choosePatch(page, "Add its patch files", scaled("web.yaml", 3));
  await expect(rulesPane(page)).not.toContainText("is not at hand");
  await button(page, "Import as rules").click();
  await expect.poll(() => ruleText(page)).toMatch(/replicas: 3\b.*replicas: 10\b/s);
});

test("an import takes the patch that lies beside its kustomization in an open folder", async ({ page }, testInfo) => {
  const files = {
    "base/web.yaml": scaled("", 1).buffer,
    "large/web.yaml": scaled("", 10).buffer,
    "large/kustomization.yaml": "resources: [../base/web.yaml]\npatches:\n  - path: web.yaml\n",
  };
  for (const folder of ["base", "large"]) mkdirSync(testInfo.outputPath(folder));
  for (const [path, content] of Object.entries(files)) writeFileSync(testInfo.outputPath(path), content);
  await drop(page, [testInfo.outputDir]);
  await button(notices(page), "Open it as rules").click();
  await button(page, "Import as rules").click();
  await expect.poll(() => ruleText(page)).toContain("replicas: 10");
});

test("the patch files of one kustomization do not serve the next", async ({ page }) => {
  await pasteInto(page, "Rules", KUSTOMIZATION);
  await choosePatch(page, "Add its patch files", scaled("web.yaml", 3));
  await expect(rulesPane(page)).not.toContainText("is not at hand");
  await pasteInto(page, "Rules", KUSTOMIZATION.replace("a-", "b-"));
  await expect(rulesPane(page)).toContainText("patches/web.yaml is not at hand");
});

test("the YAML editor offers the import too", async ({ page }) => {
  await pasteInto(page, "Rules", KUSTOMIZATION);
  await button(page, "Import as rules").click();
  await choose(page, "Form");
  await expect(card(page, "commonAnnotations")).toContainText("9 objects");
});
