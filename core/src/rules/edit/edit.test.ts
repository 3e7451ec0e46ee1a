import { describe, expect, it } from "vitest";
import type { RuleEdit } from "../../findings/finding.ts";
import { parseRules } from "../parse.ts";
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

  it("adds a layer around a header and a rule that is commented out", () => {
    const text = "# header\nrules:\n  # - name: old\n\n  - name: a\n# - name: older\n";
    expect(editRules(text, [{ op: "addLayer", value: { name: "b" } }])).toBe(
      "# header\nlayers:\n  - rules:\n      # - name: old\n\n      - name: a\n    # - name: older\n  - name: b\n",
    );
  });

  it.each([
    ["enabled: false # why", "enabled: true # why\n    "],
    ["# why\n    enabled: false", "# why\n    enabled: true\n    "],
    ["enabled: false", ""],
  ])("resets %j", (line, after) => {
    const file = (part) => `rules:\n  - name: a\n    ${part}labels: {}\n`;
    expect(editRules(file(`${line}\n    `), [{ op: "reset", path: ["rules", 0, "enabled"], value: true }])).toBe(
      file(after),
    );
  });

  it("leaves a commented-out rule when the one below it is removed", () => {
    const text = "rules:\n  # - name: old\n  # About a.\n  - name: a\n  - name: b\n";
    expect(editRules(text, [{ op: "remove", path: ["rules", 0] }])).toBe("rules:\n  # - name: old\n  - name: b\n");
  });

  it.each([
    ["a block", "\n      # Note: why a\n      - a\n      - b", "\n      - b"],
    ["brackets", " [\n      # why a\n      a,\n      b,\n    ]", " [\n      b,\n    ]"],
  ])("removes an item of a list in %s with its comment", (_, before, after) => {
    const file = (list) => `rules:\n  - accept:${list}\n`;
    expect(editRules(file(before), [{ op: "remove", path: ["rules", 0, "accept", 0] }])).toBe(file(after));
  });

  describe("in a file with anchors", () => {
    const [first, second, third] = [
      "  - labels: &l # shared\n      # about a\n      a: 0755 # beside a\n",
      "  # again\n  - labels: *l # the same\n",
      "  - labels: { b: c } # own\n",
    ];
    const edited = (edit) => editRules(`rules:\n${first}${second}${third}`, [edit]).slice("rules:\n".length);

    it("keeps them where it can", () => {
      expect(edited({ op: "move", from: ["rules", 2], path: ["rules", 0] })).toBe(third + first + second);
      expect(edited({ op: "move", from: ["rules", 1], path: ["rules", 2] })).toBe(first + third + second);
      expect(edited({ op: "move", from: ["rules", 2, "labels", "b"], path: ["rules", 2, "labels", "d"] })).toBe(
        first + second + third.replace("b:", "d:"),
      );
    });

    it.each<[string, RuleEdit, string[]]>([
      ["a new label at the alias", { op: "set", path: ["rules", 1, "labels", "n"], value: "m" }, []],
      ["a new label at the anchor", { op: "set", path: ["rules", 0, "labels", "n"], value: "m" }, []],
      ["another value at the anchor", { op: "set", path: ["rules", 0, "labels", "a"], value: "m" }, []],
      ["the anchor's rule going", { op: "remove", path: ["rules", 0] }, ["rules.0.labels"]],
      ["the alias moving first", { op: "move", from: ["rules", 1], path: ["rules", 0] }, ["rules.0.labels"]],
      ["typing over the alias", { op: "setSource", path: ["rules", 1, "labels"], text: "n: m" }, ["rules.1.labels"]],
    ])("keeps the alias or names its copy, for %s", (_, edit, copies) => {
      const expanded = [];
      const text = editRules(`rules:\n${first}${second}${third}`, [edit], expanded);
      expect([text.includes("*l"), expanded.map((path) => path.join("."))]).toEqual([copies.length === 0, copies]);
    });

    it("names a copy by its place after the edit", () => {
      const expanded = [];
      editRules(`rules:\n${first}${third}${second}`, [{ op: "remove", path: ["rules", 0] }], expanded);
      expect(expanded).toEqual([["rules", 1, "labels"]]);
    });

    it("writes an alias out where it must, with each comment at its entry", () => {
      const expanded = second.replace("*l", "{a: 0755}");
      expect(edited({ op: "move", from: ["rules", 0, "labels", "a"], path: ["rules", 0, "labels", "z"] })).toBe(
        first.replace("a: ", "z: ") + expanded + third,
      );
      expect(edited({ op: "move", from: ["rules", 0], path: ["rules", 2] })).toBe(expanded + third + first);
    });
  });

  it.each<[RuleEdit, string[]]>([
    [{ op: "copy", from: ["rules", 1], path: ["rules", 2] }, ["a", "b", "b"]],
    [{ op: "set", path: ["rules", 1, "labels", "team"], value: "a" }, ["a", "a"]],
    [{ op: "set", path: ["rules", 0, "labels", "team"], value: "c" }, ["c", "b"]],
    [{ op: "remove", path: ["rules", 0] }, ["b"]],
    [{ op: "remove", path: ["rules", 1, "labels", "team"] }, ["a", ""]],
  ])("lets a key beat the `<<` after it, as the rules do: %j", (edit, teams) => {
    const text = editRules("rules:\n- labels: &l { team: a, x: z }\n- labels:\n    team: b\n    <<: *l # shared\n", [
      edit,
    ]);
    const rules = parseRules([{ name: "", text }]).layers.flatMap((layer) => layer.rules);
    const labels = rules.map((rule) => Object.fromEntries(rule.labels.map(({ key, value }) => [key, value])));
    expect(labels).toEqual(teams.map((team) => ({ ...(team && { team }), x: "z" })));
    expect(text).toContain("# shared");
  });

  it("tells two equal rules apart", () => {
    const text = "rules:\n  - places: pods # one\n  - places: pods # two\n";
    expect(editRules(text, [{ op: "set", path: ["rules", 0, "places"], value: "jobs" }])).toBe(
      text.replace("pods", "jobs"),
    );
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
