// Playwright's WebDriver BiDi client needs commands that Firefox ESR lacks, so Puppeteer drives it.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Browser, launch, type Page } from "puppeteer-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { listen } from "../../core/cli/ui/listen.ts";
import { createPageServer } from "../../core/cli/ui/server.ts";
import { available } from "../../core/test/shared.ts";
import { COMMAND } from "../../scripts/lib/build.mjs";
import { findProgram } from "../../scripts/lib/programs.mjs";
import { archive } from "../page/charts.ts";
import { linkTo } from "../page/form.ts";
import { DEPLOYMENT, ownerRule, RELEASE } from "../page/manifests.ts";

const FIREFOX = [process.env.KUBESTAMP_FIREFOX, "firefox-esr", "firefox"].map(findProgram).find(Boolean);
const WAIT = { timeout: 60_000, interval: 200 };

describe.skipIf(!available("Firefox", FIREFOX !== undefined, true))("in Firefox", () => {
  const folder = mkdtempSync(join(tmpdir(), "kubestamp-firefox-"));
  const server = createPageServer(join(dirname(COMMAND), "../web"));
  const errors = [];
  let browser: Browser;
  let address: string;
  let page: Page;

  beforeAll(async () => {
    address = `http://127.0.0.1:${await listen(server, 0)}/`;
    browser = await launch({
      browser: "firefox",
      executablePath: FIREFOX,
      defaultViewport: { width: 1440, height: 900 },
      extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": folder },
    });
    page = await browser.newPage();
    page.setDefaultTimeout(WAIT.timeout);
    page.on("pageerror", (error) => errors.push(String(error)));
  }, 120_000);

  afterAll(async () => {
    await browser?.close();
    server.close();
    rmSync(folder, { recursive: true });
    expect(errors).toEqual([]);
  });

  const textOf = (selector) => page.$eval(selector, (element) => element.textContent).catch(() => "");
  const shows = (selector, text) => expect.poll(() => textOf(selector), WAIT).toContain(text);
  const press = (name) => page.locator(`button::-p-text(${name})`).click();
  const PREVIEW = "[data-pane=preview]";
  const EDITOR = "[data-pane=manifests] .monaco-editor .view-lines";

  async function open(name, content) {
    writeFileSync(join(folder, name), content);
    await (await page.$("[data-pane=manifests] input[type=file]")).uploadFile(join(folder, name));
  }

  test("a link opens, a file is checked and fixed, a link is made, and all survives a reload", async () => {
    await page.goto(address + linkTo({ rules: ownerRule("object, pods, selectors") }));
    await shows(PREVIEW, "9 of 9 objects change");
    await open("release.yaml", RELEASE);
    await shows(PREVIEW, "3 of 3 objects change");
    await shows(PREVIEW, "spec.selector is immutable");
    await press("Leave selectors out");
    await shows(PREVIEW, "No problems");

    await press("Share rules");
    await press("Copy link");
    await shows("[role=dialog]", "Copied");
    await page.reload();
    await shows(PREVIEW, "3 of 3 objects change");
    await shows(PREVIEW, "No problems");
  });

  test("a chart renders as its values are typed, and gives verified values", async () => {
    const template = DEPLOYMENT.replace("name: web", "name: {{ .Values.name }}").replace(
      "    app: web\n",
      "    app: web\n    {{- with .Values.commonLabels }}{{ toYaml . | nindent 4 }}{{ end }}\n",
    );
    const chart = await archive("web", {
      "values.yaml": "name: web\ncommonLabels: {}\n",
      "templates/web.yaml": template,
    });
    await page.goto(address + linkTo({ rules: ownerRule() }));
    await open(chart.name, chart.buffer);
    await shows(PREVIEW, "1 of 1 objects change");
    await shows("[data-pane=manifests]", "Type or paste your values");
    await page.locator(EDITOR).click();
    await page.keyboard.type("name: ours");
    await shows(PREVIEW, "Deployment ours");
    await page.reload();
    await shows(PREVIEW, "Deployment ours");

    await press("Export…");
    await shows("[role=dialog]", "Values reach 1 of 1 change");
    await press("Download kubestamp-values.yaml");
    await expect.poll(() => readdirSync(folder), WAIT).toContain("kubestamp-values.yaml");
    await expect
      .poll(() => readFileSync(join(folder, "kubestamp-values.yaml"), "utf8"), WAIT)
      .toContain('team: "platform"');
  });
});
