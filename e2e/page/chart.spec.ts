import { readFileSync } from "node:fs";
import {
  archive,
  BOOKSHOP,
  chartTab,
  clickOnSight,
  file,
  openFiles,
  setValues,
  shownEditor,
  shownLine,
  verifiedExport,
} from "./charts.ts";
import { notices } from "./form.ts";
import { DEPLOYMENT, openWith, ownerRule } from "./manifests.ts";
import { visitLater } from "./storage.ts";
import {
  button,
  choose,
  downloaded,
  drop,
  expect,
  expectAccessible,
  listed,
  objectCard,
  openPage,
  region,
  settled,
  stored,
  summary,
  test,
} from "./support.ts";

const preview = (page) => region(page, "Preview");

test("a dropped folder renders as it is typed into, with completion, hover and its own files", async ({ page }) => {
  await openWith(page, { rules: ownerRule() });
  await drop(page, [BOOKSHOP]);
  await expect(region(page, "Manifests")).toContainText("bookshop 1.2.0");
  await region(page, "Manifests").getByLabel("Release").fill("demo");
  await expect(listed(page)).toHaveText([/demo-web/, /demo-report/, /demo-web/]);

  await shownEditor(page).click();
  await page.keyboard.type("rep");
  const suggestions = page.locator(".suggest-widget");
  await expect(suggestions).toContainText("report");
  await page.keyboard.press("Enter");
  await expect(suggestions).toContainText("schedule");
  await page.keyboard.press("Enter");
  await expect(suggestions).toContainText("false");
  await page.keyboard.press("Enter");
  await expect(summary(page)).toHaveText("2 of 2 objects change");
  // Until the line is coloured it is one element, and a pointer that rests on that gets no hover.
  await shownEditor(page).getByText("enabled", { exact: true }).hover();
  await expect(page.locator(".monaco-hover:visible")).toContainText("Whether a CronJob sends the sales report.");

  await chartTab(page, "Values").press("ArrowRight");
  await expect(shownEditor(page)).toContainText("Labels for every object");
  await chartTab(page, "Rendered").click();
  await expect(shownEditor(page)).toContainText("name: demo-web");
  await button(objectCard(page, "Service demo-web"), "Show template").click();
  await expect(page.getByRole("combobox", { name: "File of the chart" })).toHaveValue(/service.yaml$/);
  await expect(shownLine(page)).toHaveText("2");
});

