import { leaksIn, SECRETS, valuesWith } from "../../core/test/leaks.ts";
import { archive, file, openFiles, setValues } from "./charts.ts";
import { linkTo, notices } from "./form.ts";
import { configMap } from "./manifests.ts";
import { savedForLater } from "./storage.ts";
import { button, expect, objectCard, openPage, pasteInto, settled, stored, test } from "./support.ts";

const PASSWORD = "Zq7hunter2Xv";

test("a Secret reaches neither a link nor storage, however it is written", async ({ page }) => {
  test.slow();
  await openPage(page);
  for (const [name, secret] of Object.entries(SECRETS)) {
    await openFiles(page, file("input.yaml", `${secret(PASSWORD, PASSWORD)}\n---\n${configMap("shared")}`));
    await savedForLater(page);

    await button(page, "Share rules").click();
    const dialog = page.getByRole("dialog", { name: "Share rules" });
    const link = dialog.getByRole("textbox", { name: "Link" });
    await expect(link).toHaveValue(/#v1=/);
    const rulesAlone = await link.inputValue();
    await dialog.getByRole("checkbox", { name: "Include the manifests" }).check();
    await expect.poll(async () => (await link.inputValue()).length).toBeGreaterThan(rulesAlone.length);
    expect(leaksIn([await link.inputValue(), await stored(page)]), name).toEqual([]);
    await page.keyboard.press("Escape");
  }
});

test("a rule that patches `data` gets a warning, though no Secret is open", async ({ page }) => {
  await openPage(page, linkTo({ rules: "rules: []\n", manifests: configMap("web") }));
  await pasteInto(page, "Rules", "rules: [{ match: { names: db }, patch: { data: { pw: aHVudGVyMg== } } }]");
  await expect(notices(page)).toContainText("this browser saves rules as they are written");
  await button(page, "Share rules").click();
  await expect(page.getByRole("dialog", { name: "Share rules" })).toContainText("Take out any real value");
});

test("a value that feeds a Secret is in no diff, export or store", async ({ page }) => {
  await openPage(page, linkTo({ rules: "rules: [{ labels: { team: shop } }]\n", manifests: configMap("web") }));
  const chart = await archive("app", {
    "values.yaml": "db: { login: default }\n",
    "templates/secret.yaml": SECRETS.stringData('"user={{ .Values.db.login }}"'),
    "templates/config.yaml": `${configMap("web")}data:\n  copy: {{ .Values.db.login }}\n`,
  });
  await openFiles(page, [chart]);
  await setValues(page, valuesWith(PASSWORD));
  await settled(page);
  await expect(objectCard(page, "ConfigMap web")).toContainText("copy: ••••••••");

  await button(page, "Export…").click();
  const dialog = page.getByRole("dialog", { name: "Export" });
  for (const [tab, expected] of [
    ["Flux", "optional: false"],
    ["Argo CD", "valueFiles"],
  ]) {
    await dialog.getByRole("tab", { name: tab }).click();
    await expect(dialog).toContainText(expected);
    await expect(dialog).toContainText("db.login");
    expect(leaksIn(await dialog.innerText())).toEqual([]);
  }
  expect(leaksIn(await stored(page))).toEqual([]);
});
