import { card, chooseFrom, expectSummary, notices, openText, renameRule, ruleNames } from "./form.ts";
import { configMap, joined, openWith, ownerRule, RELEASE } from "./manifests.ts";
import { button, expect, openPage, test } from "./support.ts";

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
  expect(await notices(page).textContent()).not.toContain("Changed the rules");
});
