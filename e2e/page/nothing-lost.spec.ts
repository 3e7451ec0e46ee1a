import { card, chooseFrom, expectSummary, linkTo, notices, openText, renameRule, ruleNames, SECRET } from "./form.ts";
import { configMap, joined, openWith, ownerRule, RELEASE } from "./manifests.ts";
import { visitLater } from "./storage.ts";
import { button, editorIn, expect, openPage, paste, region, stored, summary, test } from "./support.ts";

const TWO_MAPS = joined(configMap("a"), configMap("b"));

const manifestsAreSaved = (page) =>
  expect.poll(() => page.evaluate(() => sessionStorage.getItem("kubestamp.tab") ?? "")).toContain('"manifests":"');

test("a file that is opened while the first example still loads stays, and is saved", async ({ page }) => {
  const held = [];
  await page.route("**/examples/*.yaml", (route) => held.push(route));
  await page.goto("./");
  await expect.poll(() => held.length).toBe(1);
  await openText(page, TWO_MAPS);
  await expect(notices(page)).toContainText("Opened");
  await held[0].continue();
  await expectSummary(page, "0 of 2 objects change");
  await manifestsAreSaved(page);
});

test("opened manifests are saved without waiting for a pause", async ({ page }) => {
  await page.clock.install({ time: 0 });
  await openPage(page);
  await page.clock.pauseAt(3_600_000);
  await openText(page, TWO_MAPS);
  await manifestsAreSaved(page);
  await page.clock.resume();
  await page.reload();
  await expectSummary(page, "0 of 2 objects change");
});

test("a new rule set that starts like an earlier one does not overwrite it", async ({ page }) => {
  await openPage(page);
  for (let round = 0; round < 2; round++) {
    await chooseFrom(page, "Rule sets", "New rule set");
    await chooseFrom(page, "Add rule", /^Reload on config change/);
    await expect(card(page, "Reload on config change")).toBeVisible();
  }
  await renameRule(page, "Second");
  await chooseFrom(page, "Rule sets", /^My rules(?! 2)/);
  await expect.poll(() => ruleNames(page)).toEqual(["Reload on config change"]);
});

test("the offer to undo a fix ends with the next edit, which it would take along", async ({ page }) => {
  await openWith(page, { rules: ownerRule("object, pods, selectors"), manifests: RELEASE });
  const fix = page.getByRole("button", { name: "Leave selectors out" }).first();
  await fix.click();
  await expectSummary(page, "No problems");
  await button(notices(page), "Undo").last().click();
  await expectSummary(page, "1 error");

  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await fix.click();
  await expect(notices(page)).toContainText("Changed the rules");
  await renameRule(page, "Mine");
  // Sooner than the notice would go by itself.
  await expect(notices(page)).not.toContainText("Changed the rules", { timeout: 10_000 });
});

test("undo stops at the open rule set, whose name is in view", async ({ page }) => {
  await openPage(page);
  await renameRule(page, "Production");
  await chooseFrom(page, "Examples", /^One label/);
  await expect(region(page, "Rules")).toContainText("One label on everything");
  await renameRule(page, "Staging");
  await summary(page).click();
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press("ControlOrMeta+Z");
  await expect.poll(() => ruleNames(page)).toEqual(["Owner"]);
  await page.reload();
  await chooseFrom(page, "Rule sets", /^Reloader on workloads/);
  await expect.poll(() => ruleNames(page)).toContain("Production");
});

test("all that a link replaced comes back after opening it twice and reloading", async ({ page }) => {
  const against = [{ name: "live.yaml", text: RELEASE }];
  await openWith(page, { rules: ownerRule(), manifests: RELEASE, against, namespace: "shop", deployer: "argocd" });
  for (let times = 0; times < 2; times++) await openPage(page, linkTo({ rules: "", manifests: TWO_MAPS }));
  await expect.poll(() => page.evaluate(() => sessionStorage.getItem("kubestamp.tab"))).toContain("replacedAt");
  await expect.poll(() => stored(page)).toContain("name: b");
  await page.reload();
  await expectSummary(page, "0 of 2 objects change");
  await button(page, "Bring back the previous manifests").click();
  await expectSummary(page, "3 of 3 objects change");
  await expect(page.getByRole("button", { name: /^Cluster/ })).toContainText("-n shop, argocd, deployed state");
});

test("a stray paste of a word replaces nothing, and every real one can be taken back", async ({ page }) => {
  await openWith(page, { rules: ownerRule(), manifests: RELEASE });
  await paste(page, "word");
  await expect(notices(page)).toContainText("nothing was replaced");
  await paste(page, TWO_MAPS);
  await expectSummary(page, "2 of 2 objects change");
  await paste(page, configMap("c"));
  await chooseFrom(page, "Earlier inputs", /^link.yaml/);
  await expectSummary(page, "3 of 3 objects change");
});

test("a Secret in the deployed state costs a later visit only that state", async ({ page }) => {
  await openWith(page, { rules: ownerRule(), manifests: RELEASE, against: [{ name: "live.yaml", text: SECRET }] });
  const later = await visitLater(page);
  expect(await stored(later)).not.toContain("hunter2");
  await expectSummary(later, "3 of 3 objects change");
  await expectSummary(later, "The deployed state was not kept");
  await expectSummary(later, "A part of the input is missing");
  await button(later, "Go on without").click();
  await expectSummary(later, "No problems");
});

test("a deleted rule set can be restored after a copy is saved, and no two share a name", async ({ page }) => {
  await openPage(page);
  await renameRule(page, "Mine");
  await chooseFrom(page, "Rule sets", /^Name, copy/);
  await button(page, "Delete Reloader on workloads").click();
  await button(page, "Save the open rules").click();
  await button(page, "Restore Reloader on workloads").click();
  const names = page.getByRole("textbox", { name: "Name", exact: true });
  await expect(names.last()).toHaveValue("Reloader on workloads 2");
  await names.last().fill("Reloader on workloads");
  await expect(page.getByRole("dialog")).toContainText("Another has this name");
});

test("a paste replaces the example also after a key was typed and deleted, and starts at the top", async ({ page }) => {
  await openPage(page);
  await editorIn(page, "Manifests").click();
  for (const key of ["ControlOrMeta+End", "x", "Backspace"]) await page.keyboard.press(key);
  await paste(page, RELEASE);
  await expect(summary(page)).toContainText("of 3 objects");
  await expect(editorIn(page, "Manifests")).toContainText("kind: Deployment");
});
