import { file, openFiles } from "./charts.ts";
import { linkTo, notices } from "./form.ts";
import { configMap, DEPLOYMENT, joined, openWith, ownerRule, RELEASE } from "./manifests.ts";
import { button, choose, editorIn, expect, objectCard, region, test } from "./support.ts";

const preview = (page) => region(page, "Preview");
const OLD = DEPLOYMENT.replaceAll("app: web", "app: old");
const deployed = (text) => [{ name: "live.yaml", text }];

test("a twin in another namespace gives no green verdict, but a button that sets the namespace", async ({ page }) => {
  const against = deployed(OLD.replace("  name: web\n", "  name: web\n  namespace: shop\n"));
  await openWith(page, { rules: "", manifests: DEPLOYMENT, against });
  await expect(preview(page)).toContainText("0 compared with the deployed state");
  await expect(preview(page)).not.toContainText("No problems");
  await button(page, "Set the namespace to shop").first().click();
  await expect(preview(page)).toContainText("1 compared with the deployed state");
  await expect(objectCard(page, "Deployment web")).toContainText("error · immutable");
});

test("an edit by hand is not called free of problems, and can be compared with the text before it", async ({
  page,
}) => {
  await openWith(page, {
    rules: "",
    manifests: "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\ntype: example.com/a",
  });
  await expect(preview(page)).toContainText("No problems");
  await editorIn(page, "Manifests").click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("b");
  await expect(preview(page)).toContainText("your edits count as deployed");
  await expect(preview(page)).not.toContainText("No problems");
  await button(page, "Keep the text before the edit as deployed").click();
  await expect(objectCard(page, "Secret db")).toContainText("error · immutable");
});

test("the count of errors leads to them from the view by change", async ({ page }) => {
  await openWith(page, { rules: ownerRule("object, pods, selectors"), manifests: DEPLOYMENT });
  await choose(page, "By change");
  await button(page, "1 error").last().click();
  await expect(objectCard(page, "Deployment web")).toContainText("error · immutable");
});

test("an error in the deployed state names its file and shows its line", async ({ page }) => {
  await openWith(page, { rules: "", manifests: DEPLOYMENT, against: deployed(joined(OLD, "kind: Pod\n\tbad: tab\n")) });
  await page.getByRole("button", { name: /^Show line 2\d of live.yaml \(deployed\)/ }).click();
  await expect(page.getByRole("dialog").getByRole("figure")).toContainText("bad: tab");
});

test("a link gives the sender's preview, or tells both sides what it lacks", async ({ page, browser }) => {
  const rules = "rules:\n  - match: { sources: [b.yaml] }\n    labels: { team: shop }\n";
  await openWith(page, { rules, manifests: "", against: deployed(OLD) });
  await openFiles(page, [file("a.yaml", DEPLOYMENT), file("b.yaml", configMap("b"))]);
  await button(page, "Share rules").click();
  const dialog = page.getByRole("dialog");
  const link = dialog.getByRole("textbox", { name: "Link" });
  await expect(dialog).toContainText("The link lacks your deployed state");
  await expect(link).toHaveValue(/#v1=/);
  const rulesAlone = await link.inputValue();

  const receiver = await browser.newPage();
  await receiver.goto(new URL(linkTo({ rules: "", manifests: RELEASE, firstInstall: true }), rulesAlone).href);
  await expect(receiver.getByRole("radio", { name: "First install" })).toBeChecked();
  await receiver.goto(rulesAlone);
  await expect(notices(receiver)).toContainText("The link lacks the sender's deployed state");
  await expect(receiver.getByRole("radio", { name: "Upgrade" })).toBeChecked();

  await dialog.getByRole("checkbox", { name: "Include the manifests" }).check();
  await expect.poll(async () => (await link.inputValue()).length).toBeGreaterThan(rulesAlone.length);
  await receiver.goto(await link.inputValue());
  await expect(objectCard(receiver, "Deployment web")).toContainText("error · immutable");
  await expect(objectCard(receiver, "ConfigMap b")).toContainText("team: shop");
  await receiver.close();
});

test("Ctrl+S warns of a rule that writes a Secret, also while no Secret is loaded", async ({ page }) => {
  const rules = "rules:\n  - match: { kinds: [Secret] }\n    patch: { data: { password: aHVudGVyMg== } }\n";
  await openWith(page, { rules, manifests: RELEASE });
  await page.keyboard.press("ControlOrMeta+S");
  await expect(notices(page)).toContainText("A rule may hold a secret value");
});

test("a deployed state that pairs with nothing gives no green verdict", async ({ page }) => {
  for (const text of [configMap("other"), "NAME   READY   AGE\nweb    1/1     4d\n"]) {
    await openWith(page, { rules: ownerRule(), manifests: DEPLOYMENT, against: deployed(text) });
    await expect(preview(page)).toContainText("warning · nothing-paired");
    await expect(preview(page)).not.toContainText("No problems");
  }
});

test("remedies name the page's controls, and no flag", async ({ page }) => {
  const rules = "rules:\n  - { match: { namespaces: [shop] }, labels: { a: b } }\n";
  await openWith(page, { rules, manifests: DEPLOYMENT });
  await button(page, "Set the namespace…").click();
  await expect(preview(page)).not.toContainText(/ --?[a-z]/);
  await page.getByLabel("Release namespace").fill("other");
  await button(page, "Done").click();
  await expect(preview(page)).toContainText("it is in the namespace other, not shop");
  await expect(button(page, "Set the namespace…")).toHaveCount(0);
});

test("a green verdict says what it covers", async ({ page }) => {
  await openWith(page, { rules: ownerRule(), manifests: DEPLOYMENT });
  await expect(preview(page)).toContainText("No problems in the rules' changes");
  await openWith(page, { rules: ownerRule(), manifests: DEPLOYMENT, against: deployed(DEPLOYMENT) });
  await expect(preview(page)).toContainText("No problems in the upgrade");
  await choose(page, "First install");
  await expect(preview(page)).toContainText("No problems in a first install");
});

test("a release name that is written in the manifests gets no button", async ({ page }) => {
  const of = (name) =>
    DEPLOYMENT.replace("  name: web\n", `  name: ${name}-web\n  annotations: { meta.helm.sh/release-name: ${name} }\n`);
  await openWith(page, { rules: "", manifests: of("shpo"), against: deployed(of("shop")) });
  await expect(preview(page)).toContainText("render them again as shop");
  await expect(page.getByRole("button", { name: /^Set the release name/ })).toHaveCount(0);
});
