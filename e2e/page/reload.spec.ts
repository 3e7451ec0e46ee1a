import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { hasShared, readShared } from "../../core/test/shared.ts";
import { archive, file, openFiles, shownEditor, typeAtEnd } from "./charts.ts";
import { notices, openText, previewPane, SECRET } from "./form.ts";
import { configMap, DEPLOYMENT, joined, openWith, ownerRule } from "./manifests.ts";
import { readable, savedForLater, store, visitLater } from "./storage.ts";
import { button, expect, listed, objectCard, openPage, region, settled, stored, summary, test } from "./support.ts";

const CHART = { "values.yaml": "host: default\n", "templates/map.yaml": configMap("{{ .Values.host }}") };
const cluster = (page) => page.getByRole("button", { name: /^Cluster/ });
const noise = (bytes) => randomBytes(bytes).toString("hex");
const encryptedSize = (page) => page.evaluate(() => sessionStorage.getItem("kubestamp.encrypted")?.length ?? 0);

/** The text of every chart archive that is stored readable. */
async function storedCharts(page) {
  const archives = [...(await stored(page)).matchAll(/archive\\":\\"([\w-]+)/g)];
  return archives.map(([, packed]) => gunzipSync(Buffer.from(packed, "base64url"))).join();
}

/** The types of the dialogs that the browser shows from now on. Each is answered with yes. */
function dialogsOf(page) {
  const types = [];
  page.on("dialog", (dialog) => {
    types.push(dialog.type());
    dialog.accept();
  });
  return types;
}

