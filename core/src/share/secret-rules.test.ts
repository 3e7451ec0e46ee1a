import { expect, test } from "vitest";
import { parseRules } from "../rules/parse.ts";
import { secretRules } from "./secret-rules.ts";

test.each([
  ["{ patch: { stringData: { a: b } } }", 1],
  ["{ patch: { kind: Secret, data: { a: Yg== } } }", 1],
  ["{ enabled: false, match: { kinds: secrets }, jsonPatch: [{ op: add, path: /data/a, value: Yg== }] }", 1],
  ["{ match: { kinds: Secret }, jsonPatch: [{ op: remove, path: /data/a }] }", 0],
  ["{ match: { names: db }, patch: { data: { a: Yg== } } }", 1],
  ["{ jsonPatch: [{ op: replace, path: /data/a, value: Yg== }] }", 1],
  ["{ match: { kinds: Secret }, labels: { a: b } }", 0],
  ["{ match: { kinds: ConfigMap }, patch: { data: { a: b } } }", 0],
])("%s gives %i", (rule, expected) => {
  const ruleSet = parseRules([{ name: "rules", text: `version: 1\nrules: [${rule}]` }]);
  expect(ruleSet.problems).toEqual([]);
  expect(secretRules(ruleSet)).toHaveLength(expected);
});
