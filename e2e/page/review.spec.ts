import { card, ruleText, SECRET } from "./form.ts";
import { configMap, DEPLOYMENT, joined, openWith, ownerRule, RELEASE } from "./manifests.ts";
import { button, choose, clipboard, editorIn, expect, listed, objectCard, region, summary, test } from "./support.ts";

const LAYERS = `layers:
  - name: platform
    rules:
      - name: Owner
        exclude: { kinds: [ConfigMap] }
        labels: { team: platform }
  - name: production
    rules:
      - name: Handover
        match: { kinds: [Service] }
        labels: { team: delivery }
`;

test("objects are filtered by scope, text, kind and rule", async ({ page }) => {
  await openWith(page, { rules: LAYERS, manifests: RELEASE });
  await expect(listed(page)).toHaveText([/Deployment web \+1/, /Service web \+1/]);
  await choose(page, "All");
  await page.getByRole("searchbox").fill("MAP sett");
  await expect(listed(page)).toHaveText([/settings/]);
  await page.getByRole("searchbox").clear();
  await page.getByLabel("Filter by rule").selectOption("production › Handover");
  await expect(listed(page)).toHaveText([/Service/]);
  await page.getByLabel("Filter by rule").selectOption("All rules");
  await page.getByLabel("Filter by kind").selectOption("Deployment");
  await expect(region(page, "Preview").getByRole("article")).toHaveText([/^Deployment web/]);
  await choose(page, "Problems");
  await expect(listed(page)).toHaveCount(0);
});

test("a line names its rule and what that overrode, and leads to it in the form and in the YAML", async ({ page }) => {
  await openWith(page, { rules: LAYERS, manifests: RELEASE });
  const blame = button(objectCard(page, "Service web"), "production › Handover · overrides platform › Owner").last();
  await blame.click();
  await expect(card(page, "Handover").and(page.locator(":focus-within"))).toBeVisible();

  await choose(page, "YAML");
  await blame.click();
  await expect(editorIn(page, "Rules").locator(".active-line-number")).toHaveText("9");
});

test("the result after one layer can be shown, but an export has all layers", async ({ page }) => {
  await openWith(page, { rules: LAYERS, manifests: RELEASE });
  await page.getByLabel("Show the result after a layer").selectOption("After platform");
  await expect(objectCard(page, "Service web")).toContainText("team: platform");
  await button(page, "Export…").click();
  await page.getByRole("tab", { name: "Manifests" }).click();
  await expect(page.getByRole("dialog")).toContainText("team: delivery");
});

test("identical changes are grouped, and lead to their objects", async ({ page }) => {
  await openWith(page, { rules: ownerRule("object, pods"), manifests: RELEASE });
  await choose(page, "By change");
  await expect(objectCard(page, "team: platform on 1 object")).toContainText("Label on pods");
  await button(objectCard(page, "team: platform on 3 objects"), "ConfigMap 1").click();
  await button(page, "settings").click();
  await expect(objectCard(page, "ConfigMap settings")).toBeInViewport();
});

test("cards fold, split, and open whole", async ({ page }) => {
  await openWith(page, { rules: "rules: [{ labels: { app: shop } }]", manifests: DEPLOYMENT });
  const deployment = objectCard(page, "Deployment web");
  const top = async (role) => (await deployment.getByRole(role).boundingBox()).y;
  await expect.poll(async () => (await top("insertion")) - (await top("deletion"))).toBeGreaterThan(0);
  await choose(page, "Split");
  await expect.poll(async () => Math.abs((await top("deletion")) - (await top("insertion")))).toBeLessThan(5);

  await button(page, "Fold all cards").click();
  await expect(deployment.getByRole("insertion")).toHaveCount(0);
  await button(deployment, "Deployment web").click();
  await expect(deployment.getByRole("insertion")).toHaveCount(1);

  await button(deployment, "Whole object").click();
  await expect(page.getByRole("dialog").locator(".editor.modified")).toContainText(/app:\sshop.*image:\snginx/);
});

