import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../core/test/seed.ts";
import { applyChanges, difference } from "./text-changes.ts";

const change = (startLineNumber, startColumn, endLineNumber, endColumn, text) => ({
  range: { startLineNumber, startColumn, endLineNumber, endColumn },
  text,
});

test.each([
  ["keeps mixed line ends", "a: 1\r\nb: 2\nc: 3\r\n", [change(3, 4, 3, 5, "9")], "a: 1\r\nb: 2\nc: 9\r\n"],
  ["joins lines", "a\r\nb\nc", [change(1, 2, 3, 1, "")], "ac"],
  ["takes several cursors", "a\nb\n", [change(2, 1, 2, 1, "# "), change(1, 1, 1, 1, "# ")], "# a\n# b\n"],
  ["appends after the last line end", "a\n", [change(2, 1, 2, 1, "b")], "a\nb"],
])("an edit %s", (_name, text, changes, expected) => {
  expect(applyChanges(text, changes)).toBe(expected);
});

test("a difference turns one text into the other, in whole characters", () => {
  const texts = fc.string({ unit: fc.constantFrom("a", "b", "\n", "😀", "😁", "🈀") });
  const property = fc.property(texts, texts, (before, after) => {
    const { start, end, text } = difference(before, after);
    expect(before.slice(0, start) + text + before.slice(end)).toBe(after);
    expect(text.isWellFormed()).toBe(true);
  });
  fc.assert(property, seeded(200));
});

test("a difference leaves out what both texts share", () => {
  expect(difference("team: a\nx", "team: bc\nx")).toEqual({ start: 6, end: 7, text: "bc" });
});
