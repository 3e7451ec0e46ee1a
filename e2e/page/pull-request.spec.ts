import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { object, workload } from "../../core/test/objects.ts";
import { KUBESTAMP, kubestamp, start } from "../cli/run.ts";
import { commitAll } from "../releases/git.ts";
import { folderWith } from "./folders.ts";
import { application, CHART, openRepository, preview } from "./repositories.ts";
import { readable, savedForLater } from "./storage.ts";
import { button, drop, expect, region, test } from "./support.ts";

const review = (page) => region(page, "Review");
const verdict = (page) => review(page).getByRole("status");
const rows = (page) => page.getByRole("navigation", { name: "Changed releases" }).getByRole("button");

const web = (app, image) =>
  workload("Deployment", "web")
    .replaceAll("app: web", `app: ${app}`)
    .replace(/image: [^\s,}]+/, `image: "${image}"`);
const secret = (text) => object("v1 Secret db", `stringData: { password: ${text} }`);
const FAULTY = object("v1 ConfigMap old", "", "labels: { a: 'not valid' }");

const BEFORE = {
  ...CHART,
  "argocd/mailer.yaml": application("mailer"),
  "argocd/shop.yaml": application("shop", "path: shop"),
  "argocd/db.yaml": `${application("db", "path: db")}  syncPolicy: { automated: { prune: true } }\n`,
  "shop/all.yaml": web("web", "web:1") + FAULTY,
  "db/secret.yaml": secret("hunter-old-one"),
  "db/claim.yaml": object("v1 ConfigMap data"),
};
const { "db/claim.yaml": _deleted, ...kept } = BEFORE;
const AFTER = { ...kept, "shop/all.yaml": web("shop", "web:2") + FAULTY, "db/secret.yaml": secret("hunter-new-one") };

/** A git repository in which these files are edited since the tag `deployed`. */
function checkout(testInfo, before, after) {
  const folder = folderWith(testInfo.outputPath("deploy"), before);
  commitAll(folder, "deployed");
  for (const name of Object.keys(before)) rmSync(join(folder, name));
  return folderWith(folder, after);
}

/** Opens `kubestamp ui`, and expects the verdict that `check` gives for the same flags. */
async function openWithCommand(page, cwd, flags) {
  const server = start([...KUBESTAMP, "ui", "--no-open", "--port", "0", ...flags], { cwd });
  try {
    const line = await new Promise((resolve) => server.stdout.once("data", resolve));
    await page.goto(/http\S+/.exec(String(line))[0]);
    const { headline, counts } = JSON.parse(
      (await kubestamp(["check", ...flags, "--format", "json"], { cwd })).stdout,
    ).verdict;
    await expect(verdict(page)).toHaveText(headline + counts);
    await page.reload();
    await expect(verdict(page)).toHaveText(headline + counts);
    // The page loads its parts on demand, so the server stays.
    return () => server.kill();
  } catch (error) {
    server.kill();
    throw error;
  }
}

let stop = () => {};
test.afterEach(() => stop());

test("a second folder under Cluster gives the review, which a reload keeps", async ({ page }, testInfo) => {
  const { folder } = await openRepository(page, testInfo, AFTER, "version: 1\nrules: []\n");
  await page.getByRole("button", { name: /^Cluster/ }).click();
  await expect(page.getByRole("dialog")).toContainText("second checkout");
  await drop(page, [folderWith(testInfo.outputPath("other"), { "a.yaml": FAULTY })]);
  await expect(page.getByText(/has no file of/)).toBeVisible();
  await drop(page, [folderWith(testInfo.outputPath("main"), BEFORE)]);
  await expect(page.getByRole("dialog")).toContainText("Clear");
  await button(page, "Done").click();

  await expect(verdict(page)).toContainText("Do not merge: 1 object would be refused, 1 object would be deleted");
  await expect(verdict(page)).toContainText("2 of 3 releases change");
  await expect(verdict(page)).toContainText("1 preexisting finding");
  await expect(review(page)).toContainText("ConfigMap data db");
  await expect(review(page)).toContainText("web:1 → web:2");
  await expect(review(page)).not.toContainText("not valid");
  await expect(rows(page)).toHaveText([/^shop.*1 changed/, /^db.*1 deleted/]);

  await rows(page).first().click();
  await expect(review(page).locator("ins", { hasText: "web:2" })).toBeVisible();
  await rows(page).last().click();
  await expect(review(page).locator("ins", { hasText: "password" })).toBeVisible();
  await expect(preview(page)).not.toContainText("hunter");

  await savedForLater(page);
  expect(await readable(page)).not.toContain("hunter");
  await page.reload();
  await expect(verdict(page)).toContainText("Do not merge");

  await page.getByRole("radio", { name: "Rules alone" }).click();
  await expect(preview(page)).toContainText("Do not merge");
  await page.getByRole("radio", { name: "Review" }).click();
  await drop(page, [folderWith(folder, BEFORE)]);
  await expect(verdict(page)).toContainText("No object changes");
});

