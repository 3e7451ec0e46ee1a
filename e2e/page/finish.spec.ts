import { openWith, ownerRule, RELEASE } from "./manifests.ts";
import {
  button,
  choose,
  editorIn,
  expect,
  expectAccessible,
  objectCard,
  openPage,
  pasteInto,
  region,
  settled,
  test,
} from "./support.ts";

const WITH_ERRORS = { rules: ownerRule("object, pods, selectors"), manifests: RELEASE };

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await openWith(page, WITH_ERRORS);
    await choose(page, "YAML");
    await expect(editorIn(page, "Rules")).toContainText("Owner");
    await expectAccessible(page);

    for (const [opener, content] of [
      ["Cluster", "Deployer"],
      ["Keyboard shortcuts", "Next object"],
      ["Whole object", "nginx"],
    ]) {
      await button(page, opener).first().click();
      await expect(page.getByRole("dialog")).toContainText(content);
      await expectAccessible(page);
      await page.keyboard.press("Escape");
    }

    await choose(page, "By change");
    await pasteInto(page, "Rules", "rules: [");
    await expect(region(page, "Preview")).toContainText("last good preview");
    await expectAccessible(page);
  });
}

test("the chosen theme holds against the system's, also after a reload", async ({ page }) => {
  await openPage(page);
  await button(page, "Dark theme").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(editorIn(page, "Manifests")).toHaveClass(/vs-dark/);
});

test("the review works by keyboard, and the shortcuts are listed and can be switched off", async ({ page }) => {
  await openWith(page, WITH_ERRORS);
  const current = page.getByRole("listbox", { name: "Objects" }).getByRole("option", { selected: true });
  for (const key of "jjjk") await page.keyboard.press(key);
  await expect(current).toHaveText(/Service web/);

  await page.keyboard.press("/");
  await page.keyboard.type("j/k?");
  await expect(page.getByRole("searchbox")).toHaveValue("j/k?");
  await page.keyboard.press("Alt+2");
  await expect(region(page, "Rules")).toBeFocused();

  await page.keyboard.press("?");
  await page.getByRole("checkbox", { name: /single key/ }).press("Space");
  await page.keyboard.press("Escape");
  await expect(region(page, "Rules")).toBeFocused();
  await page.keyboard.press("/");
  await expect(region(page, "Rules")).toBeFocused();
  await page.keyboard.press("ControlOrMeta+E");
  await expect(page.getByRole("dialog", { name: "Export" })).toBeVisible();
});

test("panes resize by keyboard and fold, and a folded one opens when something leads into it", async ({ page }) => {
  await openWith(page, WITH_ERRORS);
  const manifests = () => region(page, "Manifests").boundingBox();
  const before = await manifests();
  await page.getByRole("separator", { name: "Resize the preview" }).press("ArrowRight");
  await expect.poll(async () => (await manifests()).width).toBeGreaterThan(before.width);

  await button(page, "Manifests").click();
  await expect.poll(async () => (await manifests()).height).toBeLessThan(50);
  await objectCard(page, "Deployment web").getByRole("button", { name: "Show line" }).click();
  await expect(editorIn(page, "Manifests").getByRole("textbox")).toBeFocused();
  await expect.poll(async () => (await manifests()).height).toBeCloseTo(before.height, 0);
});

test("at 1024 px all panes show, and below that one at a time", async ({ page }) => {
  const panes = page.locator("[data-pane]");
  await page.setViewportSize({ width: 1024, height: 720 });
  await openWith(page, WITH_ERRORS);
  await expect(panes).toHaveCount(3);
  await choose(page, "Split");
  await expect.poll(async () => (await region(page, "Changes").boundingBox()).width).toBeGreaterThan(580);

  await page.setViewportSize({ width: 1023, height: 720 });
  await expect(panes).toHaveCount(1);
  await choose(page, "Preview");
  await settled(page);
  await button(page, "Show rule").first().click();
  await expect(region(page, "Rules")).toBeVisible();
  await expect(panes).toHaveCount(1);
});

test("the page's policy allows no inline script and no other origin", async ({ page }) => {
  await openPage(page);
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  expect(policy).toContain("default-src 'self';");
  expect(policy).not.toMatch(/script-src|connect-src|worker-src|unsafe-eval|\*|https?:/);
});
