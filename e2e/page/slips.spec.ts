import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { inflateRawSync } from "node:zlib";
import { file, openFiles } from "./charts.ts";
import { chooseFrom, linkTo, notices, previewPane, renameRule, SECRET } from "./form.ts";
import {
  button,
  clipboard,
  drop,
  editorIn,
  expect,
  expectAccessible,
  objectCard,
  openPage,
  region,
  settled,
  stored,
  test,
} from "./support.ts";

async function manageRuleSets(page) {
  await chooseFrom(page, "Rule sets", /^Name, copy/);
  return page.getByRole("dialog", { name: "Saved on this device" });
}

const savedNames = (page) =>
  page.evaluate(() =>
    Object.keys(localStorage)
      .flatMap((key) => (key.startsWith("kubestamp.rule-set.") ? JSON.parse(localStorage[key]).name : []))
      .sort(),
  );

test.describe("saved rule sets", () => {
  test.beforeEach(async ({ page }) => {
    await openPage(page);
    await renameRule(page, "Mine");
  });

  test("neither a double click nor Enter twice passes the question before forgetting", async ({ page }) => {
    const dialog = await manageRuleSets(page);
    const forget = button(dialog, "Forget everything");
    for (const width of [1440, 360]) {
      await page.setViewportSize({ width, height: 800 });
      for (const share of [0.05, 0.5, 0.95]) {
        await forget.dblclick({ position: { x: (await forget.boundingBox()).width * share, y: 10 } });
        await button(dialog, "Keep them").click({ timeout: 10_000 });
      }
    }
    await expect(forget).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(button(dialog, "Keep them")).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(forget).toBeFocused();
    expect(await savedNames(page)).toHaveLength(1);
  });

  test("a name that is taken leaves the old one, and not the letters typed before", async ({ page }) => {
    const dialog = await manageRuleSets(page);
    const names = dialog.getByRole("textbox", { name: "Name", exact: true });
    await names.fill("Production");
    await button(dialog, "Save a copy of the open rules").click();
    await names.first().fill("Staging");
    await names.first().blur();
    await names.first().clear();
    await names.first().pressSequentially("Production");
    await expect(dialog).toContainText("Another has this name");
    expect(await savedNames(page)).toEqual(["Production", "Staging"]);
  });

  test("a rule set that another tab deletes can be saved again", async ({ page, context }) => {
    const other = await context.newPage();
    await openPage(other);
    const [here, there] = [await manageRuleSets(page), await manageRuleSets(other)];
    await there.getByRole("button", { name: /^Delete / }).click();
    await expect(notices(page)).toContainText("Another tab deleted “Reloader on workloads”");
    await expect(here.getByRole("listitem")).toContainText("Deleted");
    await button(notices(page), "Save them again").click();
    await expect(here.getByRole("listitem")).toContainText("Open now");
    expect(await savedNames(page)).toEqual(["Reloader on workloads"]);
  });
});

test("a Secret that takes the place of a revealed one stays masked", async ({ page }) => {
  const next = SECRET.replace("db", "api").replace("hunter2", "swordfish");
  const rules = "rules:\n  - patch: { stringData: { user: me } }\n";
  await openPage(page, linkTo({ rules, manifests: `${SECRET}---\n${next}` }));
  await button(objectCard(page, "Secret db"), "Reveal Secret values").click();
  await expect(previewPane(page)).toContainText("hunter2");
  await editorIn(page, "Manifests").click();
  await page.keyboard.press("ControlOrMeta+Home");
  for (const _ of SECRET.split("\n")) await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("Delete");
  await expect(objectCard(page, "Secret db")).toHaveCount(0);
  await settled(page);
  await expect(button(objectCard(page, "Secret api"), "Reveal Secret values")).toBeVisible();
  await expect(previewPane(page)).not.toContainText("swordfish");
});

test("values files in a chart's folder are stored and shared only as the user's values are", async ({ page }, info) => {
  const files = {
    "Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
    "values.yaml": "password: none\n",
    "values-prod.yaml": "password: hunter2\n",
    "templates/map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\n",
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(info.outputPath("shop", path)), { recursive: true });
    writeFileSync(info.outputPath("shop", path), text);
  }
  const packed = Buffer.from(files["values-prod.yaml"]).toString("base64url");
  await openPage(page);
  await drop(page, [info.outputPath("shop")]);
  await expect.poll(() => stored(page)).toContain("/Chart.yaml");
  expect(await stored(page)).not.toContain(packed);

  await button(page, "Share rules").click();
  const dialog = page.getByRole("dialog");
  const link = async () => {
    await dialog.getByRole("button", { name: /^Cop/ }).click();
    return inflateRawSync(Buffer.from((await clipboard(page)).split("#v1=")[1], "base64url")).toString();
  };
  await dialog.getByText(/^Include the chart/).click();
  await expect.poll(link).toContain("/Chart.yaml");
  expect(await link()).not.toContain(packed);
  await dialog.getByText(/^Include my values/).click();
  await expect.poll(link).toContain(packed);
  await page.keyboard.press("Escape");

  await region(page, "Manifests").getByText("Keep for later visits").click();
  await expect.poll(() => stored(page)).toContain(packed);
});

test("further files join the open manifests", async ({ page }) => {
  const map = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
  async function add(picked) {
    const choosing = page.waitForEvent("filechooser");
    await button(page, "Add files").click({ timeout: 10_000 });
    await (await choosing).setFiles(picked);
  }
  await openPage(page);
  await openFiles(page, [file("map.yaml", map("first"))]);
  await add(file("map.yaml", map("second")));
  await expect(region(page, "Manifests")).toContainText("2 objects");
  await expect(editorIn(page, "Manifests")).toContainText("second");
  await expect(notices(page)).toContainText("Added map-2.yaml");
  await expectAccessible(page);
  await add(file("values.yaml", "password: hunter2\n"));
  await expect(notices(page)).toContainText("values.yaml holds no manifests");
  await button(page, "Bring back the previous manifests").click();
  await expect(region(page, "Manifests")).toContainText("1 object");
});
