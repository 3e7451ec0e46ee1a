import { expect, test } from "vitest";
import { reworded } from "./wording.ts";

test.each([
  ["Rule “#1” adds the label `team`.", "Rule 1 adds the label `team`."],
  ["“#12” matches no object. “#2” does.", "Rule 12 matches no object. Rule 2 does."],
  ["It is a list, and rule “#1” overwrites it.", "It is a list, and rule 1 overwrites it."],
  ["Leave selectors out of “#1” and “Owner”", "Leave selectors out of rule 1 and “Owner”"],
  ["“Fix #1” sets `“#1”`.", "“Fix #1” sets `“#1”`."],
])("%s", (engine, page) => {
  expect(reworded(engine)).toBe(page);
});
