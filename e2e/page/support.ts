import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

export { expect };

/** Every test also holds that the page throws nothing, keeps to its policy and asks no other origin. */
export const test = base.extend({
  faults: [
    async ({ context, baseURL }, use) => {
      const faults = [];
      context.on("weberror", (event) => faults.push(`Uncaught: ${event.error().stack ?? event.error()}`));
      context.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) faults.push(message.text());
      });
      context.on("request", (request) => {
        const url = request.url();
        if (/^(http|ws)/.test(url) && new URL(url).hostname !== new URL(baseURL).hostname) faults.push(`Asked ${url}`);
      });
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const summary = (page) => region(page, "Preview").getByRole("status");
export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const choose = (page, name) => page.getByRole("radio", { name, exact: true }).click();
export const objectCard = (page, name) => region(page, "Preview").getByRole("article", { name, exact: true });
export const editorIn = (page, name) => region(page, name).locator(".monaco-editor").first();
export const listed = (page) => page.getByRole("listbox", { name: "Objects" }).getByRole("option");

/** Waits until the preview, checks and all, is that of the present text. */
export async function settled(page) {
  await expect(summary(page)).toContainText("change");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
}

export async function openPage(page, fragment = "") {
  await page.goto(`./${fragment}`);
  await settled(page);
}

export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Pastes through the real clipboard, wherever the focus is. */
export async function paste(page, text) {
  await page.evaluate((content) => navigator.clipboard.writeText(content), text);
  await page.keyboard.press("ControlOrMeta+V");
}

/** Focuses a region's editor with all its text selected. */
export async function selectAllIn(page, name) {
  if (name === "Rules") await choose(page, "YAML");
  await editorIn(page, name).click();
  await page.keyboard.press("ControlOrMeta+A");
}

export async function pasteInto(page, name, text) {
  await selectAllIn(page, name);
  await paste(page, text);
}

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  expect(found).toEqual([]);
}
