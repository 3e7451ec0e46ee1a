import { existsSync } from "node:fs";
import { findProgram } from "./programs.mjs";
import { run, runTool, stop } from "./tools.mjs";

const NAMES = [
  "chromium",
  "chromium-browser",
  "google-chrome-stable",
  "google-chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

const ADVICE = `The browser tests need Chromium, and none could be found or installed. Do one of these, then try again:
  sudo apt-get install chromium       (Debian)
  npx playwright install chromium     (any system)
  set KUBESTAMP_CHROMIUM to the path of a Chromium or Chrome that you have`;

/**
 * The path of a Chromium for the tests: the one named in KUBESTAMP_CHROMIUM, one that is there, or a new one.
 * @returns {Promise<string>}
 */
export async function provideChromium() {
  const named = process.env.KUBESTAMP_CHROMIUM;
  if (named && !findProgram(named)) stop(`KUBESTAMP_CHROMIUM is ${named}, which is not a program.`);
  for (const attempt of [() => true, installFromDebian, installFromPlaywright]) {
    const found = attempt() && (await findChromium());
    if (found) return found;
  }
  return stop(ADVICE);
}

/** @returns {Promise<string | undefined>} */
export async function findChromium() {
  // Imported late, because the libraries may only just have been installed.
  const playwrights = (await import("@playwright/test")).chromium.executablePath();
  return (
    [process.env.KUBESTAMP_CHROMIUM, ...NAMES].map(findProgram).find(Boolean) ??
    (existsSync(playwrights) ? playwrights : undefined)
  );
}

/** @returns {boolean} */
function installFromDebian() {
  if (process.getuid?.() !== 0 || !findProgram("apt-get")) return false;
  console.error("Installing Debian's Chromium...");
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return (
    run("apt-get", ["update", "-q"]) &&
    run("apt-get", ["install", "-qy", "--no-install-recommends", "chromium"], { env })
  );
}

/** @returns {boolean} */
function installFromPlaywright() {
  console.error("Installing Playwright's Chromium...");
  return runTool("@playwright/test", ["install", "--no-shell", "chromium"]);
}
