import { expect, it } from "vitest";
import { flatten, unflatten, withoutValues } from "./flat-input.ts";
import { withHeld, withoutHeld } from "./held.ts";
import { NO_SETTINGS, withoutMissing } from "./input.ts";

const chart = { name: "new", archive: "AA" };
const earlier = { name: "earlier", archive: "BB" };
const values = { files: [{ name: "a.yaml", text: "a: 1" }], set: ["b=2"] };
const others = { files: [{ name: "a.yaml", text: "a: 2" }], setString: ["c=3"] };
const withDeployed = (deployed) => ({
  ...NO_SETTINGS,
  input: { type: "chart", chart, values, pasted: [], release: "web", namespace: "shop", deployed },
});

it.each([
  undefined,
  { type: "manifests", files: [{ name: "live.yaml", text: "kind: Pod" }] },
  ...[chart, earlier].flatMap((each) =>
    [values, others, { files: [] }].map((own) => ({ type: "chart", chart: each, values: own })),
  ),
])("the deployed state %j comes back from JSON", (deployed) => {
  const inputs = withDeployed(deployed);
  expect(unflatten(JSON.parse(JSON.stringify(flatten(inputs))))).toEqual(inputs);
});

it("a deployed chart that had the missing values takes others only when the user says so", () => {
  const { input } = unflatten(withoutValues(flatten(withDeployed({ type: "chart", chart: earlier, values }))));
  const given = withoutMissing({ ...input, values: others }, ["values"]);
  const reloaded = unflatten(flatten({ ...NO_SETTINGS, input: given })).input;
  expect([reloaded.deployed.values, reloaded.missing.parts]).toEqual([undefined, ["against"]]);
  expect(withoutMissing(given, ["against"]).deployed.values).toBe(others);
});

it("a deployed chart is missing where its own values are", () => {
  const { input } = unflatten(withoutValues(flatten(withDeployed({ type: "chart", chart: earlier, values: others }))));
  expect([input.deployed, input.missing.parts]).toEqual([undefined, ["values", "against"]]);
});

it("an edit of the values sends the worker no chart, and the worker keeps the one it has", () => {
  const before = withDeployed({ type: "chart", chart: earlier, values });
  const after = { ...before, input: { ...before.input, values: others, deployed: undefined } };
  const sent = structuredClone(withoutHeld(after, before));
  expect(JSON.stringify(sent)).not.toContain("archive");
  expect(withHeld(sent, before)).toEqual(after);
  expect(withHeld(sent, before).input.chart).toBe(chart);
});
