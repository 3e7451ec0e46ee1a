import { expect, test } from "vitest";
import { sideBySide } from "./split.ts";

const TYPES = { " ": "same", "+": "added", "-": "removed" };

test.each([
  ["a replacement", ["-a", "+b"], ["a|b"]],
  ["more removed than added", ["-a", "-b", "+c", " d"], ["a|c", "b|", "d|d"]],
  ["more added than removed", [" a", "-b", "+c", "+d"], ["a|a", "b|c", "|d"]],
  ["changes on both sides of a line that stays", ["-a", " b", "+c"], ["a|", "b|b", "|c"]],
])("pairs up %s", (_name, diff, expected) => {
  const rows = sideBySide(diff.map(([sign, text]) => ({ type: TYPES[sign], text })));
  expect(rows.map(([left, right]) => `${left?.text ?? ""}|${right?.text ?? ""}`)).toEqual(expected);
});
