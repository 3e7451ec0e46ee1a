// Reads the JSON reports of the two test runners into one shape.
import { relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { ROOT } from "./tools.mjs";

/** @typedef {{ name: string, message: string }} Failure */
/** @typedef {{ passed: number, skipped: number, failures: Failure[] }} TestResults */

const MAX_LISTED_FAILURES = 10;
const MAX_MESSAGE_LENGTH = 700;

/**
 * @param {import("vitest/node").JsonTestResults} report
 * @returns {TestResults}
 */
export function readVitestReport({ numPassedTests, numPendingTests, testResults }) {
  const failures = testResults.flatMap(({ name, status, message, assertionResults }) => {
    const file = relative(ROOT, name);
    const failed = assertionResults
      .filter((test) => test.status === "failed")
      .map((test) => ({ name: `${file} › ${test.fullName}`, message: test.failureMessages?.[0] ?? "" }));
    // A file also fails in an import or a hook.
    return failed.length === 0 && status === "failed" ? [{ name: file, message }] : failed;
  });
  return { passed: numPassedTests, skipped: numPendingTests, failures };
}

/**
 * @param {import("@playwright/test/reporter").JSONReport} report
 * @returns {TestResults}
 */
export function readPlaywrightReport({ stats, suites }) {
  return { passed: stats.expected, skipped: stats.skipped, failures: suites.flatMap(failuresInSuite) };
}

/**
 * @param {import("@playwright/test/reporter").JSONReportSuite} suite
 * @returns {Failure[]}
 */
function failuresInSuite({ specs, suites = [] }) {
  const failures = specs.flatMap(({ file, title, tests }) =>
    tests
      .filter(({ status }) => status === "unexpected" || status === "flaky")
      .map(({ results }) => ({ name: `${file} › ${title}`, message: results[0]?.error?.message ?? "" })),
  );
  return [...failures, ...suites.flatMap(failuresInSuite)];
}

/**
 * The failures are repeated before the count, because a log may keep only its end.
 * @param {TestResults[]} runs
 * @returns {string}
 */
export function summarize(runs) {
  const failures = runs.flatMap((run) => run.failures);
  const passed = runs.reduce((sum, run) => sum + run.passed, 0);
  const skipped = runs.reduce((sum, run) => sum + run.skipped, 0);
  const listed = failures
    .slice(0, MAX_LISTED_FAILURES)
    .map(({ name, message }) => `FAILED ${name}\n${stripVTControlCharacters(message).slice(0, MAX_MESSAGE_LENGTH)}`);
  const count = `${passed} passed, ${failures.length} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`;
  return [...listed, count].join("\n\n");
}
