import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import { file, openFiles } from "./charts.ts";
import {
  card,
  chooseFrom,
  expectSummary,
  linkTo,
  notices,
  openText,
  renameRule,
  ruleNames,
  ruleText,
  SECRET,
} from "./form.ts";
import { configMap, openWith, ownerRule } from "./manifests.ts";
import { button, clipboard, expect, pasteInto, test } from "./support.ts";

const PINNED = readFileSync(new URL("fixtures/link-v1.txt", import.meta.url), "utf8");
const contentOf = (link) => JSON.parse(inflateRawSync(Buffer.from(link.split("#v1=")[1], "base64url")).toString());

async function share(page) {
  await page.getByRole("button", { name: "Share rules" }).click();
  const dialog = page.getByRole("dialog", { name: "Share rules" });
  async function link() {
    await expect(dialog.getByRole("textbox", { name: "Link" })).toHaveValue(/#v1=/);
    return dialog.getByRole("textbox", { name: "Link" }).inputValue();
  }
  return { dialog, link };
}

test("a link carries the rules, and the manifests only when ticked, never with Secret values", async ({
  page,
  browser,
}) => {
  await page.goto("./");
  await renameRule(page, "<b>Mine</b>");
  await openText(page, SECRET);
  await expectSummary(page, "0 of 1 object");
  const { dialog, link } = await share(page);
  await expect.poll(async () => contentOf(await link())).toEqual({ rules: await ruleText(page) });
  await expect(dialog).toContainText(`${(await link()).length} characters`);
  await expect(dialog).toContainText("This is a local link");

  await dialog.getByRole("checkbox", { name: "Include the manifests" }).check();
  await expect.poll(async () => contentOf(await link()).manifests).toContain("kind: Secret");
  const withManifests = await link();
  expect(contentOf(withManifests).manifests).not.toContain("hunter2");

  const recipient = await browser.newPage();
  await recipient.goto(withManifests);
  await expectSummary(recipient, "0 of 1 object");
  await expect(card(recipient, "<b>Mine</b>")).toBeVisible();
  await recipient.close();
});

test("the pinned version 1 link opens, from another origin", async ({ page }) => {
  await page.goto("./");
  await chooseFrom(page, "Rule sets", "Open link…");
  await page.getByRole("textbox", { name: "Link" }).fill(PINNED);
  await page.keyboard.press("Enter");
  await expectSummary(page, "1 of 2 objects change");
  await expect(card(page, "Équipe")).toBeVisible();
  await expect(page.getByRole("radio", { name: "First install" })).toBeChecked();
  await expect(page.getByRole("button", { name: /^Cluster/ })).toContainText("-n shop, server-side");
});

test("there is a way back from a link or an example", async ({ page }) => {
  await page.goto("./");
  await renameRule(page, "Mine");
  const mine = await ruleText(page);
  const open = async () => {
    await page.goto(new URL(PINNED).hash);
    await expect(card(page, "Équipe")).toBeVisible();
  };

  await open();
  await notices(page).getByRole("button", { name: "Undo" }).click();
  await expectSummary(page, "3 of 9 objects change");
  await expect.poll(() => ruleText(page)).toBe(mine);

  await open();
  await chooseFrom(page, "Rule sets", /^Reloader on workloads/);
  await expect.poll(() => ruleText(page)).toBe(mine);
  await chooseFrom(page, "Rule sets", /^From a link/);
  await expect.poll(() => ruleNames(page)).toEqual(["Équipe"]);

  await chooseFrom(page, "Examples", /^One label on everything/);
  await renameRule(page, "Edited example");
  await page.reload();
  await chooseFrom(page, "Rule sets", /^Reloader on workloads/);
  await expect.poll(() => ruleText(page)).toBe(mine);
});

test("a reload does not open the link again over later edits", async ({ page }) => {
  await page.goto(new URL(PINNED).hash);
  await renameRule(page, "Edited");
  await page.reload();
  await expect(card(page, "Edited")).toBeVisible();
});

for (const [damage, fragment, message] of [
  ["cut off", new URL(PINNED).hash.slice(0, 80), "This link is cut off"],
  ["from a newer version", "#v2=abcd", "from a newer kubestamp"],
  ["to no example", "#example=nope", "There is no example"],
]) {
  test(`a link that is ${damage} says so, and the page works`, async ({ page }) => {
    await page.goto(fragment);
    await expect(notices(page).getByRole("alert")).toContainText(message);
    await expectSummary(page, "3 of 9 objects change");
  });
}

test("a long link is offered as a file, which opens", async ({ page }) => {
  await page.goto("#example=large-crds");
  const { dialog } = await share(page);
  await dialog.getByRole("checkbox").check();
  const downloading = page.waitForEvent("download");
  await dialog.getByRole("button", { name: "Download as a file" }).click();
  const file = await (await downloading).path();
  await page.keyboard.press("Escape");

  await chooseFrom(page, "Examples", /^Reloader/);
  await expectSummary(page, "3 of 9 objects change");
  await chooseFrom(page, "Rule sets", "Open link…");
  await page.getByRole("dialog").locator("input[type=file]").setInputFiles(file);
  await expectSummary(page, "0 of 4 objects change");
});

test("the dialog warns when the rules themselves hold a Secret value", async ({ page }) => {
  const rules = "version: 1\nrules:\n  - patch: { stringData: { password: other } }\n";
  await page.goto(linkTo({ rules, manifests: SECRET }));
  await expect((await share(page)).dialog).toContainText("A rule may hold a secret value");
});

test("Ctrl+S copies a link", async ({ page }) => {
  await page.goto("./");
  await expectSummary(page, "3 of 9 objects change");
  await page.keyboard.press("ControlOrMeta+S");
  await expect(notices(page)).toContainText("Copied a link");
  await expect.poll(async () => contentOf(await clipboard(page)).rules).toContain("Reload on config change");
});

test("copying works without the clipboard API, as over plain HTTP", async ({ page }) => {
  await page.addInitScript(() => {
    const { clipboard } = navigator;
    globalThis.readClipboard = () => clipboard.readText();
    Object.defineProperty(navigator, "clipboard", { value: undefined });
    // As in Safari.
    document.addEventListener("copy", (event) => getSelection().isCollapsed && event.stopImmediatePropagation());
  });
  await openWith(page, { rules: ownerRule() });
  await button(page, "Export…").click();
  await page.getByRole("tab", { name: "Rules" }).click();
  await button(page.getByRole("dialog"), "Copy").last().click();
  await expect.poll(() => page.evaluate(() => globalThis.readClipboard())).toBe(ownerRule());
});

test("a link past the 1 MiB that Firefox opens says so", async ({ page }) => {
  await openWith(page, { rules: ownerRule() });
  const noise = randomBytes(900_000).toString("base64");
  await openFiles(page, file("large.yaml", `${configMap("a")}data:\n  noise: ${noise}\n`));
  await button(page, "Share rules").click();
  await page.getByRole("checkbox", { name: "Include the manifests" }).check();
  await expect(page.getByRole("dialog")).toContainText("too long for a browser's address bar");
});

test("a Job beside a Secret in a ConfigMap is shared, and both sides are told what is not", async ({
  page,
  browser,
}) => {
  const job = "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: {{ .name }}\n";
  const text = `${job}---\n${SECRET}`.replace(/^(?=.)/gm, "    ");
  await openWith(page, {
    rules: "rules:\n  - name: Jobs\n    match: { kinds: [Job] }\n    embedded: true\n    labels: { team: shop }\n",
    manifests: `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: jobs }\ndata:\n  all.yaml: |\n${text}`,
  });
  await expectSummary(page, "1 of 1 object");
  await card(page, "Jobs").getByRole("combobox", { name: "Key" }).fill("");
  await page.keyboard.press("Escape");
  const { dialog, link } = await share(page);
  await expect(dialog.getByText("The link lacks your unfinished rows")).toBeVisible();
  await dialog.getByRole("checkbox", { name: "Include the manifests" }).check();
  await expect(dialog).toContainText("The link lacks your unfinished rows and your secret values");
  expect(contentOf(await link()).manifests).not.toContain("hunter2");

  const receiver = await browser.newPage();
  await receiver.goto(await link());
  await expectSummary(receiver, "1 of 1 object");
  await expect(receiver.getByText("The link lacks the sender's secret values")).toBeVisible();
  await expect(receiver.getByText("The link lacks the sender's unfinished rows")).toBeVisible();
  await receiver.close();
});

test("an unfinished row that went with its rule is not missed in a link", async ({ page }) => {
  await openWith(page, { rules: ownerRule(), manifests: configMap("a") });
  await card(page, "Owner").getByRole("combobox", { name: "Key" }).fill("");
  await page.keyboard.press("Escape");
  await expect(card(page, "Owner")).toContainText("Not applied yet");
  await pasteInto(page, "Rules", "rules: []\n");
  expect(contentOf(await (await share(page)).link())).toEqual({ rules: "rules: []\n" });
});
