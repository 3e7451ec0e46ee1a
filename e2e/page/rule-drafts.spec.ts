import { card, chooseFrom, linkTo, notices, pick, row, rulesPane, ruleText } from "./form.ts";
import { button, choose, expect, openPage, paste, settled, test } from "./support.ts";

const RULES = `version: 1
rules:
  - name: Owner
    labels:
      team: shop
      tier: gold
  - name: Patch
    match: { kinds: [Deployment] }
    patch:
      metadata:
        annotations:
          v: 1.10 # why
`;

const field = (page, name) => card(page, "Owner").getByRole("combobox", { name, exact: true }).last();
const patchBox = (page) => page.getByRole("textbox", { name: "Strategic merge patch" });

test.describe("the form", () => {
  test.beforeEach(({ page }) => openPage(page, linkTo({ rules: RULES })));

  test("keeps drafts through other edits, moves, a new layer, the YAML view and another rule set", async ({ page }) => {
    const slip = "spec:\n  replicas: 2\n   paused: true";
    await patchBox(page).fill(slip);
    await card(page, "Owner").getByRole("button", { name: "Add label" }).click();
    await page.keyboard.type("half");
    await page.keyboard.press("Escape");

    await card(page, "Patch").getByRole("textbox", { name: "Name of rule" }).fill("Renamed");
    await card(page, "Owner")
      .getByRole("button", { name: /^Move rule/ })
      .press("ArrowDown");
    await rulesPane(page).getByRole("button", { name: "Add layer" }).click();
    await choose(page, "YAML");
    await choose(page, "Form");
    await chooseFrom(page, "Rule sets", "New rule set");
    await expect(patchBox(page)).toHaveCount(0);
    await button(notices(page), "Undo").last().click();

    await expect(card(page, "Renamed").getByRole("textbox", { name: "Strategic merge patch" })).toHaveValue(slip);
    await expect(field(page, "Key")).toHaveValue("half");
    await field(page, "Value").pressSequentially("done");
    await expect(field(page, "Value")).toBeFocused();
    await expect.poll(() => ruleText(page)).toMatch(/v: 1.10 # why.*tier: gold\n +half: done\n/s);
  });

  test("undoes the typing in a half-filled row, and not the change before it", async ({ page }) => {
    await field(page, "Value").fill("silver");
    await page.keyboard.press("Escape");
    await card(page, "Owner").getByRole("button", { name: "Add label" }).click();
    await page.keyboard.insertText("half");
    await page.keyboard.press("ControlOrMeta+Z");
    await expect(field(page, "Key")).toHaveValue("");
    await expect.poll(() => ruleText(page)).toContain("tier: silver");
    await page.keyboard.press("ControlOrMeta+Shift+Z");
    await expect(field(page, "Key")).toHaveValue("half");
  });

  test("shows a patch with its comments, and takes quotes and comments", async ({ page }) => {
    await expect(patchBox(page)).toHaveValue("metadata:\n  annotations:\n    v: 1.10 # why");
    await patchBox(page).fill('metadata: # new\n  annotations:\n    v: "1.10" # why');
    await expect
      .poll(() => ruleText(page))
      .toBe(RULES.replace("1.10", '"1.10"').replace("metadata:", "metadata: # new"));
  });

  test("reads what is pasted into a key as YAML", async ({ page }) => {
    for (const text of ["helm.sh/chart: null", "a: b # why\nc: d"]) {
      await card(page, "Owner").getByRole("button", { name: "Add label" }).click();
      await paste(page, text);
      await page.keyboard.press("Escape");
    }
    await expect.poll(() => ruleText(page)).toMatch(/gold\n +helm.sh\/chart: null\n +a: b\n +c: d\n/);
    await expect(row(card(page, "Owner"), "Label")).toHaveCount(5);
  });

  test("removes one label for a double click", async ({ page }) => {
    await card(page, "Owner").getByRole("button", { name: "Remove label" }).first().dblclick();
    await settled(page);
    await expect(row(card(page, "Owner"), "Label")).toHaveCount(1);
  });

  test("takes Pod for Pod, and filters by hook", async ({ page }) => {
    await pick(page, card(page, "Owner"), "Add kind", "Pod");
    await pick(page, card(page, "Owner"), "Add exception", "true", "Hook");
    await expect.poll(() => ruleText(page)).toMatch(/kinds:\s+- Pod\n.*exclude:\s+hooks: true\n/s);
  });
});
