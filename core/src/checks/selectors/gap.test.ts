import { expect, test } from "vitest";
import { fixed, found, object, rules, workload } from "../../../test/objects.ts";

const service = (selector) => object("v1 Service shop", `spec: { selector: { ${selector} } }`);
const RELEASE = workload("Deployment", "web") + service("app: web");
const TEAM = rules("name: Team, places: [object, pods, selectors], labels: { team: pay }");

test("a Service that asks for a new label misses the running pods", () => {
  expect(found("selector-gap", RELEASE, TEAM)).toMatchObject([
    {
      object: { kind: "Service" },
      related: [{ name: "web" }],
      path: "spec.selector.team",
      rule: "#1/Team",
      message: expect.stringMatching(
        /^Service shop loses the pods of Deployment web until they are replaced\..*`team`/,
      ),
    },
  ]);
});

test("is fixed by leaving selectors out", () => {
  expect(fixed("selector-gap", RELEASE, TEAM)).not.toContain("selectors");
});

test("a label that is overwritten is kept instead, since the selector cannot stay behind", () => {
  const overwrite = rules("places: [pods, selectors], labels: { app: shop }");
  expect(fixed("selector-gap", RELEASE, overwrite)).toContain("default: shop");
});

test("there is none on a first install", () => {
  expect(found("selector-gap", RELEASE, TEAM, { firstInstall: true })).toEqual([]);
});

test("there is none once the deployed pods have the label", () => {
  const against = [{ name: "live.yaml", text: workload("Deployment", "web", "team: pay") + service("app: web") }];
  expect(found("selector-gap", RELEASE, TEAM, { against })).toEqual([]);
});

test("an upgrade can have one with no rules", () => {
  const upgrade = workload("Deployment", "web", "team: pay") + service("app: web, team: pay");
  expect(found("selector-gap", upgrade, "", { against: [{ name: "live.yaml", text: RELEASE }] })).toMatchObject([
    { introduced: false, path: "spec.selector" },
  ]);
});

test("a bare Pod is relabelled in place", () => {
  expect(found("selector-gap", object("v1 Pod web", "", "labels: { app: web }") + service("app: web"), TEAM)).toEqual(
    [],
  );
});
