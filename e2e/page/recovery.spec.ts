import { linkTo, notices, ruleText } from "./form.ts";
import { openWith, ownerRule, RELEASE } from "./manifests.ts";
import { button, choose, editorIn, expect, pasteInto, region, summary, test } from "./support.ts";

const START = { rules: ownerRule(), manifests: RELEASE };
const SERVICES_ONLY = `${ownerRule()}    match: { kinds: [Service] }\n`;
const ENGINE = /\/worker-[^/]*\.js$/;

const engineOf = (page) => page.workers().find((worker) => ENGINE.test(worker.url()));

test("a crashed worker is replaced unasked", async ({ page }) => {
  await openWith(page, START);
  const replacement = page.waitForEvent("worker", (worker) => ENGINE.test(worker.url()));
  await engineOf(page).evaluate(() => void setTimeout(() => reportError(new Error("Crash for the test"))));
  await replacement;
  await pasteInto(page, "Rules", SERVICES_ONLY);
  await expect(summary(page)).toContainText("1 of 3 objects");
});

test("a newer edit ends a run that does not finish", async ({ page }) => {
  await openWith(page, START);
  await engineOf(page).evaluate(() => {
    globalThis.postMessage = () => {};
  });
  await pasteInto(page, "Rules", ownerRule("pods"));
  await expect(page.getByRole("progressbar")).toBeAttached();
  await pasteInto(page, "Rules", `${SERVICES_ONLY}  - labels: { a: b }\n    match: { names: settings }\n`);
  await expect(summary(page)).toHaveText("2 of 3 objects change");
});

test("a worker that cannot start says so, keeps the text, and can be tried again", async ({ page, context }) => {
  await context.route(ENGINE, (route) => route.fulfill({ status: 503 }));
  await page.goto(linkTo(START));
  await expect(region(page, "Preview").getByRole("alert")).toContainText("stopped working");
  await expect(editorIn(page, "Manifests")).toContainText("Deployment");
  await context.unroute(ENGINE);
  await button(page, "Try again").click();
  await expect(summary(page)).toHaveText("3 of 3 objects change");
});

test("a part that fails takes nothing else with it", async ({ page }) => {
  await page.route(/\/(RuleForm|ExportDialog)-[^/]*\.js$/, (route) => route.fulfill({ status: 503 }));
  await openWith(page, START);
  await expect(region(page, "Rules")).toContainText("The form stopped working");
  await button(page, "Export…").click();
  await expect(notices(page)).toContainText("The dialog stopped working");

  await choose(page, "YAML");
  await expect(editorIn(page, "Rules")).toContainText("Owner");
  await expect.poll(() => ruleText(page)).toBe(START.rules);
});
