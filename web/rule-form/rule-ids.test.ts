import { expect, it } from "vitest";
import { parseRules } from "#core/rules/parse.ts";
import { RuleIds } from "./rule-ids.ts";

const parse = (rules) => parseRules([{ name: "r", text: `rules: [${rules}]` }]);
const [A, B, PLAIN] = ["{ name: a }", "{ name: b }", "{ places: pods }"];

it.each([
  ["a move", `${A}, ${B}`, `${B}, ${A}`, [1, 0]],
  ["a new name", `${A}, ${B}`, `{ name: c }, ${B}`, [0, 1]],
  ["an edit and a new rule above", A, `${B}, { name: a, places: pods }`, [-1, 0]],
  ["an edit to the first of two equal rules", `${PLAIN}, ${PLAIN}`, `{ places: jobs }, ${PLAIN}`, [0, 1]],
  ["a removal", `${A}, ${B}`, B, [1]],
])("a rule keeps its id through %s, and through undoing that", (_, before, after, origins) => {
  const tracker = new RuleIds();
  const ids = tracker.of(parse(before));
  expect(tracker.of(parse(after)).map((id) => ids.indexOf(id))).toEqual(origins);
  expect(tracker.of(parse(before))).toEqual(ids);
});
