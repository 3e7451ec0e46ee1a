import { describe, expect, it } from "vitest";
import { rules } from "../../test/objects.ts";
import { parseRules } from "../rules/parse.ts";
import { cannotFail } from "./cannot-fail.ts";

const TEAM = "require: { labels: { team: '*' } }";

function warnings(...files: string[]) {
  const ruleSet = parseRules(files.map((text, index) => ({ name: `${index}.yaml`, text })));
  expect(ruleSet.problems).toEqual([]);
  return [...cannotFail(ruleSet)];
}

describe("cannot-fail", () => {
  it.each([
    ["labels: { team: a }", TEAM],
    ["labels: { team: { default: a } }", `match: { kinds: Service }, ${TEAM}`],
    ["labels: { team: a }", "require: { labels: { team: [a, b] } }"],
  ])("warns of `%s` beside `%s`", (...both) => {
    expect(warnings(rules(...both))).toMatchObject([{ message: expect.stringContaining("`team` cannot fail") }]);
  });

  it.each([
    ["labels: { owner: a }", TEAM],
    ["annotations: { team: a }", TEAM],
    ["match: { kinds: Service }, labels: { team: a }", TEAM],
    ["places: [pods], labels: { team: a }", TEAM],
    ["labels: { team: { default: a } }", "require: { labels: { team: [a, b] } }"],
  ])("is silent on `%s` beside `%s`", (...both) => {
    expect(warnings(rules(...both))).toEqual([]);
  });

  it("is silent where the policy has its own file", () => {
    expect(warnings(rules("labels: { team: a }"), rules(TEAM))).toEqual([]);
  });
});
