import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build, COMMAND } from "./lib/build.mjs";
import { provideChromium } from "./lib/chromium.mjs";
import { readPlaywrightReport, readVitestReport, summarize } from "./lib/test-reports.mjs";
import { ROOT, readJson, runTool } from "./lib/tools.mjs";

/** @typedef {import("./lib/test-reports.mjs").TestResults} TestResults */

const VITEST_REPORT = ".cache/vitest-report.json";
const PLAYWRIGHT_REPORT = ".cache/playwright-report.json";

/**
 * Runs one test runner and reads its report. A runner that fails outside any test counts as one failure.
 * @template Report
 * @param {string} tool
 * @param {string[]} args
 * @param {string} reportFile
 * @param {(report: Report) => TestResults} read
 * @returns {TestResults}
 */
function runTests(tool, args, reportFile, read) {
  rmSync(join(ROOT, reportFile), { force: true });
  const succeeded = runTool(tool, args);
  const results = existsSync(join(ROOT, reportFile))
    ? read(/** @type {Report} */ (readJson(reportFile)))
    : { passed: 0, skipped: 0, failures: [] };
  if (succeeded || results.failures.length > 0) return results;
  return { ...results, failures: [{ name: tool, message: "It failed outside any test. Its output above says why." }] };
}

build();
process.env.KUBESTAMP_BIN = COMMAND;
process.env.KUBESTAMP_CHROMIUM = await provideChromium();
process.env.PLAYWRIGHT_JSON_OUTPUT_FILE = join(ROOT, PLAYWRIGHT_REPORT);

const runs = [
  runTests(
    "vitest",
    ["run", "--reporter=default", "--reporter=json", `--outputFile.json=${VITEST_REPORT}`],
    VITEST_REPORT,
    readVitestReport,
  ),
  runTests("@playwright/test", ["test", "--reporter=list,json"], PLAYWRIGHT_REPORT, readPlaywrightReport),
];

console.log(`\n${summarize(runs)}`);
process.exitCode = runs.some(({ failures }) => failures.length > 0) ? 1 : 0;
