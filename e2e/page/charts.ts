import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { packTar } from "modern-tar";
import { button, editorIn, expect, paste, region, settled } from "./support.ts";

export const BOOKSHOP = fileURLToPath(new URL("../../web/examples/chart", import.meta.url));

export const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
export const chartTab = (page, name) => region(page, "Manifests").getByRole("tab", { name });
export const shownEditor = (page) => region(page, "Manifests").locator(".monaco-editor:visible").first();

/** The lines that a link from the preview marked in an editor. */
export const shownLine = (page) => shownEditor(page).locator(".active-line-number");

/** A packaged chart with these files, and a Chart.yaml that ends in `metadata`. */
export async function archive(name, files, metadata = "version: 1.0.0\n") {
  const all = { "Chart.yaml": `apiVersion: v2\nname: ${name}\n${metadata}`, ...files };
  const entries = Object.entries(all).map(([path, body]) => ({
    header: { name: `${name}/${path}`, size: Buffer.byteLength(body) },
    body,
  }));
  return file(`${name}.tgz`, gzipSync(await packTar(entries)));
}

export async function openFiles(page, files) {
  await region(page, "Manifests").locator("input[type=file]").first().setInputFiles(files);
  await settled(page);
}

export async function setValues(page, text) {
  await chartTab(page, "Values").click();
  await editorIn(page, "Manifests").click();
  await page.keyboard.press("ControlOrMeta+A");
  await paste(page, text);
}

export async function typeAtEnd(page, text) {
  await shownEditor(page).click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type(text);
}

export async function verifiedExport(page) {
  await button(page, "Export…").click();
  const dialog = page.getByRole("dialog", { name: "Export" });
  await expect(dialog.getByText(/^Verified/)).toBeVisible({ timeout: 90_000 });
  return dialog;
}

/** For a button that is there only while work is under way. A click from outside the page can come after the work has ended. */
export async function clickOnSight(page, name) {
  await page.evaluate((text) => {
    new MutationObserver((_, observer) => {
      const found = [...document.querySelectorAll("button")].find(
        (each) => each.textContent === text && each.checkVisibility(),
      );
      if (!found) return;
      observer.disconnect();
      found.click();
    }).observe(document.body, { childList: true, subtree: true });
  }, name);
}