test("`ui --releases --against-ref` shows what `check` says", async ({ page }, testInfo) => {
  stop = await openWithCommand(page, checkout(testInfo, BEFORE, AFTER), [
    "--releases",
    ".",
    "--against-ref",
    "deployed",
  ]);
  await expect(preview(page)).toContainText("against deployed");
  await expect(rows(page)).toHaveCount(2);
});

test("`ui --releases --against` sees a change to a release that cannot be checked", async ({ page }, testInfo) => {
  const files = (text) => ({
    "argocd/a.yaml": application("a", "path: own\nplugin: { name: mine }"),
    "own/input.txt": text,
  });
  const [now, old] = ["new", "old"].map((name) => folderWith(testInfo.outputPath(name), files(name)));
  stop = await openWithCommand(page, now, ["--releases", ".", "--root", ".", "--against", old]);
  await expect(verdict(page)).toContainText("Not fully checked");
});

test("`ui --chart --against-ref` shows the diff, without a generated password", async ({ page }, testInfo) => {
  const chart = (version, image) => ({
    "chart/Chart.yaml": `apiVersion: v2\nname: app\nversion: ${version}\n`,
    "chart/templates/all.yaml":
      web("web", "{{ .Values.image }}") + secret("RANDOM").replace("RANDOM", "{{ randAlpha 20 }}"),
    "prod.yaml": `image: ${image}\nunused: true\n`,
  });
  const cwd = checkout(testInfo, chart("1.0.0", "web:1"), chart("1.1.0", "web:2"));
  stop = await openWithCommand(page, cwd, ["--chart", "chart", "-f", "prod.yaml", "--against-ref", "deployed"]);
  await expect(verdict(page)).toContainText("Nothing is refused or deleted");
  await expect(review(page).locator("ins")).toHaveText([/web:2/]);
  await page.getByRole("radio", { name: "Objects" }).click();
  await expect(page.getByRole("article", { name: "Deployment web" })).toBeVisible();
});

test("`ui FILE --against-ref` counts what was wrong before apart", async ({ page }, testInfo) => {
  const files = (image) => ({ "shop/all.yaml": web("web", image) + FAULTY });
  stop = await openWithCommand(page, checkout(testInfo, files("web:1"), files("web:2")), [
    "shop",
    "--against-ref",
    "deployed",
  ]);
  await expect(verdict(page)).toContainText("1 preexisting finding");
  await review(page).getByText("Preexisting findings").click();
  await expect(review(page)).toContainText("not valid");
});

test("the command's review follows the deployed side's own link, and gets past its broken settings", async ({
  page,
}, testInfo) => {
  const files = { "a/web.yaml": web("a", "web:1"), "b/web.yaml": web("b", "web:1") };
  const folder = folderWith(testInfo.outputPath("deploy"), { ...files, ".kubestamp.yaml": "rots: []" });
  symlinkSync("a", join(folder, "current"));
  commitAll(folder, "deployed");
  for (const name of ["current", ".kubestamp.yaml"]) rmSync(join(folder, name));
  symlinkSync("b", join(folder, "current"));
  stop = await openWithCommand(page, folder, ["--releases", "current", "--against-ref", "deployed"]);
  await expect(verdict(page)).toContainText("Do not merge: 1 object would be refused, 1 warning");
  await expect(review(page)).toContainText("searched with those of the new side");
});