test.describe(() => {
  test.beforeEach(({ page }) => openWith(page, { rules: ownerRule() }));

  test("a large chart, its values and the last keystrokes survive a reload, with no question", async ({ page }) => {
    const large = {
      ...CHART,
      "templates/_a.tpl": `{{/* ${noise(2e6)} */}}`,
      "templates/_b.tpl": `{{/* ${noise(2e6)} */}}`,
    };
    await openFiles(page, [await archive("web", large), file("prod.yaml", "host: hunter")]);
    await expect.poll(() => encryptedSize(page)).toBeGreaterThan(0);
    await savedForLater(page);
    await expect
      .poll(() => stored(page).then((text) => text.includes("kubestamp-encrypted") && text.length))
      .toBeGreaterThan(1e7);
    const dialogs = dialogsOf(page);
    await typeAtEnd(page, "2");
    await page.reload();
    await expect(listed(page)).toHaveText([/ hunter2 /]);
    expect(dialogs).toEqual([]);
  });

  test("a later visit lacks the values, says so, and is not green until they are back", async ({ page }) => {
    const values = file("prod.yaml", Buffer.from("\uFEFFhost: hunter2\n", "utf16le"));
    await openFiles(page, [await archive("web", { ...CHART, "values-prod.yaml": "password: hunter2\n" }), values]);
    await page.reload();
    await expect(previewPane(page)).toContainText("UTF-16");

    await savedForLater(page);
    expect(await readable(page)).not.toContain("hunter2");
    const unpacked = await storedCharts(page);
    expect(unpacked).toContain("host: default");
    expect(unpacked).not.toContain("hunter2");

    const later = await visitLater(page);
    await later.reload();
    await expect(listed(later)).toHaveText([/ default /]);
    await expect(previewPane(later)).toContainText("A part of the input is missing");
    await expect(previewPane(later)).toContainText("Your values can hold passwords");
    await openFiles(later, file("prod.yaml", "host: shop\n"));
    await expect(previewPane(later)).toContainText("No problems");
  });

  test("the key is of no use without the session cookie", async ({ page, context }) => {
    await openFiles(page, file("db.yaml", SECRET));
    await savedForLater(page);
    await page.goto("./icon.svg");
    expect(await context.cookies()).toMatchObject([{ expires: -1, sameSite: "Strict", path: "/tools/kubestamp" }]);
    await context.clearCookies();
    await openPage(page);
    await expect(previewPane(page)).toContainText("Your manifests were not kept");
  });

  test("the browser asks before it leaves where cookies are not kept", async ({ page, context }) => {
    await page.evaluate(() => Object.defineProperty(document, "cookie", { get: () => "", set() {} }));
    await context.clearCookies();
    await openFiles(page, file("db.yaml", SECRET));
    const dialogs = dialogsOf(page);
    await summary(page).click();
    await page.reload();
    expect(dialogs).toEqual(["beforeunload"]);
  });

  test("values that look like manifests are not stored readable, and wait for their chart", async ({ page }) => {
    for (const start of ["apiVersion: apps/v1\nkind: DaemonSet", "kind: DaemonSet"]) {
      await openFiles(page, file("prod.yaml", `${start}\nhost: hunter2\n`));
      await savedForLater(page);
      expect(await readable(page)).not.toContain("hunter2");
    }
    await openFiles(page, await archive("web", CHART));
    await expect(listed(page)).toHaveText([/ hunter2 /]);
  });

  test("taking the tick away also clears what earlier page loads and earlier inputs kept", async ({ page }) => {
    await openFiles(page, [await archive("web", CHART), file("prod.yaml", "host: hunter2\n")]);
    await page.getByLabel("Keep for later visits").check();
    await openFiles(page, await archive("web", CHART, "version: 2.0.0\n"));
    await expect.poll(() => readable(page)).toContain("hunter2");
    await savedForLater(page);
    await page.reload();
    await page.getByLabel("Keep for later visits").uncheck();
    await expect.poll(() => readable(page)).not.toContain("hunter2");
  });

  test("a deployed chart's values stay missing until the user says that they are the same", async ({ page }) => {
    await openFiles(page, [await archive("web", CHART), file("prod.yaml", "host: a\n")]);
    await openFiles(page, await archive("web", CHART, "version: 2.0.0\n"));
    await button(notices(page), "Compare with it").click();
    const later = await visitLater(page);
    await openFiles(later, file("prod.yaml", "host: b\n"));
    await later.reload();
    await expect(previewPane(later)).toContainText("The deployed chart's values are missing");
    await expect(previewPane(later)).toContainText("A part of the input is missing");
    await button(later, "They are the same as mine").click();
    await expect(previewPane(later)).toContainText("No problems in the upgrade");
  });

  test("a password in a HelmRelease is not stored readable", async ({ page }) => {
    const release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: { name: web }\n";
    await openFiles(page, file("web.yaml", `${release}spec: { values: { auth: { password: hunter2 } } }\n`));
    await page.reload();
    await expect(shownEditor(page)).toContainText("hunter2");
    await savedForLater(page);
    expect(await readable(page)).not.toContain("hunter2");
  });

  test("a tab that the browser brings back later has no secrets, but a step back has", async ({ page }) => {
    await openFiles(page, file("db.yaml", SECRET));
    await savedForLater(page);
    for (const minutes of [0, 5]) {
      await page.goto("./icon.svg");
      await page.addInitScript(`Date.now = ((now) => () => now() + ${minutes * 60_000})(Date.now)`);
      await page.goBack();
      await expect(summary(page)).toContainText(minutes ? "of 0 objects" : "of 1 objects");
    }
    await expect(previewPane(page)).toContainText("Your manifests were not kept");
  });

  test("a duplicate of a tab keeps its input when the original moves on", async ({ page, context }) => {
    // The text before the first edit is a part too, which both tabs keep.
    await openFiles(page, file("db.yaml", `${SECRET}# ${noise(20_000)}\n#`));
    const parts = async () => (await stored(page)).split("kubestamp-encrypted")[1]?.match(/"key":"[\w-]+"/g) ?? [];
    await expect.poll(parts).toHaveLength(1);
    await typeAtEnd(page, "1");
    await expect.poll(parts).toHaveLength(2);
    const [, edited] = await parts();
    const opening = context.waitForEvent("page");
    // A window that a page opens starts with a copy of its `sessionStorage`, as a duplicate does.
    await page.evaluate(() => void open(location.href));
    const duplicate = await opening;
    await expect(listed(duplicate)).toHaveText([/Secret db/]);

    await typeAtEnd(page, "2");
    await expect.poll(parts).not.toContain(edited);
    await expect.poll(parts).toHaveLength(3);
    await duplicate.reload();
    await expect(listed(duplicate)).toHaveText([/Secret db/]);
  });
});

