import { expect, it } from "vitest";
import { findingsOf } from "../support.ts";
import { OWN, PODS, runCase, team } from "./support.ts";

const EVERYWHERE = "object, pods, selectors";

it("01: a label does not leak into selectors", () => {
  expect(runCase("01", team("object, pods"))).toMatchObject({
    changed: [[OWN, PODS], [OWN]],
    found: ["restart Deployment"],
  });
  expect(runCase("01", team(EVERYWHERE)).found).toEqual([
    "immutable Deployment",
    "restart Deployment",
    "selector-gap Service",
  ]);
});

it.each(["object, pods", EVERYWHERE])("02: a NetworkPolicy's empty selector and peers stay, with %s", (places) => {
  const { changed, found } = runCase("02", team(places));
  expect(changed[1]).toEqual([OWN]);
  expect(found.filter((finding) => finding.includes("NetworkPolicy"))).toEqual([]);
});

it("03: claim templates change only on request, and then with their finding", () => {
  const rules = (places: string) => `rules: [{ places: [${places}], labels: { app.kubernetes.io/version: 2.4.0 } }]`;
  const version = 'metadata.labels["app.kubernetes.io/version"]';
  expect(runCase("03", rules("object, pods")).changed).toEqual([[version, `spec.template.${version}`]]);
  expect(findingsOf(runCase("03", rules("volumeClaims")), "immutable")).toMatchObject([
    { path: expect.stringContaining("spec.volumeClaimTemplates") },
  ]);
});

it("04: a Service without a selector gains none", () => {
  const { changed, found } = runCase("04", team(EVERYWHERE));
  expect(changed.slice(0, 2)).toEqual([[OWN], [OWN]]);
  expect(found.filter((finding) => finding.includes("Service"))).toEqual([]);
});

it("05: knowledge is looked up by group and kind", () => {
  expect(runCase("05", team(EVERYWHERE)).changed[0]).toEqual([OWN, PODS]);
  const changedBy = (kind: string) =>
    runCase("05", team("object", `match: { kinds: ${kind} }`)).objects.map(({ changed }) => changed);
  expect([changedBy("Service"), changedBy("Service.core"), changedBy("Service.serving.knative.dev")]).toEqual([
    [true, true],
    [false, true],
    [true, false],
  ]);
});

it("06: custom resources pass the label on to what they make", () => {
  const { changed, findings } = runCase("06", team("pods, children"));
  expect(changed).toEqual([
    [PODS],
    [],
    ["spec.jobTargetRef.template.metadata.labels.team"],
    ["spec.inheritedMetadata.labels.team"],
    ["spec.secretTemplate.labels.team"],
  ]);
  expect(findings.find(({ object }) => object?.name === "by-reference")?.message).toMatch(/Deployment/);
});

it("07: pods that an operator makes", () => {
  const { changed, findings } = runCase("07", team(EVERYWHERE));
  expect(changed).toEqual([[OWN, "spec.podMetadata.labels.team"], [OWN]]);
  expect(findings.filter(({ severity }) => severity !== "note")).toEqual([]);
});

it("08: a Service gains a Job's pods", () => {
  const result = runCase("08", "rules: [{ places: pods, labels: { tier: web } }]");
  expect(result.objects.map(({ changed }) => changed)).toEqual([false, true, false]);
  expect(result.found).toEqual(["immutable Job", "selector-gained Service"]);
  expect(findingsOf(result, "selector-gained")[0]?.message).toContain("Job migrate");
});

it("09: a ServiceMonitor loses its Service", () => {
  const result = runCase("09", "rules: [{ name: Rename, labels: { app.kubernetes.io/instance: prod-shop } }]");
  expect(result.objects.map(({ changed }) => changed)).toEqual([true, true]);
  expect(result.findings).toMatchObject([
    { check: "selector-lost", rule: "#1/Rename", object: { kind: "ServiceMonitor" } },
  ]);
  expect(result.findings[0]?.message).toMatch(
    /Service shop[\s\S]*app\.kubernetes\.io\/instance|app\.kubernetes\.io\/instance[\s\S]*Service shop/,
  );
});

it("30: templates with side effects are edited only on request", () => {
  expect(runCase("30", team("object, pods, children")).changed).toEqual([[OWN], [OWN]]);
  const asked = runCase(
    "30",
    `${team("children")}\ncustomPlaces: [{ kind: NodePool.karpenter.sh, path: spec.template.metadata, place: children }]`,
  );
  expect(asked.changed).toEqual([[], [PODS]]);
  expect(findingsOf(asked, "side-effect")).toMatchObject([
    { object: { kind: "NodePool" }, message: expect.stringMatching(/nodes/i) },
  ]);
});
