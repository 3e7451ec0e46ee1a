import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build, COMMAND } from "./lib/build.mjs";
import { provideChromium } from "./lib/chromium.mjs";
import { ROOT, readJson, runTool } from "./lib/tools.mjs";

/** @typedef {{ passed: number, failed: number, skipped: number }} Tally */

const REPORT = ".cache/test-report.json";

/**
 * Runs one test runner and counts its tests. A runner that fails outside any test counts as one failure.
 * @param {string} tool
 * @param {string[]} args
 * @param {(report: Record<string, unknown>) => Tally} count
 * @returns {Tally}
 */
function runTests(tool, args, count) {
  rmSync(join(ROOT, REPORT), { force: true });
  const succeeded = runTool(tool, args);
  const tally = existsSync(join(ROOT, REPORT)) ? count(readJson(REPORT)) : { passed: 0, failed: 0, skipped: 0 };
  return succeeded ? tally : { ...tally, failed: Math.max(tally.failed, 1) };
}

build();
process.env.KUBESTAMP_BIN = COMMAND;
process.env.KUBESTAMP_CHROMIUM = await provideChromium();
process.env.PLAYWRIGHT_JSON_OUTPUT_FILE = join(ROOT, REPORT);

const unit = runTests(
  "vitest",
  ["run", "--reporter=default", "--reporter=json", `--outputFile.json=${REPORT}`],
  (report) => ({
    passed: Number(report.numPassedTests),
    failed: Number(report.numFailedTests),
    skipped: Number(report.numPendingTests),
  }),
);
const browser = runTests("@playwright/test", ["test", "--reporter=list,json"], (report) => {
  const { expected, flaky, unexpected, skipped } = Object(report.stats);
  return { passed: expected + flaky, failed: unexpected, skipped };
});

const failed = unit.failed + browser.failed;
const skipped = unit.skipped + browser.skipped;
console.log(`\n${unit.passed + browser.passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`);
process.exitCode = failed > 0 ? 1 : 0;