test("a deployed chart beside an example is stored without the user's own files", async ({ page }) => {
  await openPage(page);
  await cluster(page).click();
  const chart = await archive("web", { ...CHART, "values-prod.yaml": "password: hunter2\n" });
  await page.getByRole("dialog").locator("input[type=file]").setInputFiles(chart);
  await expect(page.getByRole("dialog")).toContainText("web 1.0.0");
  await savedForLater(page);
  const unpacked = await storedCharts(page);
  expect(unpacked).toContain("host: default");
  expect(unpacked).not.toContain("hunter2");
});

test("the deployed state and its error are back after a reload, and stay for the same manifests", async ({ page }) => {
  const against = [{ name: "live.yaml", text: DEPLOYMENT.replaceAll("app: web", "app: old") }];
  await openWith(page, { rules: "", manifests: DEPLOYMENT, against });
  for (const next of [() => page.reload().then(() => page), () => visitLater(page)]) {
    await openFiles(page, file("web.yaml", joined(DEPLOYMENT, SECRET)));
    const tab = await next();
    await settled(tab);
    await openFiles(tab, file("web.yaml", joined(DEPLOYMENT, SECRET)));
    await expect(objectCard(tab, "Deployment web")).toContainText("error · immutable");
  }
});

test("a page on plain HTTP keeps secrets over a reload too", async ({ page }) => {
  await page.addInitScript(() => delete Crypto.prototype.subtle && delete Crypto.prototype.randomUUID);
  await openWith(page, { rules: ownerRule() });
  await openFiles(page, file("db.yaml", SECRET));
  await page.reload();
  await expect(shownEditor(page)).toContainText("hunter2");
});

test("the browser asks before it leaves what cannot be saved", async ({ page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
  });
  await openPage(page);
  const dialogs = dialogsOf(page);
  await summary(page).click();
  await page.reload();
  expect(dialogs).toEqual([]);
  await settled(page);
  await openText(page, SECRET);
  await expect(notices(page)).toContainText("blocks storage");
  await summary(page).click();
  await page.reload();
  expect(dialogs).toEqual(["beforeunload"]);
});

test("the pinned state with a chart, its values, a deployed chart and an earlier input opens", async ({ page }) => {
  await openPage(page);
  await store(page, JSON.parse(readFileSync(new URL("fixtures/saved-state-v1-chart.json", import.meta.url), "utf8")));
  await page.reload();
  await settled(page);
  // What this release then stores must hold no less.
  const later = await visitLater(page);
  await expect(listed(later)).toHaveText([/ConfigMap pinned-kept/]);
  await expect(region(later, "Manifests").getByLabel("Namespace")).toHaveValue("shop");
  await expect(cluster(later)).toContainText("argocd-server-side, deployed state");
  await cluster(later).click();
  await expect(later.getByRole("dialog")).toContainText("web 1.0.0, rendered with the same values");
  await expect(later.getByLabel("Kubernetes version")).toHaveValue("1.33.0");
  await button(later, "Done").click();
  await button(later, "Bring back the previous manifests").click();
  await expect(objectCard(later, "Deployment web")).toContainText("error · immutable");
  await expect(cluster(later)).toContainText("-n earlier");
});

for (const release of ["4bd3589", "997c6bb"]) {
  test(`what ${release} stored opens`, async ({ page }) => {
    test.skip(!hasShared());
    const [origin] = JSON.parse(readShared(`released/${release}/record.json`)).storage.origins;
    const byKey = (entries) =>
      Object.fromEntries(entries.map(({ name, key, value }) => [name ?? key, JSON.parse(value)]));
    const sample = {
      localStorage: byKey(origin.localStorage),
      indexedDB: byKey(origin.indexedDB[0].stores[0].records),
    };
    await openPage(page);
    await store(page, sample);
    await page.reload();
    const objects = Object.values(sample.indexedDB)[0].files[0].text.match(/^kind:/gm).length;
    await expect(summary(page)).toHaveText(new RegExp(`^[1-9]\\d* of ${objects} objects change`));
    await expect(region(page, "Rules")).toContainText("From a link");
  });
}
