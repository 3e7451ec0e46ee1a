import { card, chooseFrom, expectSummary, linkTo, notices, pick, row, ruleNames, rulesPane, ruleText } from "./form.ts";
import { expect, test } from "./support.ts";

const RULES = `version: 1
layers:
  - name: base
    rules:
      # Asked for by the audit.
      - name: Owner
        labels:
          team: shop # for now
          tier: gold
      - name: Second
  - name: top
    rules:
      - name: Third
`;

test.beforeEach(async ({ page }) => {
  await page.goto(linkTo({ rules: RULES }));
  await expectSummary(page, "9 of 9 objects change");
});

const field = (page, name, index = 0) => card(page, "Owner").getByRole("combobox", { name }).nth(index);

test("typing keeps the focus, every character and the comments, and can be undone", async ({ page }) => {
  await field(page, "Value").selectText();
  await page.keyboard.type('a: "b" #c, null ');
  await expect(field(page, "Value")).toBeFocused();
  await expect(field(page, "Value")).toHaveValue('a: "b" #c, null ');
  await field(page, "Value").fill("store");
  await field(page, "Key").selectText();
  // On its way, the key is that of the next row.
  await page.keyboard.type("tier-owner");
  await expect.poll(() => ruleText(page)).toBe(RULES.replace("team: shop", "tier-owner: store"));

  await page.keyboard.press("Escape");
  const undo = page.getByRole("button", { name: "Undo rule change" });
  while ((await ruleText(page)) !== RULES) await undo.click();
  await expect(field(page, "Key")).toHaveValue("team");
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await expect.poll(() => ruleText(page)).not.toBe(RULES);
});

test("a half-filled row changes nothing", async ({ page }) => {
  await field(page, "Key").click();
  await page.keyboard.press("End");
  for (const _letter of "team") await page.keyboard.press("Backspace");
  await page.keyboard.press("Escape");
  await expect(card(page, "Owner")).toContainText("Not applied yet. Enter a key.");
  await expect.poll(() => ruleText(page)).toBe(RULES);

  await card(page, "Owner").getByRole("button", { name: "Add label" }).click();
  await page.keyboard.type("helm.sh/chart");
  await page.keyboard.press("Escape");
  await expect(card(page, "Owner")).toContainText("Enter a value.");
  await expect.poll(() => ruleText(page)).toBe(RULES);

  await card(page, "Second").getByRole("checkbox").uncheck();
  await expect(field(page, "Key", 2)).toHaveValue("helm.sh/chart");
  await field(page, "Operation", 2).selectOption("remove");
  await expect.poll(() => ruleText(page)).toMatch(/tier: gold\n +helm.sh\/chart: null\n/);
});

