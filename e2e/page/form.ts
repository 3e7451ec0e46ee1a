import { deflateRawSync } from "node:zlib";
import { expect, region } from "./support.ts";

export const rulesPane = (page) => region(page, "Rules");
export const previewPane = (page) => region(page, "Preview");
export const notices = (page) => page.getByRole("complementary", { name: "Notices" });
export const card = (page, name) => rulesPane(page).getByRole("group", { name: `Rule ${name}`, exact: true });
export const row = (within, name) => within.getByRole("group", { name, exact: true });

export async function expectSummary(page, summary) {
  await expect(previewPane(page).getByText(summary).first()).toBeVisible();
}

/** The rule text, from the record that this tab keeps of itself. */
export function ruleText(page) {
  return page.evaluate(() => JSON.parse(sessionStorage.getItem("kubestamp.tab") ?? "{}").rules);
}

export function ruleNames(page) {
  return rulesPane(page)
    .getByRole("textbox", { name: "Name of rule" })
    .evaluateAll((fields) => fields.map((field) => field.value));
}

export async function chooseFrom(page, menu, item, within = page) {
  await within.getByRole("button", { name: menu }).first().click();
  await page.getByRole("menuitem", { name: item }).first().click();
}

/** Adds an item to a filter by typing its start and pressing Enter. */
export async function pick(page, within, button, typed, by = undefined) {
  await within.getByRole("button", { name: button }).first().click();
  const picker = page.getByRole("dialog");
  if (by) await picker.getByRole("radio", { name: by, exact: true }).click();
  await expect(picker.getByRole("menuitem").first()).toBeVisible();
  await picker.getByRole("combobox").pressSequentially(typed);
  await page.keyboard.press("Enter");
  await expect(picker).toBeHidden();
}

/** Fills in the row whose key has the focus. */
export async function typeRow(page, key, value) {
  await expect(page.getByRole("combobox", { name: "Key" }).last()).toBeFocused();
  await page.keyboard.type(key);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.type(value);
  await page.keyboard.press("Escape");
}

export async function renameRule(page, name) {
  await rulesPane(page).getByRole("textbox", { name: "Name of rule" }).first().fill(name);
}

export async function openText(page, text) {
  const input = region(page, "Manifests").locator("input[type=file]");
  await input.setInputFiles({ name: "input.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });
}

/** A version 1 link, made without the page's own code. */
export function linkTo(payload) {
  return `#v1=${deflateRawSync(JSON.stringify(payload)).toString("base64url")}`;
}

export const SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  password: hunter2\n";
