import { describe, expect, it } from "vitest";
import type { RuleEdit } from "../findings/finding.ts";
import { editRules } from "./edit.ts";

const FIRST = "  # about a\n  - name: a # first\n    labels: { on: 1.10 }\n";
const SECOND = "  # about b\n  - name: b\n    labels:\n      team: pay # why\n";
const TEXT = `version: 1\nrules:\n${FIRST}${SECOND}`;

describe("an edit to a rule file keeps its comments", () => {
  it.each<[string, RuleEdit, string]>([
    ["set", { op: "set", path: ["rules", 1, "labels", "team"], value: "true" }, TEXT.replace("pay", '"true"')],
    [
      "set a key as typed",
      { op: "set", path: ["rules", 0, "labels", "on"], value: "1.1" },
      TEXT.replace("1.10", '"1.1"'),
    ],
    [
      "rename",
      { op: "move", from: ["rules", 1, "labels", "team"], path: ["rules", 1, "labels", "owner"] },
      TEXT.replace("team", "owner"),
    ],
    ["reorder", { op: "move", from: ["rules", 1], path: ["rules", 0] }, `version: 1\nrules:\n${SECOND}${FIRST}`],
    ["copy", { op: "copy", from: ["rules", 0], path: ["rules", 2] }, TEXT + FIRST],
    ["remove", { op: "remove", path: ["rules", 0] }, `version: 1\nrules:\n${SECOND}`],
    ["add a rule", { op: "addRule", value: { name: "c" } }, `${TEXT}  - name: c\n`],
    [
      "add a layer",
      { op: "addLayer", value: { name: "prod" } },
      `version: 1\nlayers:\n  - rules:\n${(FIRST + SECOND).replace(/^ /gm, "     ")}  - name: prod\n`,
    ],
  ])("%s", (_, edit, wanted) => {
    expect(editRules(TEXT, [edit])).toBe(wanted);
  });

  it("starts an empty file", () => {
    expect(editRules("# mine\n", [{ op: "addRule", value: { name: "a" } }])).toBe(
      "# mine\nversion: 1\nrules:\n  - name: a\n",
    );
  });

  it("adds a rule to the last layer that is switched on", () => {
    const text = "layers:\n  - rules: []\n  - enabled: no\n";
    expect(editRules(text, [{ op: "addRule", value: { name: "a" } }])).toBe(
      "layers:\n  - rules:\n      - name: a\n  - enabled: no\n",
    );
  });

  it("refuses to move what is no longer there", () => {
    expect(() => editRules(TEXT, [{ op: "move", from: ["rules", 5], path: ["rules", 0] }])).toThrow("no `rules[5]`");
  });
});
