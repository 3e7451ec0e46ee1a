import { describe, expect, it } from "vitest";
import { formatYaml } from "./format.ts";
import { typePlain, typePlainKey } from "./scalar.ts";

describe("unquoted scalars, as kubectl types them", () => {
  it.each([
    ["true yes on y", [true, true, true, true]],
    ["n no Off", [false, false, false]],
    ["1.0 1e3 0755 0o17 0x1F 0b101 1_000 089 -017 .5", [1, 1000, 493, 15, 31, 5, 1000, 89, -15, 0.5]],
    ["null ~", [null, null]],
    ["9007199254740993 18446744073709551615", [9007199254740993n, 18446744073709551615n]],
    ["1234e56 .inf 18446744073709551616", [1234e56, Number.POSITIVE_INFINITY, 2 ** 64]],
  ])("%s", (words, values) => {
    expect(words.split(" ").map(typePlain)).toEqual(values);
  });

  it.each("2024-01-01 1.2.3 yEs 12ab34 1e999 12:30 = ._5 - constructor".split(" "))("%s stays text", (text) => {
    expect(typePlain(text)).toBe(text);
  });

  it("renames keys", () => {
    const keys = "on No 1.0 1e3 0755 0x1F 1_000 089 1e6 1234e56 1.10 0.00001".split(" ");
    expect(keys.map(typePlainKey).join(" ")).toBe("true false 1 1000 493 31 1000 89 1e+06 .inf 1.1 1e-05");
    expect(typePlainKey("~")).toBeUndefined();
  });
});

describe("quoting", () => {
  it.each("true on no y 012 1e3 4821e07 1_000 1.10 null 12:30 2024-01-01 1e999 0o17 = << e3".split(" "))(
    "quotes %s",
    (text) => {
      expect(formatYaml({ [text]: text })).toBe(`"${text}": "${text}"\n`);
    },
  );

  it.each([
    "platform",
    "12ab34",
    "v1.2.3",
    "a/b",
    "Prune=false,ServerSideApply=true",
    "https://example.org/x",
    "grüß dich",
  ])("leaves %s bare", (text) => expect(formatYaml({ key: text })).toBe(`key: ${text}\n`));

  it("writes a key that is too long for one line after a question mark", () => {
    expect(formatYaml({ ["k".repeat(1100)]: "v" })).toBe(`? ${"k".repeat(1100)}\n: v\n`);
  });
});
