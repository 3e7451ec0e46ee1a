import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { CHECKS } from "./catalog.ts";

const HEADINGS = { error: "Errors", warning: "Warnings", note: "Notes" };

it("docs/findings.md has an entry for every check, under its severity, and for nothing else", () => {
  const page = readFileSync(new URL("../../../docs/findings.md", import.meta.url), "utf8");
  const entries = page.split(/^## /m).flatMap((section) => {
    const heading = section.slice(0, section.indexOf("\n"));
    return [...section.matchAll(/^### `(.+)`\n\n[^#\n]/gm)].map(([, check]) => `${heading}: ${check}`);
  });
  const checks = Object.entries(CHECKS).map(([check, { severity }]) => `${HEADINGS[severity]}: ${check}`);
  expect(entries.sort()).toEqual(checks.sort());
});
