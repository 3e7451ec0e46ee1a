import { expect, test } from "vitest";
import { run } from "../run/run.ts";
import { formatDiff } from "./diff.ts";

const TEXT = `apiVersion: v1
kind: Namespace
metadata: { name: demo }
---
apiVersion: v1
kind: Service
metadata:
  name: web
  labels:
    team: old
`;

const RULES = "version: 1\nrules: [{ name: Owner, match: { kinds: svc }, labels: { team: new } }]";

function diffsOf(text: string) {
  return run({ files: [{ name: "in.yaml", text }], rules: [RULES] }).outcomes.map((outcome) => formatDiff(outcome, {}));
}

test("a diff has the file's line numbers, the path and the rule; an unchanged object has none", () => {
  expect(diffsOf(TEXT)).toEqual([
    "",
    `=== in.yaml: Service web
@@ -7,4 +7,4 @@ metadata.labels (#1/Owner)
 metadata:
   name: web
   labels:
-    team: old
+    team: new
`,
  ]);
});

test("line ends do not show", () => {
  expect(diffsOf(TEXT.replaceAll("\n", "\r\n"))).toEqual(diffsOf(TEXT));
});

test("a mark that reorders text is printed as an escape", () => {
  expect(diffsOf(TEXT.replace("name: web", "name: web # \u202e"))[1]).toContain("name: web # \\u202e\n");
});
