import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execute, KUBESTAMP, kubestamp, start } from "../cli/run.ts";
import {
  button,
  downloaded,
  drop,
  expect,
  expectAccessible,
  listed,
  openPage,
  region,
  stored,
  test,
} from "./support.ts";

const EXAMPLE = fileURLToPath(new URL("../../examples/gitops", import.meta.url));

const REMOTE = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: remote }
spec: { source: { repoURL: "https://charts.example.com", chart: worker, targetRevision: 1.0.0 } }
`;

/** The example with one more release, whose chart is in a folder beside it. */
async function repository(testInfo) {
  const [folder, charts] = [testInfo.outputPath("gitops"), testInfo.outputPath("charts")];
  cpSync(EXAMPLE, folder, { recursive: true });
  writeFileSync(join(folder, "argocd/remote.yaml"), REMOTE);
  mkdirSync(charts);
  mkdirSync(join(folder, ".git"));
  await execute(["tar", "czf", join(charts, "worker-1.0.0.tgz"), "-C", join(folder, "charts"), "worker"]);
  return {
    folder,
    charts,
    flags: ["--releases", folder, "--root", folder, "--charts", charts, "-r", join(folder, "rules.yaml")],
  };
}

const releases = (page) => page.getByRole("list", { name: "Releases" }).getByRole("button");

test("a dropped repository lists its releases, reviews each, and gives the command's patch", async ({
  page,
}, testInfo) => {
  const { folder, charts, flags } = await repository(testInfo);
  await openPage(page);
  await drop(page, [folder]);
  await expect(releases(page)).toHaveCount(5);
  await drop(page, [join(folder, "rules.yaml")]);
  await expect(region(page, "Manifests")).toContainText(
    "4 of 5 releases checked, 1 not checked; 10 of 10 objects change",
  );

  await releases(page).filter({ hasText: "remote" }).click();
  await expect(region(page, "Preview")).toContainText("Download worker-1.0.0.tgz");
  await expect(region(page, "Preview")).not.toContainText("No problems");
  await button(page, "Copy the helm commands").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    "helm pull worker --repo https://charts.example.com --version 1.0.0\n",
  );
  await drop(page, [join(charts, "worker-1.0.0.tgz")]);
  await expect(region(page, "Manifests")).toContainText("5 releases; 12 of 12 objects change");

  await releases(page).filter({ hasText: "staging/web" }).click();
  await expect(listed(page)).toHaveText([/Deployment web/, /CronJob web-sitemap/, /Service web/]);
  await expectAccessible(page);

  await button(page, "Export…").click();
  const patch = await downloaded(page.getByRole("dialog"), "kubestamp.patch");
  expect(patch.toString()).toContain("+++ b/flux/staging/web.yaml");
  // The command counts paths from the git root, which would otherwise be that of this project.
  await execute(["git", "init", folder]);
  expect(patch.toString()).toBe((await kubestamp(["values", ...flags])).stdout);
  await expectAccessible(page);

  expect(await stored(page)).not.toContain(
    Buffer.from(readFileSync(join(folder, "argocd/billing.yaml"))).toString("base64url"),
  );
  await page.reload();
  await expect(releases(page)).toHaveCount(5);
  await expect(listed(page)).toHaveText([/Deployment web/, /CronJob web-sitemap/, /Service web/]);
});

test("one folder of a repository can be chosen, and a rule need not match in every release", async ({
  page,
}, testInfo) => {
  const { folder } = await repository(testInfo);
  writeFileSync(join(folder, "rules.yaml"), "version: 1\nrules: [{ match: { kinds: CronJob }, labels: { a: b } }]\n");
  await openPage(page);
  await drop(page, [folder]);
  await page.getByLabel("Folder with the releases").selectOption("flux/production");
  await drop(page, [join(folder, "rules.yaml")]);
  await expect(releases(page)).toHaveText([/^web .*1 of 3 change/, /^mailer .*0 of 2 change/]);
  await releases(page).last().click();
  await expect(region(page, "Preview")).toContainText("0 of 2 objects change");
  await expect(region(page, "Preview")).toContainText("No problems");
});

test("the release on show stays when another folder gives it another name", async ({ page }, testInfo) => {
  const { folder } = await repository(testInfo);
  await openPage(page);
  await drop(page, [folder]);
  await releases(page).filter({ hasText: "mailer" }).click();
  await page.getByLabel("Folder with the releases").selectOption("flux/production");
  await expect(releases(page)).toHaveCount(2);
  await expect(releases(page).last()).toHaveAttribute("aria-current", "true");

  await releases(page).first().click();
  await page.getByLabel("Folder with the releases").selectOption("");
  await expect(releases(page).filter({ hasText: "production/web" })).toHaveAttribute("aria-current", "true");
});

test("a finding about the whole repository comes with its remedy", async ({ page }, testInfo) => {
  const { folder } = await repository(testInfo);
  writeFileSync(join(folder, "argocd/shop.yaml"), "apiVersion: v1\nkind: Namespace\nmetadata: { name: shop }\n");
  await openPage(page);
  await drop(page, [folder]);
  await expect(region(page, "Manifests")).toContainText(
    "open their files as plain manifests. “Open as plain files” is",
  );
});

test("many releases are checked by several workers, open on one that renders, and can be filtered", async ({
  page,
}, testInfo) => {
  const { folder } = await repository(testInfo);
  const billing = readFileSync(join(folder, "argocd/billing.yaml"), "utf8");
  const copies = Array.from({ length: 12 }, (_, index) => billing.replace("billing", `copy-${index}`));
  writeFileSync(join(folder, "argocd/a.yaml"), [REMOTE.replace("remote", "first"), ...copies].join("---\n"));
  await openPage(page);
  await drop(page, [folder]);
  await expect(region(page, "Manifests")).toContainText("16 of 18 releases checked, 2 not checked");
  await expect(releases(page).first()).toHaveAttribute("aria-current", "true");
  await expect(releases(page).last()).toContainText("not checked");
  await page.getByLabel("Filter the releases").fill("COPY-1");
  await expect(releases(page)).toHaveText([/^copy-1 /, /^copy-10 /, /^copy-11 /]);
});

test("`kubestamp ui --releases` hands the page the repository and its remote charts", async ({ page }, testInfo) => {
  const server = start([...KUBESTAMP, "ui", "--no-open", "--port", "0", ...(await repository(testInfo)).flags]);
  try {
    const line = await new Promise((resolve) => server.stdout.once("data", resolve));
    await page.goto(/http\S+/.exec(String(line))[0]);
    await expect(region(page, "Manifests")).toContainText("5 releases; 12 of 12 objects change");
  } finally {
    server.kill();
  }
});

test("a dropped checkout is searched as the command searches it", async ({ page }, testInfo) => {
  const { folder, flags } = await repository(testInfo);
  const billing = readFileSync(join(folder, "argocd/billing.yaml"), "utf8");
  writeFileSync(
    join(folder, "argocd/remote.yaml"),
    billing.replace("billing", "vendor").replace("deployments", "other"),
  );
  writeFileSync(join(folder, "argocd/scratch.yaml"), billing.replace("billing", "scratch"));
  writeFileSync(
    join(folder, "flux/worker.yaml"),
    "{ apiVersion: apps/v1, kind: Deployment, metadata: { name: worker } }",
  );
  writeFileSync(join(folder, ".gitignore"), "scratch.yaml\nbilling.yaml\nvalues/\n");
  const remote = ["remote", "add", "origin", "https://git.example.com/deployments.git"];
  for (const args of [["init"], remote, ["add", "-f", "argocd/billing.yaml"]])
    await execute(["git", "-C", folder, ...args]);
  const summary = "4 of 5 releases checked, 1 not checked, 1 other source not checked";
  expect((await kubestamp(["check", ...flags])).stdout).toContain(summary);

  await openPage(page);
  await drop(page, [folder]);
  await expect(region(page, "Manifests")).toContainText(summary);
  await releases(page).filter({ hasText: "vendor" }).click();
  await expect(region(page, "Preview")).toContainText("which is another repository");
});
