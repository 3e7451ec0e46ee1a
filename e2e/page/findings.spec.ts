import { notices, rulesPane } from "./form.ts";
import { configMap, DEPLOYMENT, joined, openWith, ownerRule, RELEASE, SERVICE } from "./manifests.ts";
import {
  button,
  choose,
  expect,
  expectAccessible,
  listed,
  objectCard,
  pasteInto,
  region,
  summary,
  test,
} from "./support.ts";

const SELECTORS = "rules:\n  - places: [object, pods, selectors]\n    labels: { team: shop }\n";

test("every check that found something is named above the cards, and leads to its objects", async ({ page }) => {
  const others = Array.from({ length: 30 }, (_, index) => DEPLOYMENT.replaceAll("web", `app-${index}`));
  await openWith(page, { rules: SELECTORS, manifests: joined(DEPLOYMENT, ...others, SERVICE) });
  const checks = region(page, "Preview").getByRole("group", { name: "Filter by finding" });
  await expect(checks.getByRole("button")).toHaveText(["immutable 31", "selector-gap 1", "restart 31"]);

  await button(checks, "restart 31").click();
  await expect(objectCard(page, "Deployment web")).toContainText("note · restart");
  await button(checks, "selector-gap 1").click();
  await expect(listed(page)).toHaveText([/Service web/]);
  await expectAccessible(page);
  await objectCard(page, "Service web").getByRole("button", { name: "Leave selectors out" }).click();
  await expect(checks.getByRole("button")).toHaveText(["restart 31"]);
  await expect(listed(page).first()).toContainText("Deployment");
});

test("a document that cannot be read is reported in the view by change too", async ({ page }) => {
  await openWith(page, { rules: ownerRule(), manifests: joined(configMap("a"), "kind: [\n") });
  await expect(summary(page)).toHaveText("1 of 1 objects change");
  await choose(page, "By change");
  await expect(objectCard(page, "team: platform on 1 object")).toBeVisible();
  await expect(region(page, "Preview")).toContainText("This document cannot be read");
});

test("a rule without a name has one name everywhere", async ({ page }) => {
  await openWith(page, { rules: SELECTORS, manifests: RELEASE });
  await expect(objectCard(page, "Deployment web")).toContainText("Rule 1 adds the label team");
  await expect(rulesPane(page).getByPlaceholder("Rule 1")).toBeVisible();
  await expect(page.locator("body")).not.toContainText("#1");
});

test("the export names the object that the rules break, before one that was broken already", async ({ page }) => {
  const broken = `${configMap("old")}  labels: { a: "not valid" }\n`;
  await openWith(page, { rules: SELECTORS, manifests: joined(broken, DEPLOYMENT) });
  await button(page, "Export…").click();
  await expect(page.getByRole("dialog")).toContainText("Deployment web: The upgrade would be refused");
});

test("a notice covers neither the error in the rules nor a narrow dialog's buttons", async ({ page }) => {
  async function expectAbove(notice, other) {
    const below = await other.boundingBox();
    const { y, height } = await notice.boundingBox();
    expect(y + height).toBeLessThan(below.y);
  }
  await openWith(page, { rules: ownerRule(), manifests: RELEASE });
  // The notice of an error stays until it is dismissed.
  await page.goto("./#v2=abc");
  await expect(notices(page)).toContainText("newer kubestamp");
  await pasteInto(page, "Rules", "rules: [");
  await expectAbove(notices(page), page.getByText("The rules have an error"));

  await page.setViewportSize({ width: 700, height: 768 });
  await button(page, "Export…").click();
  await expectAbove(notices(page), page.getByRole("button", { name: /^Download/ }));
});

test("a long name gives up the end that its neighbours share", async ({ page }) => {
  const names = ["runners.actions.example.com", "demo-server"];
  await openWith(page, { rules: ownerRule(), manifests: joined(...names.map(configMap)) });
  const box = (name) => listed(page).getByText(name).locator("..");
  await expect(box(names[0])).toHaveCSS("direction", "ltr");
  await expect(box(names[1])).toHaveCSS("direction", "rtl");
});

test("many warnings of one check fold, so that the objects stay in sight", async ({ page }) => {
  const unmatched = ["a", "b", "c", "d", "e"].map((name) => `  - { match: { names: [${name}] }, labels: { a: b } }\n`);
  await openWith(page, { rules: ownerRule() + unmatched.join(""), manifests: RELEASE });
  const warnings = region(page, "Preview").getByText("warning · no-match");
  await expect(warnings).toHaveCount(3);
  await button(page, "Show 2 more findings").click();
  await expect(warnings).toHaveCount(5);
});
