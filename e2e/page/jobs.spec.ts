import { hasShared, SHARED } from "../../core/test/shared.ts";
import { card, chooseFrom, expectSummary, pick, previewPane, rulesPane, ruleText, typeRow } from "./form.ts";
import { expect, test } from "./support.ts";

/** Each job starts with no rules, on an example's manifests or on a public chart's. */
async function begin(page, { example, chart }) {
  test.skip(chart !== undefined && !hasShared());
  await page.goto(example ? `#example=${example}` : "./");
  await expectSummary(page, /of \d+ objects change/);
  if (chart) {
    const input = page.getByRole("region", { name: "Manifests" }).locator("input[type=file]");
    await input.setInputFiles(`${SHARED}/corpus/charts/${chart}.yaml`);
    await expect(page.getByRole("complementary").getByText(`${chart}.yaml`)).toBeVisible();
  }
  await chooseFrom(page, "Rule sets", "New rule set");
  await expectSummary(page, /^0 of \d+ objects change/);
}

async function exportValues(page) {
  await page.getByRole("button", { name: "Export…" }).click();
  return page.getByRole("dialog", { name: "Export" });
}

const snippet = (dialog) => dialog.getByRole("figure", { name: "Helm values" });
const on = ({ example, chart }) => (example ? "the example" : chart);

for (const input of [
  { example: "reloader", summary: "3 of 9", name: "*-checkout", key: /checkout:\s+deploymentAnnotations:/ },
  { chart: "argo-cd", summary: "7 of 59", name: "*-repo-server", key: /repoServer:\s+deploymentAnnotations:/ },
]) {
  test(`Reloader, on ${on(input)}`, async ({ page }) => {
    await begin(page, input);
    await chooseFrom(page, "Add rule", /^Reload on config change/);
    await expectSummary(page, `${input.summary} objects change`);

    await chooseFrom(page, "Add rule", /^Annotation/);
    await typeRow(page, "example.com/tier", "gold");
    await pick(page, card(page, "Annotation"), "Add kind", "deploy");
    await pick(page, card(page, "Annotation"), "Add filter", input.name);
    await expect(card(page, "Annotation").getByRole("button", { name: "1 object" })).toBeVisible();
    await expectSummary(page, `${input.summary} objects change`);
    await expect(previewPane(page).getByText(/restart/)).toHaveCount(0);

    const values = snippet(await exportValues(page));
    await expect(values).toContainText(/global:\s+deploymentAnnotations:\s+"?reloader.stakater.com\/auto"?: "true"/);
    await expect(values).toContainText("statefulsetAnnotations:");
    await expect(values).toContainText(input.key);
  });
}

for (const input of [
  { example: "large-crds", refused: 1 },
  { chart: "actions-runner-controller", refused: 4 },
]) {
  test(`CRDs too large, on ${on(input)}`, async ({ page }) => {
    await begin(page, input);
    await expectSummary(page, `${input.refused} error`);
    await previewPane(page)
      .getByRole("button", { name: /server-?side/i })
      .first()
      .click();
    await expectSummary(page, "No problems");
    await expect(rulesPane(page).getByRole("combobox", { name: "Value" })).toHaveValue("ServerSideApply=true");

    const dialog = await exportValues(page);
    await expect(dialog).toContainText("crds/");
    await expect(dialog).toContainText(/Values reach 0 of/);
    await dialog.getByRole("tab", { name: "Kustomize" }).click();
    await expect(dialog.getByRole("figure").first()).toContainText("ServerSideApply=true");
  });
}

for (const input of [
  { example: "crds-only", summary: "3 of 5", values: "ServerSideApply=true,Prune=false" },
  { chart: "argo-cd", summary: "3 of 59", values: "ServerSideApply=true,Prune=false" },
  { chart: "cloudnative-pg", summary: /^11 of \d+/ },
]) {
  test(`CRDs only, on ${on(input)}`, async ({ page }) => {
    await begin(page, input);
    await rulesPane(page).getByRole("button", { name: "Annotation" }).click();
    await page.keyboard.type("sync-o");
    await page.getByRole("option", { name: "argocd.argoproj.io/sync-options" }).click();
    await expect(page.getByRole("combobox", { name: "Operation" })).toHaveValue("append");
    await page.getByRole("combobox", { name: "Value" }).click();
    await page.getByRole("option", { name: "Prune=false" }).click();
    await pick(page, card(page, "Annotation"), "Add kind", "crd");
    await expectSummary(page, input.summary);

    const dialog = await exportValues(page);
    if (input.values) await expect(snippet(dialog)).toContainText(input.values);
    else await expect(dialog).toContainText("Values reach 0 of 11");
  });
}

for (const input of [
  { example: "run-time-jobs", jobs: 2, key: /jobAnnotations:/ },
  { chart: "testkube", jobs: 3, key: /testkube-api:\s+jobAnnotations:/ },
]) {
  test(`run-time Jobs, on ${on(input)}`, async ({ page }) => {
    await begin(page, input);
    await chooseFrom(page, "Add rule", /^Ignore run-time Jobs/);
    await expectSummary(page, /^1 of \d+ objects change/);
    await expect(
      card(page, "Ignore run-time Jobs").getByRole("button", { name: `${input.jobs} objects` }),
    ).toBeVisible();
    const values = snippet(await exportValues(page));
    await expect(values).toContainText(input.key);
    await expect(values).toContainText("IgnoreExtraneous");
    await expect(values).not.toContainText(/podAnnotations/i);
  });
}

test("run-time Jobs: a later layer's patch wins", async ({ page }) => {
  await begin(page, { example: "run-time-jobs" });
  for (const limit of [1, 0]) {
    await chooseFrom(page, "Add rule", "Layer");
    await chooseFrom(page, "Add rule", /^Patch/);
    await page.keyboard.type(`spec: { backoffLimit: ${limit} }`);
    await pick(page, card(page, "Patch").last(), "Add kind", "job");
  }
  await pick(page, card(page, "Patch").last(), "Add filter", "load");
  await expect.poll(() => ruleText(page)).toContain("embedded: true");
  await expect(previewPane(page).getByText("backoffLimit: 1")).toHaveCount(1);
  await expect(previewPane(page).getByText("backoffLimit: 0")).toHaveCount(1);
});

for (const input of [
  { example: "label-everything", summary: "9 of 9", refused: 3 },
  { chart: "argo-cd", summary: "59 of 59", refused: 7 },
]) {
  test(`label everything, on ${on(input)}`, async ({ page }) => {
    await begin(page, input);
    await chooseFrom(page, "Add rule", /^Label$/);
    await typeRow(page, "team", "shop");
    const place = (name) => card(page, "Label").getByRole("button", { name, exact: true });
    await place("pods").click();
    await place("jobs").click();
    await expectSummary(page, `${input.summary} objects change`);
    await expectSummary(page, /restart their pods/);
    await expectSummary(page, "No problems");

    await place("selectors").click();
    await expectSummary(page, `${input.refused} error`);
    await expect(place("selectors")).toHaveAttribute("data-tone", "error");
    await card(page, "Label")
      .getByRole("button", { name: `${input.refused} errors` })
      .click();
    await previewPane(page)
      .getByRole("button", { name: /^Leave selectors out/ })
      .first()
      .click();
    await expect(place("selectors")).toHaveAttribute("aria-pressed", "false");
  });
}