test("a finding is a marker in both editors, leads to the other object, and is fixed by one click", async ({
  page,
}) => {
  const rules = `# Keep this.\n${ownerRule("object, pods, selectors")}`;
  await openWith(page, { rules, manifests: RELEASE });
  await choose(page, "YAML");
  await expect(editorIn(page, "Rules").locator(".squiggly-error")).toHaveCount(1);
  await expect(editorIn(page, "Manifests").locator(".squiggly-error")).toHaveCount(1);

  await page.getByLabel("Filter by kind").selectOption("Service");
  await button(objectCard(page, "Service web"), "Deployment web").click();
  await objectCard(page, "Deployment web").getByRole("button", { name: "Leave selectors out" }).click();
  await expect(region(page, "Preview")).toContainText("No problems");
  await expect.poll(() => ruleText(page)).toBe(rules.replace(", selectors", ""));
  await button(page, "Undo rule change").click();
  await expect(region(page, "Preview")).toContainText("1 error");
});

test("Secret values are masked in every view until revealed, and are copied intact", async ({ page }) => {
  await openWith(page, { rules: "rules: [{ patch: { stringData: { token: swordfish } } }]", manifests: SECRET });
  const preview = region(page, "Preview");
  await choose(page, "By change");
  await expect(preview).toContainText("token: (hidden)");
  await choose(page, "By object");
  await expect(preview).toContainText("password: •");
  await expect(preview).not.toContainText(/hunter2|swordfish/);
  await button(preview, "Copy").click();
  await expect.poll(() => clipboard(page)).toMatch(/hunter2\s+token: swordfish/);

  await button(preview, "Whole object").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/password:\s•/);
  await button(dialog, "Reveal Secret values").click();
  await expect(dialog).toContainText("swordfish");
});

test("embedded manifests are listed under their ConfigMap, and a discovered place says how it was found", async ({
  page,
}) => {
  const templates = `${configMap("templates")}data:\n  web.yaml: |\n${DEPLOYMENT.replace(/^(?=.)/gm, "    ")}`;
  const unknown = DEPLOYMENT.replace("apps/v1", "example.com/v1").replace("Deployment", "Fleet");
  await openWith(page, { rules: `${ownerRule("pods")}    embedded: true\n`, manifests: joined(templates, unknown) });
  await expect(listed(page)).toHaveText(["ConfigMap templates", "Deployment web.yaml +1", "Fleet web +1"]);
  await expect(objectCard(page, "Fleet web")).toContainText("pods, found by its structure");
  await expect(objectCard(page, "Deployment web.yaml")).toContainText("in ConfigMap templates");
  await expect(page.getByRole("insertion")).toHaveCount(2);
});

test("of 2,000 changed objects only those in sight are drawn, and the last is within reach", async ({ page }) => {
  const manifests = joined(...Array.from({ length: 2_000 }, (_, index) => configMap(`map-${index}`)));
  await openWith(page, { rules: ownerRule(), manifests });
  await expect(summary(page)).toHaveText("2000 of 2000 objects change");
  await page.getByRole("listbox", { name: "Objects" }).press("End");
  await expect(objectCard(page, "ConfigMap map-1999").getByText("team: platform")).toBeInViewport();
  await expect.poll(() => page.getByRole("article").count()).toBeLessThan(20);
  await expect.poll(() => listed(page).count()).toBeLessThan(60);
});

test("markup in a name, a value or a rule is shown as text", async ({ page }) => {
  const markup = "<img src=x alt=injected>";
  const rules = `rules: [{ name: "${markup}", labels: { note: "${markup}" } }]`;
  await openWith(page, { rules, manifests: configMap(`"${markup}"`) });
  await expect(objectCard(page, `ConfigMap ${markup}`)).toContainText("error · invalid-metadata");
  await expect(page.getByRole("insertion").last()).toContainText(markup);
  await expect(page.getByAltText("injected")).toHaveCount(0);
});
