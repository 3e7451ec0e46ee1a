import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parse, parseAllDocuments } from "yaml";
import { hasShared, SHARED } from "../../core/test/shared.ts";
import { hasPrograms, program } from "../programs.ts";
import { verifiedExport } from "./charts.ts";
import { folderWith } from "./folders.ts";
import { notices, ruleText, SECRET } from "./form.ts";
import { configMap, DEPLOYMENT, joined, openWith, ownerRule, RELEASE, SERVICE } from "./manifests.ts";
import { application, CHART, openRepository, REMOTE, review } from "./repositories.ts";
import {
  button,
  choose,
  clipboard,
  downloaded,
  drop,
  expect,
  expectAccessible,
  objectCard,
  paste,
  pasteInto,
  region,
  settled,
  summary,
  test,
} from "./support.ts";

test.use({ picksDiff: false });

const labelled = (name, labels) => `${configMap(name)}  labels: ${labels}\n`;
const TEAMS = joined(
  labelled("a", "{ team: shop, tier: web }"),
  labelled("b", "{ team: Shop }"),
  labelled("c", "{ Team: pay }"),
  labelled("d", "{ team: shop }"),
  SERVICE,
);

const grid = (page) => page.getByRole("grid");
const rowOf = (page, name) =>
  grid(page)
    .getByRole("row")
    .filter({ has: page.getByRole("gridcell", { name }) });
const keyOf = (page, key) => page.getByRole("listitem", { name: key, exact: true });
const names = (page) => grid(page).locator("[role=gridcell][aria-colindex='2']");
const rules = async (page) => parse((await ruleText(page)) ?? "")?.rules ?? [];
const expectRules = (page, wanted) => expect.poll(() => rules(page)).toMatchObject(wanted);

async function columnOf(page, key) {
  const header = grid(page)
    .getByRole("columnheader")
    .filter({ has: page.getByTitle(key, { exact: true }) });
  return grid(page).locator(`[role=gridcell][aria-colindex='${await header.getAttribute("aria-colindex")}']`);
}

const cell = async (page, name, key) =>
  rowOf(page, name)
    .getByRole("gridcell")
    .and(await columnOf(page, key));

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function typeIn(page, name, key, text) {
  await (await cell(page, name, key)).click();
  await page.keyboard.type(text);
}

async function addKey(page, key) {
  await page.getByRole("textbox", { name: "Add a key" }).fill(key);
  await press(page, "Enter");
}

async function editKey(page, key, action) {
  for (const closed of await keyOf(page, key).getByRole("button", { expanded: false }).all()) await closed.click();
  await button(keyOf(page, key), action).click();
  return page.getByRole("dialog");
}

