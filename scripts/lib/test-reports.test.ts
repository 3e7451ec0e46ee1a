import { join } from "node:path";
import { expect, test } from "vitest";
import { readPlaywrightReport, readVitestReport, summarize } from "./test-reports.mjs";
import { ROOT } from "./tools.mjs";

const file = (name, status, assertionResults, message = "") => ({
  name: join(ROOT, name),
  status,
  message,
  assertionResults,
});
const spec = (title, status, message) => ({
  file: "c.spec.ts",
  title,
  tests: [{ status, results: [{ error: { message } }] }],
});

test("a run without failures ends with its count alone", () => {
  const testResults = [file("a.test.ts", "passed", [{ status: "passed" }])];
  expect(summarize([readVitestReport({ numPassedTests: 1, numPendingTests: 2, testResults })])).toBe(
    "1 passed, 0 failed, 2 skipped",
  );
});

test("each failed test, failed file and flaky test is named before the count", () => {
  const testResults = [
    file("a.test.ts", "failed", [
      { status: "passed" },
      { status: "failed", fullName: "adds", failureMessages: ["1 is not 2"] },
    ]),
    file("b.test.ts", "failed", [], "no such module"),
  ];
  const suites = [
    { specs: [spec("opens", "expected")], suites: [{ specs: [spec("saves", "flaky", "\u001b[31mlate\u001b[39m")] }] },
  ];
  const runs = [
    readVitestReport({ numPassedTests: 1, numPendingTests: 0, testResults }),
    readPlaywrightReport({ stats: { expected: 1, skipped: 0 }, suites }),
  ];
  expect(summarize(runs).split("\n\n")).toEqual([
    "FAILED a.test.ts › adds\n1 is not 2",
    "FAILED b.test.ts\nno such module",
    "FAILED c.spec.ts › saves\nlate",
    "2 passed, 3 failed",
  ]);
});