test("the example leads from a mistyped value to verified values, which merge and can be undone", async ({ page }) => {
  await openPage(page, "#example=chart");
  await expect(preview(page)).toContainText("The nearest key that the chart has is web.podAnnotations");
  await button(page, "Show line 6 of values.yaml").click();
  await expect(shownLine(page)).toHaveText("6");

  let dialog = await verifiedExport(page);
  await expect(dialog).toContainText("Values reach 4 of 5 changes");
  await dialog.getByRole("button", { name: "Show template report.yaml:14" }).click();
  await expect(shownLine(page)).toHaveText("14");

  dialog = await verifiedExport(page);
  await button(dialog, "Merge into my values").click();
  await expect(summary(page)).toHaveText("1 of 3 objects change");
  const merged = String(await downloaded(region(page, "Manifests"), "values.yaml"));
  expect(merged).toMatch(/^# Production\ncommonLabels:\n {2}team: "?shop"? # until the handover\n/);
  await button(notices(page), "Undo").last().click();
  await expect(summary(page)).toHaveText("3 of 3 objects change");
  await expect(shownEditor(page)).toContainText("team: books");
});

test("bad values keep the last good preview, and each error leads to its place", async ({ page }) => {
  await openPage(page, "#example=chart");
  for (const [values, message, leadsThere, line] of [
    ["web:\n  replicas: 2\nimage: [\n", "The values cannot be read", "Show line 3 of values.yaml", "3"],
    ["# Ours\nweb:\n  replicas: many\n", "web.replicas", "Line 3", "3"],
    ["image:\n  repository: ''\n", "Name an image in image.repository.", "Show template _helpers.tpl:15", "15"],
  ]) {
    await setValues(page, values);
    await expect(preview(page)).toContainText(message);
    await expect(preview(page)).toContainText("last good preview");
    await expect(summary(page)).toHaveText("3 of 3 objects change");
    await expect(preview(page)).not.toContainText("No problems");
    await button(preview(page), leadsThere).click();
    await expect(shownLine(page)).toHaveText(line);
  }
  await button(page, "Export…").click();
  await expect(page.getByRole("dialog")).toContainText("the last render that worked");
  await expect(button(page, "Merge into my values")).toBeDisabled();
});

test("a broken archive replaces nothing, and a missing dependency can be added", async ({ page }) => {
  await openPage(page, "#example=chart");
  const umbrella = await archive("umbrella", {}, "version: 1.0.0\ndependencies: [{ name: web, version: 1.0.0 }]\n");
  await openFiles(page, file("cut.tgz", umbrella.buffer.subarray(0, 40)));
  await expect(notices(page).getByRole("alert")).toContainText("cut.tgz");
  await expect(shownEditor(page)).toContainText("team: books");

  await openFiles(page, [umbrella, file("prod.yaml", "web:\n  name: ours\n"), file("rules.yaml", ownerRule())]);
  await expect(preview(page)).toContainText("web 1.0.0 is not in its charts/ folder");
  await expectAccessible(page);
  const template = DEPLOYMENT.replace("name: web", "name: {{ .Values.name }}");
  await openFiles(page, await archive("web", { "templates/web.yaml": template }));
  await expect(listed(page)).toHaveText([/Deployment ours/]);
});

test("a chart that never ends can be stopped, and else meets a limit", async ({ page }) => {
  await openWith(page, { rules: ownerRule() });
  const loop = "{{ range until 9999 }}{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}{{ end }}";
  const template = `${DEPLOYMENT}{{ if not .Values.done }}${loop}{{ end }}\n`;
  await clickOnSight(page, "Stop");
  await region(page, "Manifests")
    .locator("input[type=file]")
    .setInputFiles(await archive("slow", { "templates/a.yaml": template }));
  await button(preview(page), "Render again").click();
  await expect(preview(page)).toContainText("The chart goes past a limit", { timeout: 90_000 });
  await expect(button(preview(page), "Show template a.yaml:19")).toBeVisible();
  await setValues(page, "done: true\n");
  await expect(summary(page)).toHaveText("1 of 1 objects change");
});

test("values outlast the tab, and go into a link, only when that is ticked", async ({ page: first, browser }) => {
  let page = first;
  await openWith(page, { rules: ownerRule() });
  await drop(page, [BOOKSHOP]);
  await expect(summary(page)).toHaveText("3 of 3 objects change");
  const values = file("prod.yaml", "report:\n  enabled: false # hunter2\n");
  await openFiles(page, values);
  await expect(summary(page)).toHaveText("2 of 2 objects change");
  await expect.poll(() => stored(page)).toContain("leftOut");
  expect(await stored(page)).not.toContain("hunter2");
  page = await visitLater(page);
  await expect(summary(page)).toHaveText("3 of 3 objects change");

  await openFiles(page, values);
  await page.getByRole("checkbox", { name: "Keep for later visits" }).check();
  page = await visitLater(page);
  await expect(summary(page)).toHaveText("2 of 2 objects change");

  await button(page, "Share rules").click();
  const link = page.getByRole("textbox", { name: "Link" });
  const receiver = await browser.newPage();
  for (const [choice, seen] of [
    ["Include the chart", "The link lacks the sender's values"],
    ["Include my values", "2 of 2 objects change"],
  ]) {
    await expect(link).toHaveValue(/#v1=/);
    const before = await link.inputValue();
    await page.getByRole("checkbox", { name: choice }).check();
    await expect.poll(() => link.inputValue()).not.toMatch(new RegExp(`^$|^${before}$`));
    await receiver.goto(await link.inputValue());
    await expect(receiver.locator("body")).toContainText(seen);
  }
  await receiver.close();
});

test("beside a paste, Export asks for the chart and says how its render differs", async ({ page }) => {
  const render = readFileSync(new URL("../../public/examples/storefront.yaml", import.meta.url), "utf8");
  await openWith(page, { rules: ownerRule(), manifests: render.replace("replicas: 2", "replicas: 7") });
  await button(page, "Export…").click();
  const dialog = page.getByRole("dialog");
  const chooser = page.waitForEvent("filechooser");
  await button(dialog, "Open its folder").click();
  await (await chooser).setFiles(new URL("../charts/storefront", import.meta.url).pathname);
  await expect(dialog.getByText(/^Verified/)).toBeVisible();
  // Nothing in this paste names its release.
  await dialog.getByLabel("Release name", { exact: true }).fill("demo");
  await dialog.getByText("1 difference").click();
  await expect(dialog).toContainText("differs at spec.replicas");
});

test("an earlier version under Cluster is compared with the new one", async ({ page }) => {
  const claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\n";
  const old = { "templates/web.yaml": DEPLOYMENT.replaceAll("app: web", "app: old"), "templates/data.yaml": claim };
  await openWith(page, { rules: "" });
  await openFiles(page, await archive("web", { "templates/web.yaml": DEPLOYMENT }, "version: 2.0.0\n"));
  await page.getByRole("button", { name: /^Cluster/ }).click();
  await page
    .getByRole("dialog")
    .locator("input[type=file]")
    .setInputFiles(await archive("web", old));
  await expect(page.getByRole("dialog")).toContainText("web 1.0.0, rendered with its defaults");
  await expectAccessible(page);
  await button(page, "Done").click();
  await expect(listed(page)).toHaveText([/Deployment web/, /data removed/]);
  await expect(objectCard(page, "Deployment web").getByRole("deletion").first()).toContainText("app: old");
  await expectAccessible(page);

  await choose(page, "Rules alone");
  await expect(preview(page)).toContainText("1 compared with the deployed state, 1 removed");
  await expect(preview(page)).toContainText("warning · removed");
  await button(objectCard(page, "Deployment web"), "Show template web.yaml:8").click();
  await expect(shownLine(page)).toHaveText("8");
});

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 420],
]) {
  test(`a chart's parts pass axe and fit, in the ${colorScheme} theme at ${width} px`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await openPage(page, "#example=chart");
    await page.keyboard.press("Alt+1");
    for (const [tab, text] of [
      ["Values", "commonLabels"],
      ["Templates", "Deployment"],
    ]) {
      await chartTab(page, tab).click();
      await expect(shownEditor(page)).toContainText(text);
      await expectAccessible(page);
    }
    await expect(chartTab(page, "Rendered")).toBeInViewport({ ratio: 1 });
    await page.keyboard.press("Alt+3");
    await settled(page);
    await verifiedExport(page);
    await expectAccessible(page);
  });
}
