import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { strFromU8, unzipSync } from "fflate";
import { BOOKSHOP } from "./charts.ts";
import { openWith, ownerRule } from "./manifests.ts";
import {
  button,
  choose,
  clipboard,
  downloaded,
  drop,
  expect,
  expectAccessible,
  openPage,
  region,
  settled,
  test,
} from "./support.ts";

const QUEUE_OPERATOR = fileURLToPath(new URL("../charts/queue-operator", import.meta.url));

async function patchTab(page) {
  await button(page, "Export…").click();
  const dialog = page.getByRole("dialog", { name: "Export" });
  await dialog.getByRole("tab", { name: "Chart patch" }).click();
  return dialog;
}

test("the patch shows as a diff with what it makes reachable, and its download applies", async ({ page }, info) => {
  await openPage(page, "#example=chart");
  const dialog = await patchTab(page);
  await expect(dialog).toContainText("lets values make 1 more change");
  await expect(dialog).toContainText("Values reach 5 of 5 changes");
  await expect(dialog).toContainText("switched off are out of scope");
  await expect(dialog.getByRole("article", { name: "templates/report.yaml" }).locator("ins").first()).toContainText(
    ".Values.",
  );
  await expectAccessible(page);

  const files = unzipSync(await downloaded(dialog, "kubestamp-chart-patch.zip"));
  const patch = strFromU8(files["kubestamp-chart-patch/chart.patch"]);
  cpSync(BOOKSHOP, info.outputPath("chart"), { recursive: true });
  execFileSync("git", ["apply", "-"], { cwd: info.outputPath("chart"), input: patch });
  await button(dialog, "Copy").click();
  await expect.poll(() => clipboard(page)).toBe(patch);

  await choose(page, "values.yaml");
  await expect(dialog.getByRole("figure")).toHaveText(strFromU8(files["kubestamp-chart-patch/values.yaml"]));
});

test("files in crds/ move only when asked, and show by their changed lines", async ({ page }) => {
  await openWith(page, { rules: ownerRule() });
  await drop(page, [QUEUE_OPERATOR]);
  await expect(region(page, "Manifests")).toContainText("queue-operator");
  await settled(page);
  const dialog = await patchTab(page);
  await expect(dialog).toContainText("2 changes are out of reach");

  await dialog.getByRole("checkbox", { name: "into templates" }).check();
  const moved = dialog.getByRole("article", { name: "templates/crds/queues.yaml" });
  await expect(moved).toContainText("moved from crds/queues.yaml");
  await expect(moved.locator("del")).toHaveCount(0);
  await expect(dialog).toContainText("Helm must be made their owner");
  await expect(dialog).not.toContainText("out of reach");
});

test("pasted manifests are asked for their chart", async ({ page }) => {
  await openPage(page, "#example=storefront");
  const dialog = await patchTab(page);
  await expect(dialog).toContainText("A patch needs the chart itself");
  await expect(button(dialog, "Open the chart's archive")).toBeVisible();
});
