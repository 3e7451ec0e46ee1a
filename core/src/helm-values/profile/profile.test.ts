import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { Refusal } from "../../limits.ts";
import { formatProfile, readProfile } from "./profile.ts";

// Profiles that users have saved look like these. Never regenerate them: add a file for a new format version.
const pinned = (name: string) =>
  readFileSync(new URL(`../../../test/fixtures/profiles/${name}-v1.json`, import.meta.url), "utf8");
const edited = (change: object) => JSON.stringify({ ...JSON.parse(pinned("shop")), ...change });

describe("readProfile", () => {
  it.each(["shop", "pitfalls"])("reads the pinned profile of %s without loss", (name) => {
    const profile = readProfile(pinned(name));
    expect(profile).toEqual(JSON.parse(pinned(name)));
    expect(readProfile(formatProfile(profile))).toEqual(profile);
  });

  it("reads a profile with a byte order mark, Windows line ends or members that it does not know", () => {
    const profile = readProfile(pinned("shop"));
    expect(readProfile(`\uFEFF${pinned("shop").replaceAll("\n", "\r\n")}`)).toEqual(profile);
    expect(readProfile(edited({ later: true }))).toEqual(profile);
  });

  it.each([
    ["", "it is not JSON"],
    ["password: hunter2", /^(?!.*hunter2).*it is not JSON/],
    [pinned("shop").slice(0, 300), "is cut short"],
    ["null", "it has no `version` and `chart`"],
    ['{"kind": "List"}', "it has no `version` and `chart`"],
    [edited({ version: 2 }), "format version 2. Update kubestamp"],
    [edited({ objects: [{ source: "a", kind: 1, name: "b" }] }), "damaged at `objects[0].kind`"],
    [edited({ keys: [{ key: [], targets: [] }] }), "damaged at `keys[0].key`"],
    [edited({ keys: [{ key: ["a"], targets: [{ path: [], objects: [99] }] }] }), "There is no object 99"],
  ])("refuses text %#, and says why", (text, message) => {
    expect(() => readProfile(text)).toThrow(Refusal);
    expect(() => readProfile(text)).toThrow(message);
  });
});
