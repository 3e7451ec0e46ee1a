import { expect, test } from "vitest";
import { importErrors } from "./layers.ts";

test.each([
  ["core/src/rules/a.ts", 'import { x } from "../value/path.ts";'],
  ["core/src/rules/a.ts", 'import { x } from "./b.ts"; import { z } from "zod/mini";'],
  ["core/src/rules/a.ts", '// import { x } from "node:fs";'],
  ["core/cli/commands/a.ts", 'import { x } from "node:fs"; import { y } from "../../src/run.ts";'],
  ["web/review/a.ts", 'import { x } from "../state/b.ts"; import type { Y } from "../worker/b.ts";'],
  ["web/app/a.tsx", 'import { x } from "react"; import { y } from "#core/run/index.ts"; export const a = <b />;'],
])("%s may have %s", (path, text) => {
  expect(importErrors(path, text)).toEqual([]);
});

test.each([
  ["core/src/value/a.ts", 'import type { X } from "../rules/model.ts";', "higher layer"],
  ["core/src/value/a.ts", 'export * from "../run.ts";', "higher layer"],
  ["core/src/value/a.ts", 'await import("#core/run/run.ts");', "higher layer"],
  ["core/src/rules/a.ts", 'import "node:fs";', "not among the libraries"],
  ["core/src/rules/a.ts", 'import { x } from "react";', "not among the libraries"],
  ["core/src/rules/a.ts", 'import { x } from "../../cli/files.ts";', "outside core/src/"],
  ["core/src/new/a.ts", "", "not listed"],
  ["web/state/a.ts", 'import type { X } from "../review/b.ts";', "higher layer"],
  ["web/worker/a.ts", 'import { x } from "../state/b.ts";', "higher layer"],
  ["web/review/a.ts", 'import { x, type Y } from "../worker/b.ts";', "its types only"],
  ["web/app/a.ts", 'import type { X } from "#core/run/run.ts";', "import core/src/run/index.ts"],
  ["core/cli/a.ts", 'import { x } from "../src/helm/chart/open.ts";', "import core/src/helm/index.ts"],
  ["web/app/a.ts", 'await import("#core/run/index.ts");', "all of that part"],
  ["web/new/a.ts", "", "not listed"],
  ["web/app/a.ts", 'import { x } from "../../core/cli/files.ts";', "outside web/"],
  ["core/cli/a.ts", 'import { x } from "../../web/a.ts";', "outside core/cli/"],
])("%s may not have %s", (path, text, error) => {
  expect(importErrors(path, text)).toEqual([expect.stringContaining(error)]);
});
