import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import { hasShared, SHARED } from "../../core/test/shared.ts";
import { hasPrograms, program } from "../programs.ts";
import { clickOnSight, openFiles, verifiedExport } from "./charts.ts";
import { openWith } from "./manifests.ts";
import { button, downloaded, expect, region, settled, test } from "./support.ts";

/** None of them has a built-in profile. */
const CHARTS = ["podinfo", "reloader", "velero", "bitnami-nats", "tempo-distributed"];
const KEY = "example.com/team";
const RULES = `rules:\n  - places: [object, pods]\n    labels: { ${KEY}: shop }\n`;

const archiveOf = (name) => join(SHARED, `corpus/chart-sources/${name}.tgz`);

function helmTemplate(chart, values) {
  const flags = ["template", "demo", chart, "-n", "shop", "--include-crds", "-f", "-"];
  return String(execFileSync(program("helm"), flags, { input: values, maxBuffer: 2 ** 28 }));
}

/** Every scalar of a render by its object's position and its path, read without any code of ours. */
function fieldsOf(text) {
  const fields = new Map();
  const visit = (value, path) => {
    if (typeof value !== "object") fields.set(path, value);
    else for (const [key, item] of Object.entries(value ?? {})) visit(item, `${path} ${key}`);
  };
  const objects = parseAllDocuments(text, { uniqueKeys: false }).flatMap((document) => document.toJS() ?? []);
  for (const [index, object] of objects.entries()) visit(object, `${index} ${object.kind}`);
  return fields;
}

const differing = (a, b) => [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path) !== b.get(path));

for (const name of CHARTS) {
  test(`helm renders the values for ${name} to what the page claims`, async ({ page }) => {
    test.skip(!hasShared() || !hasPrograms("helm"));
    await openWith(page, { rules: RULES, release: "demo", namespace: "shop", manifests: "" });
    await openFiles(page, archiveOf(name));
    const dialog = await verifiedExport(page);
    const [reached, wanted] = (await dialog.getByText(/^Values reach/).innerText()).match(/\d+/g).map(Number);
    const values = await downloaded(dialog, "kubestamp-values.yaml");
    await dialog.getByRole("tab", { name: "Manifests" }).click();
    const previewed = fieldsOf(String(await downloaded(dialog, "manifests.yaml")));

    const [before, again, after] = ["", "", values].map((text) => fieldsOf(helmTemplate(archiveOf(name), text)));
    const random = new Set(differing(before, again));
    const changed = differing(before, after).filter((path) => !random.has(path) && !/checksum/i.test(path));
    expect(changed.filter((path) => !path.endsWith(KEY) || previewed.get(path) !== after.get(path))).toEqual([]);
    expect(changed).toHaveLength(reached);
    expect([...previewed.keys()].filter((path) => path.endsWith(KEY))).toHaveLength(wanted);
    expect(reached).toBeGreaterThan(0);
  });
}

test("the search for values can be cancelled, and started again", async ({ page }) => {
  test.skip(!hasShared());
  await openWith(page, { rules: RULES });
  await openFiles(page, archiveOf("kube-prometheus-stack"));
  await clickOnSight(page, "Cancel");
  await button(page, "Export…").click();
  await expect(page.getByRole("dialog")).toContainText("You cancelled");
  await button(page, "Try again").click();
  await expect(page.getByText(/^Verified/)).toBeVisible({ timeout: 90_000 });
});

test("prometheus 15 to its latest version deletes a claim, and three upgrades would be refused", async ({ page }) => {
  test.skip(!hasShared());
  await openWith(page, { rules: "" });
  await openFiles(page, archiveOf("prometheus"));
  await page.getByRole("button", { name: /^Cluster/ }).click();
  await page.getByRole("dialog").locator("input[type=file]").setInputFiles(archiveOf("older/prometheus-15.18.0"));
  await expect(page.getByRole("dialog")).toContainText("prometheus 15.18.0");
  await button(page, "Done").click();
  await settled(page);
  await expect(button(page, "immutable 3")).toBeVisible();
  await expect(region(page, "Preview")).toContainText(
    /PersistentVolumeClaim \S+ is deployed, and is no longer rendered/,
  );
});
