import { expect, it } from "vitest";
import { pairObjects } from "./pairing.ts";

const named = (names: string) => names.split(" ").map((name) => ({ source: "t.yaml", kind: "Service", name }));

it.each([
  ["by name, in any order", "a b", "b a", "a=a b=b"],
  [
    "by ending, under another release",
    "x-db x-db-headless",
    "y-db-headless y-db",
    "x-db=y-db x-db-headless=y-db-headless",
  ],
  ["what is left over, under a name override", "x-db x-db-headless", "z z-headless", "x-db=z x-db-headless=z-headless"],
  ["nothing with an object that one side lacks", "x-web x-worker", "y-worker", "x-worker=y-worker"],
  ["nothing where it could be either", "x-one", "y-two y-three", ""],
])("pairs %s", (_, these, those, expected) => {
  const pairs = [...pairObjects(named(these), named(those))].map(([a, b]) => `${a.name}=${b.name}`);
  expect(pairs.sort().join(" ")).toBe(expected.split(" ").sort().join(" "));
});

it("never pairs across templates", () => {
  expect(pairObjects(named("a"), [{ source: "other.yaml", kind: "Service", name: "a" }]).size).toBe(0);
});
