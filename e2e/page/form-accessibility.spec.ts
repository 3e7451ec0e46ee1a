import { card, chooseFrom, expectSummary, linkTo, renameRule, rulesPane } from "./form.ts";
import { expect, expectAccessible, openPage, test } from "./support.ts";

const EVERY_CONTROL = `version: 1
layers:
  - name: base
    rules:
      - name: All of it
        match: [{ kinds: [Deployment], names: ["*-web"] }, { kinds: [Service] }]
        exclude: { labels: tier=free }
        places: [object, pods, selectors]
        embedded: true
        accept: [selector-gap]
        patch: { metadata: { labels: { a: b } } }
        jsonPatch: [{ op: add, path: /metadata/labels/c, value: d }]
        labels: { team: shop, old: null }
        annotations: { note: "one\\ntwo" }
      - { name: Switched off, enabled: false, labels: { a: b } }
  - { name: empty, rules: [] }
customPlaces: [{ kind: Worker, path: spec.meta, place: pods }]
`;

for (const colorScheme of ["light", "dark"]) {
  test.describe(colorScheme, () => {
    test.use({ colorScheme });

    test("axe finds nothing in the form and its pickers", async ({ page }) => {
      await openPage(page, linkTo({ rules: EVERY_CONTROL }));
      await expect(card(page, "All of it").getByRole("button", { name: "1 error" })).toBeVisible();
      await expectAccessible(page);
      for (const name of ["Add kind", "4 objects", "Add rule"]) {
        await rulesPane(page).getByRole("button", { name }).first().click();
        await expect(page.getByRole("dialog").locator("li, [role=menuitem]").first()).toBeVisible();
        await expectAccessible(page);
        await page.keyboard.press("Escape");
      }
      await page.goto(linkTo({ rules: "rules: [" }));
      await expect(rulesPane(page).getByRole("button", { name: "Line 1" })).toBeVisible();
      await expectAccessible(page);
    });

    test("axe finds nothing in the dialogs for links and rule sets", async ({ page }) => {
      await openPage(page);
      await renameRule(page, "Mine");
      await expectSummary(page, "No problems");
      await page.getByRole("button", { name: "Share rules" }).click();
      await expect(page.getByRole("button", { name: "Copy link" })).toBeEnabled();
      await expectAccessible(page);
      await page.getByRole("button", { name: "Open link…" }).click();
      await page.getByRole("dialog", { name: "Open link" }).getByRole("textbox").fill("not a link");
      await page.keyboard.press("Enter");
      await expect(page.getByRole("dialog").getByRole("alert")).toContainText("not a kubestamp share link");
      await expectAccessible(page);
      await page.keyboard.press("Escape");
      await chooseFrom(page, "Rule sets", /^Name, copy/);
      await expect(page.getByRole("list", { name: "Rule sets" })).toBeVisible();
      await expectAccessible(page);
    });
  });
}
