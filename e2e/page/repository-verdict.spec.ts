import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { kubestamp } from "../cli/run.ts";
import { button, drop, expect, openPage, region, test } from "./support.ts";

const EXAMPLE = fileURLToPath(new URL("../../examples/gitops", import.meta.url));
const LABEL = "version: 1\nrules: [{ labels: { a: b } }]\n";
const BILLING = readFileSync(join(EXAMPLE, "argocd/billing.yaml"), "utf8");

const preview = (page) => region(page, "Preview");

/** Opens the example with these files in it, on a release that has no problem of its own. */
async function openWith(page, testInfo, files) {
  const folder = testInfo.outputPath("gitops");
  cpSync(EXAMPLE, folder, { recursive: true });
  for (const [path, text] of Object.entries({ "rules.yaml": LABEL, ...files })) writeFileSync(join(folder, path), text);
  await openPage(page);
  await drop(page, [folder]);
  await page
    .getByRole("list", { name: "Releases" })
    .getByRole("button", { name: /mailer/ })
    .click();
  await expect(preview(page)).toContainText("of 2 objects change");
  await drop(page, [join(folder, "rules.yaml")]);
  await expect(preview(page)).toContainText("2 of 2 objects change");
  return ["values", "--releases", folder, "--root", folder, "-r", join(folder, "rules.yaml")];
}

async function openPatch(page) {
  await button(page, "Export…").click();
  return page.getByRole("dialog", { name: "Export" });
}

test("an error that the rules cause in another release withholds the patch, as the command does", async ({
  page,
}, testInfo) => {
  const rules =
    "version: 1\nrules: [{ match: { kinds: CronJob }, labels: { a: 'not valid' } }, { labels: { b: c } }]\n";
  const command = await openWith(page, testInfo, { "rules.yaml": rules });
  await expect(preview(page)).toContainText("The rules cause errors");
  await expect(preview(page)).not.toContainText("No problems");
  const dialog = await openPatch(page);
  await expect(dialog).toContainText("There is no patch to apply");
  await expect(button(dialog, "Download kubestamp.patch")).toBeDisabled();
  await expect(button(dialog, "Copy")).toBeDisabled();
  expect((await kubestamp(command)).stdout).toBe("");
});

test("a release that was not checked spoils the verdict, and the others get their patch", async ({
  page,
}, testInfo) => {
  const remote = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: remote }
spec: { source: { repoURL: "https://charts.example.com", chart: worker, targetRevision: 1.0.0 } }
`;
  await openWith(page, testInfo, { "argocd/remote.yaml": remote });
  await expect(preview(page)).toContainText("Not every release was checked");
  await expect(preview(page)).not.toContainText("No problems");
  const dialog = await openPatch(page);
  await expect(dialog).toContainText("Not every release was checked");
  await expect(button(dialog, "Download kubestamp.patch")).toBeEnabled();
});

test("a release that cannot be written spoils the patch's summary and the verdict", async ({ page }, testInfo) => {
  await openWith(page, testInfo, { "argocd/billing.yaml": `${BILLING}sops: { mac: sealed }\n` });
  const dialog = await openPatch(page);
  await expect(dialog).toContainText("1 release cannot be written");
  await button(dialog, "Close").click();
  await expect(preview(page)).toContainText("1 release cannot be written");
  await expect(preview(page)).not.toContainText("No problems");
});

test("a change that an Argo CD release cannot take says how the page can make it", async ({ page }, testInfo) => {
  const rules = "version: 1\nrules: [{ patch: { metadata: { finalizers: [example.com/keep] } } }]\n";
  await openWith(page, testInfo, { "rules.yaml": rules });
  await expect(await openPatch(page)).toContainText("Open the chart by itself, and export it for Argo CD.");
});

test("a patch that git can place only by a password says so, and shows none", async ({ page }, testInfo) => {
  await openWith(page, testInfo, { "argocd/billing.yaml": `${BILLING}        password: Hunter2Xyz99\n` });
  const dialog = await openPatch(page);
  await expect(dialog).toContainText("The patch quotes secret values");
  await expect(dialog).not.toContainText("Hunter2Xyz99");
  await expect(button(dialog, "Download kubestamp.patch")).toBeEnabled();
});
