import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../test/seed.ts";
import { compileGlob } from "./glob.ts";

test.each([
  ["web", "web", true],
  ["web", "web-1", false],
  ["*-server", "argo/repo-server", true],
  ["*", "", true],
  ["?", "", false],
  ["a?c", "a😀c", true],
  ["a*a", "a", false],
  ["a.c", "abc", false],
  ["[ab]*", "[ab]c", true],
  ["a*b", "a\nb", true],
])("%j against %j is %s", (pattern, text, matches) => {
  expect(compileGlob(pattern)(text)).toBe(matches);
});

test("agrees with a regular expression", () => {
  const textOf = (...characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 8 });
  const agrees = fc.property(textOf("a", "b", "*", "?"), textOf("a", "b"), (pattern, text) => {
    const expression = new RegExp(`^${pattern.replaceAll("?", ".").replaceAll("*", ".*")}$`);
    expect(compileGlob(pattern)(text)).toBe(expression.test(text));
  });
  fc.assert(agrees, seeded(2000));
});

test("answers where backtracking would never end", () => {
  expect(compileGlob(`${"*a".repeat(40)}*b*`)("a".repeat(5000))).toBe(false);
});
