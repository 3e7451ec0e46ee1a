import { archive, openFiles, setValues, verifiedExport } from "./charts.ts";
import { card, chooseFrom, linkTo, notices, previewPane, ruleText } from "./form.ts";
import { button, expect, expectAccessible, openPage, paste, settled, test } from "./support.ts";

const keys = (within) => within.getByRole("combobox", { name: "Key" });
const CLUSTER = "apiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nmetadata:\n  name: db\nspec:\n  instances: 1\n";
const POOLER = "apiVersion: postgresql.cnpg.io/v1\nkind: Pooler\nmetadata:\n  name: pool\nspec:\n  instances: 1\n";
const POLICY = "rules:\n  - places: [pods]\n    require:\n      labels: { team: shop }\n";

test("the form keeps an alias where it can, and says where it cannot", async ({ page }) => {
  const first = "rules:\n  - name: A\n    labels: &common\n      team: shop\n      tier: web\n";
  await openPage(page, linkTo({ rules: `${first}  - name: B\n    labels: *common\n` }));
  await card(page, "B").getByRole("combobox", { name: "Value" }).first().fill("pay");
  await page.keyboard.press("Escape");
  await expect
    .poll(() => ruleText(page))
    .toBe(`${first}  - name: B\n    labels:\n      <<: *common\n      team: pay\n`);
  await expect(notices(page)).not.toContainText("anchor");
  await card(page, "B")
    .getByRole("button", { name: /^Remove/ })
    .last()
    .click();
  await expect(notices(page)).toContainText("rules[1].labels no longer follows its YAML anchor");
});

test("a merge into values keeps an alias where it can, and says where it cannot", async ({ page }) => {
  const template = `{{- range $name := list "web" "worker" "cron" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels: {{ toJson (index $.Values $name).labels }}
{{- end }}
`;
  const defaults = "web: { labels: {} }\nworker: { labels: {} }\ncron: { labels: {} }\n";
  await openPage(page, linkTo({ rules: "rules:\n  - match: { names: [worker, cron] }\n    labels: { team: shop }\n" }));
  await openFiles(page, [await archive("shop", { "values.yaml": defaults, "templates/maps.yaml": template })]);
  await setValues(page, "web: &web\n  labels: &labels\n    tier: a\nworker:\n  labels: *labels\ncron:\n  <<: *web\n");
  await settled(page);
  await button(await verifiedExport(page), "Merge into my values").click();
  await expect(notices(page)).toContainText("cron.labels no longer follows its YAML anchor");
  await expect(page.locator(".view-lines").first()).toContainText(/<<:\s\*labels/);
});

test("a default is offered only where it helps, and each object that is not known to comply is named", async ({
  page,
}) => {
  await openPage(page, linkTo({ rules: POLICY, manifests: `${CLUSTER}---\n${POOLER}` }));
  const table = page.getByRole("table", { name: "Requirements" });
  await expect(button(table, "Cluster db")).toBeVisible();
  await expect(button(table, "Add as default")).toHaveCount(0);
  await expect(previewPane(page)).toContainText("spec.inheritedMetadata.labels");
  await expectAccessible(page);
});

test("an object that cannot be checked is named, and is not said to fail", async ({ page }) => {
  await openPage(page, linkTo({ rules: POLICY, manifests: POOLER }));
  await expect(previewPane(page)).toContainText("Requirements: 0 of 1 met, 1 not checked");
  await expect(page.getByRole("table", { name: "Requirements" })).toContainText(/Not checked:\s*Pooler pool/);
});

test("a pasted metadata block gives its labels and its annotations", async ({ page }) => {
  await openPage(page, linkTo({ rules: "" }));
  await chooseFrom(page, "Add rule", /^Label$/);
  await expect(keys(card(page, "Label"))).toBeFocused();
  await paste(page, "metadata:\n  name: web\n  labels:\n    team: shop\n  annotations:\n    owner: me\n");
  await expect.poll(() => ruleText(page)).toMatch(/labels:\n +team: shop\n +annotations:\n +owner: me\n$/);
  await expect(keys(card(page, "Label"))).toHaveCount(2);
  await expect(notices(page)).toContainText("name");
});

test("allowed values are read from a pasted YAML list", async ({ page }) => {
  await openPage(page, linkTo({ rules: POLICY }));
  for (const [text, written] of [
    ["[shop, platform]", "[shop, platform]"],
    ["- pay\n- 'ops'\n", "[pay, ops]"],
  ]) {
    await page.getByRole("textbox", { name: "Allowed values" }).selectText();
    await paste(page, text);
    await expect.poll(() => ruleText(page)).toContain(`team: ${written}`);
  }
});
