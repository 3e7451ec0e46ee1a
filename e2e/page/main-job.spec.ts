import { readFile } from "node:fs/promises";
import { hasShared, readShared } from "../../core/test/shared.ts";
import { FIRST_EXAMPLE } from "../../web/examples/examples.ts";
import { ruleText } from "./form.ts";
import { openWith, RELEASE } from "./manifests.ts";
import {
  button,
  clipboard,
  expect,
  objectCard,
  openPage,
  pasteInto,
  region,
  selectAllIn,
  settled,
  summary,
  test,
} from "./support.ts";

test("paste, type a rule, meet both selector errors, download the values and share the rules", async ({
  page,
  browser,
}) => {
  await openPage(page);
  await pasteInto(page, "Manifests", RELEASE);
  await expect(summary(page)).toContainText("of 3 objects");

  await selectAllIn(page, "Rules");
  await page.keyboard.press("Delete");
  await page.keyboard.type("rules: [{ name: Owner, places: [object, pods], labels: { team: platform } }]");
  await expect(summary(page)).toHaveText("3 of 3 objects change");
  const deployment = objectCard(page, "Deployment web");
  await expect(deployment.getByRole("insertion")).toHaveText([/team: platform/, /team: platform/]);
  await expect(deployment.getByRole("button", { name: "restarts pods" })).toBeVisible();

  const selectors = button(region(page, "Rules"), "selectors");
  await page.getByRole("radio", { name: "Form" }).click();
  await selectors.click();
  await expect(deployment).toContainText("spec.selector is immutable");
  await selectors.click();
  await expect(region(page, "Preview")).toContainText("No problems");

  await page.getByRole("combobox", { name: "Key" }).fill("app");
  await page.keyboard.press("Escape");
  await expect(deployment).toContainText("error · selector-mismatch");
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(region(page, "Preview")).toContainText("No problems");

  await button(page, "Export…").click();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: /^Download .*values/ }).click();
  expect(await readFile(await (await download).path(), "utf8")).toMatch(/team: "?platform/);
  await page.keyboard.press("Escape");

  await button(page, "Share rules").click();
  await button(page, "Copy link").click();
  await expect(button(page, "Copied")).toBeVisible();
  const colleague = await (await browser.newContext()).newPage();
  await colleague.goto(await clipboard(page));
  await settled(colleague);
  await expect(colleague.getByRole("insertion").filter({ hasText: "team: platform" }).first()).toBeVisible();
  await expect.poll(() => ruleText(colleague)).toBe(await ruleText(page));
  await colleague.context().close();
});

test("the first example's Reloader rule changes 7 of argo-cd's 59 objects", async ({ page }) => {
  test.skip(!hasShared());
  await openWith(page, { rules: FIRST_EXAMPLE.rules });
  await pasteInto(page, "Manifests", readShared("corpus/charts/argo-cd.yaml"));
  await expect(summary(page)).toHaveText("7 of 59 objects change");
  await expect(region(page, "Manifests")).toContainText(/argo-cd \d/);
  await settled(page);
  await expect(region(page, "Preview")).not.toContainText("restart");
});