async function apply(page) {
  await button(page, "Apply").click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

async function open(page, manifests) {
  await openWith(page, { rules: "", manifests });
  await expect(grid(page)).toBeVisible();
}

test("a new user gets from a dropped chart to values that helm confirms, and writes no rule", async ({ page }) => {
  test.skip(!hasShared() || !hasPrograms("helm"));
  const chart = join(SHARED, "corpus/chart-sources/podinfo.tgz");
  await openWith(page, { rules: "", release: "demo", namespace: "shop", manifests: "" });
  await drop(page, [chart]);
  await expect(keyOf(page, "helm.sh/chart")).toBeVisible();
  await choose(page, "Annotations");
  await expect(keyOf(page, "prometheus.io/scrape")).toBeVisible();
  await addKey(page, "team");
  await typeIn(page, /^Pods of demo-podinfo$/, "team", "shop\n");
  await expect(summary(page)).toContainText(/^1 of/);
  const values = await downloaded(await verifiedExport(page), "kubestamp-values.yaml");
  const rendered = execFileSync(program("helm"), ["template", "demo", chart, "-f", "-"], { input: values });
  const objects = parseAllDocuments(String(rendered)).map((document) => document.toJS());
  expect(objects.find(({ kind }) => kind === "Deployment").spec.template.metadata.annotations.team).toBe("shop");
  expect(objects.filter(({ metadata }) => metadata.annotations?.team)).toEqual([]);
});

test("the metadata shows until there is a rule, and then only if it is picked", async ({ page }) => {
  await open(page, RELEASE);
  await pasteInto(page, "Rules", ownerRule());
  await expect(objectCard(page, "Service web")).toBeVisible();
  await choose(page, "Metadata");
  await expect(await columnOf(page, "team")).toHaveText(["platform", "", "platform", "platform"]);
  await expect(grid(page).locator("[data-change]")).toHaveCount(3);
  await press(page, "j");
  await expect(objectCard(page, "Service web")).toBeVisible();
});

test("the keys show coverage, near-duplicates, disagreements and selectors", async ({ page }) => {
  const workload = DEPLOYMENT.replace("    app: web\n", "    app: other\n");
  await open(page, joined(TEAMS, workload));
  await expect(keyOf(page, "team")).toContainText(/3 of 6.*similar key.*similar values/);
  await expect(keyOf(page, "app").getByRole("img", { name: "Used by a selector" })).toBeVisible();
  await keyOf(page, "app").click();
  await expect(keyOf(page, "app")).toContainText("Deployment web has other, and its pods have web.");
  await keyOf(page, "team").click();
  await button(keyOf(page, "team"), "missing 3").click();
  await expect(names(page)).toHaveText(["ConfigMap c", "Service web", "Deployment web"]);
  await typeIn(page, "ConfigMap c", "team", "pay\n");
  await expect(keyOf(page, "team")).toContainText("4 of 6");
  await expect(names(page)).toHaveCount(3);
});

test("a column stays when its last value goes, so that typing goes on in the next", async ({ page }) => {
  const rules = "rules: [{ name: 'Edited: ConfigMap a', match: { kinds: ConfigMap, names: a }, labels: { area: x } }]";
  await openWith(page, { rules, manifests: TEAMS });
  await choose(page, "Metadata");
  await (await cell(page, "ConfigMap a", "area")).click();
  await press(page, "Delete");
  await expect(summary(page)).not.toContainText(/^1 of/);
  await expect(grid(page).locator("[aria-busy=true]")).toHaveCount(0);
  await press(page, "ArrowRight");
  await page.keyboard.type("pay\n");
  await expect(await cell(page, "ConfigMap a", "team")).toHaveText("pay");
  await expect(await cell(page, "ConfigMap a", "area")).toHaveText("");
});

test("a cell's edit is one rule, which a further edit changes, and undo takes back", async ({ page }) => {
  await open(page, TEAMS);
  await typeIn(page, "ConfigMap a", "team", "jek\n");
  await expectRules(page, [{ match: { kinds: "ConfigMap", names: "a" }, labels: { team: "jek" } }]);
  await expect(await cell(page, "ConfigMap a", "team")).toHaveAttribute("data-change", "changed");
  await expect(await cell(page, "ConfigMap b", "team")).toBeFocused();
  await press(page, "ArrowUp", "Enter", "End", "s", "Enter", "x", "Escape");
  await expectRules(page, [{ labels: { team: "jeks" } }]);
  await press(page, "ControlOrMeta+Z");
  await expect(await columnOf(page, "team")).toHaveText(["jek", "Shop", "", "shop", ""]);
  await typeIn(page, "ConfigMap a", "team", "shop");
  await press(page, "Tab");
  await expectRules(page, []);
});

test("typing quotes a number, gives an empty value, and survives a click that leaves the grid", async ({ page }) => {
  await openWith(page, { manifests: labelled("a", "{ team: shop, tier: web, version: 1.10 }"), rules: "" });
  await typeIn(page, "ConfigMap a", "version", "1.10\n");
  await typeIn(page, "ConfigMap a", "tier", '""\n');
  await typeIn(page, "ConfigMap a", "team", "pay");
  await choose(page, "Diff");
  await expectRules(page, [{ labels: { version: "1.10", tier: "", team: "pay" } }]);
});

test("an invalid key or value is marked as it is typed, and is not written", async ({ page }) => {
  await open(page, TEAMS);
  await addKey(page, "a/b/c");
  await expect(page.getByRole("alert").filter({ hasText: "one / at most" })).toBeVisible();
  await typeIn(page, "ConfigMap a", "team", "a b\n");
  const editor = page.getByRole("textbox", { name: "team of ConfigMap a" });
  await expect(editor).toHaveAttribute("aria-invalid", "true");
  await expect(editor).toHaveAccessibleDescription(/this has a space/);
  await press(page, "Escape");
  await paste(page, "fine\nnot fine");
  await expect(notices(page)).toContainText("Nothing was changed. ConfigMap b, team");
  expect(await rules(page)).toEqual([]);
});

test("an edit that breaks a selector says so in its cell, before and after", async ({ page }) => {
  await open(page, RELEASE);
  await typeIn(page, "Pods of web", "app", "other");
  await expect(page.getByRole("tooltip")).toContainText("Service web");
  await press(page, "Enter", "ArrowUp");
  await expect(page.getByRole("tooltip")).toContainText("no longer select this");
  await page.getByRole("button", { name: /^selector-mismatch/ }).click();
  await expect(objectCard(page, "Deployment web")).toBeVisible();
});

test("ranges are copied, pasted, filled and deleted, each as one step", async ({ page }) => {
  await open(page, TEAMS);
  await (await cell(page, "ConfigMap a", "team")).click();
  await press(page, "Shift+ArrowDown", "Shift+ArrowRight", "Shift+ArrowRight", "ControlOrMeta+C");
  expect(await clipboard(page)).toBe("shop\t\tweb\nShop\t\t\n");
  await (await cell(page, "ConfigMap c", "team")).click();
  await press(page, "ControlOrMeta+V");
  await expect(summary(page)).toContainText("2 of 5");
  await expect(await columnOf(page, "tier")).toHaveText(["web", "", "web", "", ""]);
  await press(page, "ControlOrMeta+Z");
  await expectRules(page, []);
  await paste(page, "a\nb\nc\nd");
  await expect(notices(page)).toContainText("beyond the last row");

  await (await cell(page, "ConfigMap a", "team")).dragTo(await cell(page, "ConfigMap b", "team"));
  await press(page, "Delete");
  await expectRules(page, [{ match: { names: ["a", "b"] }, labels: { team: null } }]);
  await press(page, "ControlOrMeta+Z");
  await expectRules(page, []);
  await (await cell(page, "ConfigMap a", "tier")).click();
  await press(page, "ControlOrMeta+Shift+ArrowDown", "x", "ControlOrMeta+Enter");
  await expect.poll(() => rules(page)).toEqual([{ name: "Edited: label tier", labels: { tier: "x" } }]);
});

test("rows are sorted and filtered, and the chosen ones get a rule with that filter", async ({ page }) => {
  await open(page, TEAMS);
  await page.getByRole("columnheader", { name: "Team", exact: true }).click();
  await expect(names(page).first()).toHaveText("ConfigMap c");
  await page.getByLabel("Filter rows").fill("tier=web");
  await expect(names(page)).toHaveText(["ConfigMap a"]);
  await page.getByLabel("Filter rows").fill("");
  await page.getByLabel("Filter by kind").selectOption("ConfigMap");
  await page.getByRole("checkbox", { name: "Select All" }).check();
  await button(page, "Edit 4 rows…").click();
  await page.keyboard.type("env");
  await press(page, "Tab");
  await page.keyboard.type("prod\n");
  await expectRules(page, [{ match: { kinds: "ConfigMap" }, labels: { env: "prod" } }]);
  await expect(summary(page)).toContainText("4 of 5");
});

test("a bare Pod's two rows are two, also after they were filtered out", async ({ page }) => {
  await open(page, joined(labelled("a", "{ team: shop }").replace("ConfigMap", "Pod"), SERVICE));
  const filter = page.getByRole("searchbox", { name: "Filter rows" });
  await filter.fill("Service");
  await expect(names(page)).toHaveCount(1);
  await filter.fill("");
  await expect(names(page)).toHaveCount(3);
});

test("the field, the filter and a new column outlast a visit to the diff", async ({ page }) => {
  await open(page, TEAMS);
  await choose(page, "Annotations");
  await expect(page.getByText("There are no annotations yet")).toBeVisible();
  await addKey(page, "team");
  await page.getByRole("searchbox", { name: "Filter rows" }).fill("Service");
  await choose(page, "Diff");
  await choose(page, "Metadata");
  await expect(names(page)).toHaveCount(1);
  await typeIn(page, /^Service/, "team", "pay\n");
  await expectRules(page, [{ annotations: { team: "pay" } }]);
});

test("namesakes are told apart by their namespaces", async ({ page }) => {
  await open(
    page,
    joined(...["one", "two"].map((namespace) => `${labelled("a", "{ b: c }")}  namespace: ${namespace}\n`)),
  );
  await typeIn(page, "ConfigMap a in two", "b", "d\n");
  await expectRules(page, [{ match: { names: "a", namespaces: "two" }, labels: { b: "d" } }]);
});

test("a whole key or value is merged, filled in and removed", async ({ page }) => {
  await open(page, TEAMS);
  await editKey(page, "Team", "Merge into team…");
  await apply(page);
  await editKey(page, "team", "Change Shop everywhere");
  await apply(page);
  await (await editKey(page, "team", "Fill the gaps…")).getByLabel("Value").fill("none");
  await apply(page);
  await expect(await columnOf(page, "team")).toHaveText(["shop", "shop", "pay", "shop", "none"]);
  await editKey(page, "tier", "Remove…");
  await apply(page);
  await expect(grid(page).locator("del")).toHaveText(["web", "pay"]);
  expect(await rules(page)).toHaveLength(4);
});

test("renaming a key that selectors use leads to the steps", async ({ page }) => {
  await open(page, RELEASE);
  const dialog = await editKey(page, "app", "Rename…");
  await dialog.getByLabel("New key").fill("name");
  await dialog.getByLabel("In steps").uncheck();
  await expect(dialog.getByRole("alert")).toContainText("Service web");
  await dialog.getByLabel("In steps").check();
  await apply(page);
  await expect
    .poll(async () => (await rules(page)).map(({ enabled }) => enabled))
    .toEqual([undefined, false, false, false]);
  await expect(await cell(page, "Pods of web", "name")).toHaveText("web");
});

test("an annotation keeps its line breaks, and a Secret's values stay masked", async ({ page }) => {
  const applied = JSON.stringify({ apiVersion: "v1", kind: "Secret", stringData: { password: "hunter2" } });
  const key = "kubectl.kubernetes.io/last-applied-configuration";
  const secret = SECRET.replace("stringData", `  annotations: { ${key}: '${applied}' }\nstringData`);
  await open(page, joined(secret, `${configMap("a")}  annotations: { note: "one\\ntwo" }\n`));
  await choose(page, "Annotations");
  await (await cell(page, "ConfigMap a", "note")).dblclick();
  await press(page, "ControlOrMeta+End", "s", "Enter");
  await expectRules(page, [{ annotations: { note: "one\ntwos" } }]);
  await (await cell(page, "Secret db", key)).click();
  await press(page, "ControlOrMeta+X");
  await expect(notices(page)).toContainText("cannot be moved");
  await press(page, "ControlOrMeta+C", "ArrowDown", "ControlOrMeta+V");
  await expect(notices(page)).toContainText("The dots stand for a secret");
  expect(await clipboard(page)).toMatch(/^•+$/);
  expect(await region(page, "Preview").innerHTML()).not.toContain("hunter2");
});

test("a kustomization's objects are edited as they are built", async ({ page }, testInfo) => {
  const files = {
    "kustomization.yaml": "resources: [a.yaml]\nnamePrefix: x-\n",
    "a.yaml": labelled("a", "{ team: a }"),
  };
  await open(page, RELEASE);
  await drop(page, [folderWith(testInfo.outputPath("app"), files)]);
  await typeIn(page, "ConfigMap x-a", "team", "b\n");
  await expectRules(page, [{ match: { names: "x-a" }, labels: { team: "b" } }]);
});

test("a repository's grid has all releases, and an edit names its release", async ({ page }, testInfo) => {
  const apps = joined(application("one"), application("two"), REMOTE);
  await openRepository(page, testInfo, { ...CHART, "apps.yaml": apps });
  await choose(page, "Metadata");
  await expect(region(page, "Preview")).toContainText("1 unchecked release");
  await typeIn(page, "ConfigMap two", "a", "c\n");
  await expect(keyOf(page, "a")).toContainText("2 of 2");
  await expectRules(page, [{ name: "Owner" }, { match: { names: "two", releases: "two" }, labels: { a: "c" } }]);
  await choose(page, "Releases");
  await review(page, "two");
  await settled(page);
  await choose(page, "Metadata");
  await expect(await columnOf(page, "a")).toHaveText(["c"]);
});

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 400],
]) {
  test(`the view is accessible in the ${colorScheme} theme, ${width} pixels wide`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await open(page, RELEASE);
    await keyOf(page, "app").click();
    await typeIn(page, "Deployment web", "app", "x\n");
    await press(page, "Delete");
    await expect(page.getByRole("tooltip")).toBeVisible();
    await settled(page);
    await expectAccessible(page);
    await page.keyboard.type("a b");
    await expectAccessible(page);
    await press(page, "Escape", "Tab");
    await expect(grid(page).locator(":focus")).toHaveCount(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await editKey(page, "app", "Rename…");
    await expectAccessible(page);
  });
}
