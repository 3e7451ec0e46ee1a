import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../test/seed.ts";
import { Refusal } from "../limits.ts";
import { parseSelector } from "./parse-selector.ts";
import { matchesSelector, selectorFromMap, selectorFromValue } from "./selector.ts";

const LABELS = { app: "web", "example.org/tier": "front", weight: "7", blank: "", number: 1, dropped: null };

test.each([
  ["app=web", true],
  [" app == web , example.org/tier ", true],
  ["app!=web", false],
  ["other!=web", true],
  ["app in (api, web),!other", true],
  ["app notin(api,web)", false],
  ["other notin (web)", true],
  ["blank=", true],
  ["blank in ()", true],
  ["weight>6,weight<8", true],
  ["app>1", false],
  ["number=1", true],
  ["dropped", false],
  ["constructor", false],
  ["!__proto__", true],
])("%j is %s", (text, matches) => {
  expect(matchesSelector(parseSelector(text, "labels"), LABELS)).toBe(matches);
});

test.each([
  ["", "empty"],
  ["app: web", "Write `app=web`"],
  ["app=web,", "comma"],
  ["app=web tier=front", "not one value"],
  ["app in (a,b", "never closed"],
  ["app in a", "`app in (a,b)`"],
  ["app=web*", "no patterns"],
  ['app="web"', "without its quotes"],
  ["!app=web", "`app!=value`"],
  ["=web", "does not start with a key"],
  ["weight>x", "whole number"],
])("%j is refused", (text, cause) => {
  expect(() => parseSelector(text, "labels")).toThrow(cause);
});

test("an annotation's value is free text", () => {
  expect(matchesSelector(parseSelector("options=Prune=false", "annotations"), { options: "Prune=false" })).toBe(true);
});

test("any text is read or refused", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a1=!<>(),: \n*", " in ", " notin "), maxLength: 12 });
  const neverCrashes = fc.property(text, (selector) => {
    try {
      parseSelector(selector, "labels");
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
    }
  });
  fc.assert(neverCrashes, seeded(2000));
});

test.each([
  [{}, true],
  [{ matchLabels: { app: "web", gone: null } }, true],
  [{ matchLabels: { app: "web" }, matchExpressions: [{ key: "weight", operator: "DoesNotExist" }] }, false],
  [{ matchExpressions: [{ key: "other", operator: "NotIn", values: ["x"] }] }, true],
  [{ matchExpressions: [{ key: "app", operator: "in", values: ["web"] }] }, false],
])("the label selector %j is %s", (selector, matches) => {
  expect(matchesSelector(selectorFromValue(selector), LABELS)).toBe(matches);
});

test("a plain map needs all its entries", () => {
  expect(matchesSelector(selectorFromMap({ app: "web", weight: "8" }), LABELS)).toBe(false);
  expect(matchesSelector(selectorFromMap({ app: "web" }), undefined)).toBe(false);
});
