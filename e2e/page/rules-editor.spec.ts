import { ruleText } from "./form.ts";
import { openWith, ownerRule, RELEASE } from "./manifests.ts";
import { button, choose, editorIn, expect, region, summary, test } from "./support.ts";

async function typeAtEnd(page, text) {
  await choose(page, "YAML");
  await editorIn(page, "Rules").click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type(text);
}

test.beforeEach(({ page }) => openWith(page, { rules: ownerRule(), manifests: RELEASE }));

test("half-typed rules keep the last good preview, marked as stale, with the error in place", async ({ page }) => {
  const preview = region(page, "Preview");
  await typeAtEnd(page, "    mach: { kinds: Service }");
  await expect(preview).toContainText(/last good preview.*Line 6.*match/);
  await expect(preview.getByText("stale")).toBeVisible();
  await expect(summary(page)).toHaveText("3 of 3 objects change");
  await expect(editorIn(page, "Rules").locator(".squiggly-error")).toHaveCount(1);

  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type("t");
  await expect(summary(page)).toContainText("1 of 3 objects");
  await expect(preview.getByText("stale")).toHaveCount(0);
});

test("keys complete from the schema", async ({ page }) => {
  await typeAtEnd(page, "    embe");
  await expect(page.locator(".suggest-widget").getByText("embedded").first()).toBeVisible();
  await page.keyboard.press("Tab");
  await expect.poll(() => ruleText(page)).toContain("    embedded:");
});

test("Tab can be made to leave the editor", async ({ page }) => {
  await typeAtEnd(page, "");
  await page.keyboard.press(process.platform === "darwin" ? "Control+Shift+M" : "Control+M");
  await page.keyboard.press("Shift+Tab");
  await expect(button(page, "Add rule")).toBeFocused();
});

test("form edits and typing share one undo history", async ({ page }) => {
  await button(region(page, "Rules"), "pods").click();
  await typeAtEnd(page, "#");
  await expect.poll(() => ruleText(page)).toBe(`${ownerRule("object, pods")}#`);
  await page.keyboard.press("ControlOrMeta+Z");
  await page.keyboard.press("ControlOrMeta+Z");
  await expect.poll(() => ruleText(page)).toBe(ownerRule());
  await expect(editorIn(page, "Rules")).toContainText("[object]");
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await expect(editorIn(page, "Rules")).toContainText(/\[object,\spods\]/);
});

test("Escape and then Tab leave the editor, and Tab indents again on return", async ({ page }) => {
  const input = editorIn(page, "Rules").getByRole("textbox");
  await typeAtEnd(page, "");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Shift+Tab");
  await expect(button(page, "Add rule")).toBeFocused();
  await typeAtEnd(page, "");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect(input).not.toBeFocused();
  await typeAtEnd(page, "");
  await page.keyboard.press("Tab");
  await expect.poll(() => ruleText(page)).toBe(`${ownerRule()}  `);
});

test("Enter after a list item's key goes on below the key", async ({ page }) => {
  await typeAtEnd(page, "");
  for (const text of ["  - name: b", "exclude:", "- names:"]) {
    await page.keyboard.type(text);
    // Monaco indents only once it has coloured the line.
    const line = editorIn(page, "Rules").locator(".view-line", {
      hasText: new RegExp(`${text.replaceAll(" ", "\\s")}$`),
    });
    await expect(line.locator("span[class]:not(.mtk1)").first()).toBeVisible();
    await page.keyboard.press("Enter");
  }
  await page.keyboard.type("- a:b\n");
  const typed = "  - name: b\n    exclude:\n      - names:\n          - a:b\n          ";
  await expect.poll(() => ruleText(page)).toBe(ownerRule() + typed);
});
