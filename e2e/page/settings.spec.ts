import { configMap, DEPLOYMENT, openWith, ownerRule, RELEASE } from "./manifests.ts";
import { button, choose, expect, objectCard, pasteInto, region, summary, test } from "./support.ts";

const openSettings = (page) => page.getByRole("button", { name: /^Cluster/ }).click();

test("a first install has nothing immutable", async ({ page }) => {
  await openWith(page, { rules: ownerRule("pods, selectors"), manifests: DEPLOYMENT });
  await expect(objectCard(page, "Deployment web")).toContainText("error · immutable");
  await choose(page, "First install");
  await expect(region(page, "Preview")).toContainText("No problems");
});

test("an upgrade is checked against the deployed state", async ({ page }) => {
  await openWith(page, { rules: "", manifests: DEPLOYMENT });
  await openSettings(page);
  await page.getByRole("textbox", { name: "Deployed state" }).fill(DEPLOYMENT.replaceAll("app: web", "app: old"));
  await expect(page.getByRole("dialog")).toContainText("1 deployed object");
  await button(page, "Done").click();
  await expect(objectCard(page, "Deployment web")).toContainText("error · immutable · also without rules");
});

test("only client-side apply makes an object too large", async ({ page }) => {
  await openWith(page, { rules: "", manifests: `${configMap("big")}data:\n  text: ${"x".repeat(270_000)}\n` });
  await expect(objectCard(page, "ConfigMap big")).toContainText("error · too-large");
  await button(page, "Set the deployer…").click();
  await page.getByRole("combobox", { name: "Deployer" }).selectOption("Helm 4");
  await button(page, "Done").click();
  await expect(region(page, "Preview")).toContainText("No problems");
  await page.reload();
  await expect(page.getByRole("button", { name: /^Cluster/ })).toContainText("helm4");
});

test("a dry run's namespace is the release namespace", async ({ page }) => {
  await openWith(page, { rules: `${ownerRule()}    match: { namespaces: [shop] }\n` });
  const header =
    "NAME: web\nLAST DEPLOYED: Mon Jan  5 10:00:00 2026\nNAMESPACE: shop\nSTATUS: pending-install\nREVISION: 1\n";
  await pasteInto(page, "Manifests", `${header}HOOKS:\nMANIFEST:\n---\n${RELEASE}`);
  await expect(summary(page)).toHaveText("3 of 3 objects change");
  await openSettings(page);
  await expect(page.getByLabel("Release namespace")).toHaveAttribute("placeholder", "shop");
});