test("rules and layers are moved, copied, switched off and deleted by keyboard", async ({ page }) => {
  await card(page, "Owner")
    .getByRole("button", { name: /^Move rule/ })
    .focus();
  for (const _step of [1, 2, 3]) await page.keyboard.press("ArrowDown");
  await expect.poll(() => ruleNames(page)).toEqual(["Second", "Third", "Owner"]);
  await expect.poll(() => ruleText(page)).toMatch(/Third\n +# Asked for by the audit.\n +- name: Owner/);

  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await expectSummary(page, "0 of 9 objects change");

  await card(page, "Owner").getByRole("button", { name: "More for this rule" }).press("Enter");
  await page.getByRole("menuitem", { name: "Duplicate" }).press("Enter");
  await expect(card(page, "Owner copy").getByRole("textbox", { name: "Name of rule" })).toBeFocused();
  await page.keyboard.type("My twin");
  await row(page, "Layer top")
    .getByRole("button", { name: /^Move layer/ })
    .press("ArrowUp");
  await expect.poll(() => ruleNames(page)).toEqual(["Third", "Owner", "My twin", "Second"]);

  await row(page, "Layer top").getByRole("button", { name: "More for this layer" }).press("Enter");
  await page.getByRole("menuitem", { name: "Delete" }).press("Enter");
  await expect(row(page, "Layer base").getByRole("button", { name: /^Move layer/ })).toBeFocused();
  await expect.poll(() => ruleNames(page)).toEqual(["Second"]);
  await page.keyboard.press("ControlOrMeta+Z");
  await expect.poll(() => ruleNames(page)).toEqual(["Third", "Owner", "My twin", "Second"]);
});

test("a rule is dragged to another place", async ({ page }) => {
  await card(page, "Second")
    .getByRole("button", { name: /^Move rule/ })
    .dragTo(card(page, "Owner"));
  await expect.poll(() => ruleNames(page)).toEqual(["Second", "Owner", "Third"]);
});

test("filters come from the input, and the count says why an object is left out", async ({ page }) => {
  const owner = card(page, "Owner");
  await pick(page, owner, "Add kind", "service");
  await expect(row(owner, "Match").getByRole("button", { name: "Service 3" })).toBeVisible();
  await pick(page, owner, "Add exception", "app.kubernetes.io/component=cache", "Label");
  await owner.getByRole("button", { name: "2 objects" }).click();
  await page.getByRole("textbox", { name: "Find an object" }).fill("service cache");
  await expect(page.getByRole("list", { name: "Objects" }).getByRole("listitem")).toHaveText([/demo-cache.*exclude/i]);
  await page.keyboard.press("Escape");

  await pick(page, owner, "Add filter", "a in (", "Label");
  await expect(notices(page).getByRole("alert")).toContainText("The rules were not changed");
  await owner.getByRole("button", { name: "Remove Service" }).click();
  await owner.getByRole("button", { name: /^Remove app.kubernetes/ }).click();
  await expect.poll(() => ruleText(page)).toBe(RULES);
});

test("multi-line values, JSON patches and custom places have controls", async ({ page }) => {
  const second = card(page, "Second");
  await second.getByRole("button", { name: "Add annotation" }).click();
  await page.keyboard.type("note");
  await page.keyboard.press("Escape");
  await second.getByRole("button", { name: "Several lines" }).click();
  await page.keyboard.type("one\n two\n");
  await expect(second.getByRole("textbox", { name: "Value" })).toHaveValue("one\n two\n");

  await pick(page, second, "Add kind", "deployment");
  await second.getByRole("button", { name: "Add JSON patch" }).click();
  await page.keyboard.type("/spec/replicas");
  await second.getByRole("textbox", { name: "Value" }).first().pressSequentially("5");
  await expectSummary(page, /replicas: 5/);

  await rulesPane(page).getByRole("button", { name: "Add custom place" }).click();
  await page.keyboard.type("Worker");
  await row(page, "Custom places").getByRole("textbox", { name: "Path" }).pressSequentially("spec.pools[].meta");
  await expect.poll(() => ruleText(page)).toMatch(/note: \|\n +one\n + two\n.*customPlaces:.*spec\.pools\[\]\.meta/s);
});

test("broken YAML is pointed at, and no recipe writes over it", async ({ page }) => {
  const broken = RULES.replace("tier: gold", "tier:");
  await page.goto(linkTo({ rules: broken }));
  await chooseFrom(page, "Add rule", /^Label everything/);
  await expect(notices(page).getByRole("alert")).toContainText("line 9");
  await expect.poll(() => ruleText(page)).toBe(broken);
  await rulesPane(page).getByRole("button", { name: "Line 9" }).click();
  await expect(rulesPane(page).getByRole("radio", { name: "YAML" })).toBeChecked();
});

test("an equals sign or Enter leads from the key to the value", async ({ page }) => {
  await chooseFrom(page, "Rule sets", "New rule set");
  for (const typed of ["team=shop", "app\nweb"]) {
    await chooseFrom(page, "Add rule", /^Label$/);
    await expect(page.getByRole("combobox", { name: "Key" }).last()).toBeFocused();
    await page.keyboard.type(typed);
    await page.keyboard.press("Escape");
  }
  await expect.poll(() => ruleText(page)).toMatch(/team: shop.*app: web/s);
});
