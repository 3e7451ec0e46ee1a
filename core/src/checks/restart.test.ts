import { describe, expect, it } from "vitest";
import { found, object, rules, workload } from "../../test/objects.ts";

const web = workload("Deployment", "web");
const onPods = "name: Owner, places: [pods], labels: { team: pay, tier: web }";

describe("restart", () => {
  it("names its cause", () => {
    const message =
      "This Deployment will replace its pods. Rule “Owner” adds the label `team`, and there is 1 more difference. " +
      "Any change to a pod template starts a rollout.";
    expect(found("restart", web, rules(onPods))).toMatchObject([{ message, rule: "#1/Owner", severity: "note" }]);
  });

  it.each([
    ["StatefulSet", 1],
    ["DaemonSet", 1],
    ["ReplicaSet", 0],
  ])("for a %s", (kind, count) => {
    expect(found("restart", workload(kind, "web"), rules(onPods))).toHaveLength(count);
  });

  it("for an operator's pods", () => {
    expect(found("restart", object("monitoring.coreos.com/v1 Prometheus a", "spec: {}"), rules(onPods))).toHaveLength(
      1,
    );
  });

  it("for a difference from the deployed state", () => {
    const [finding] = found("restart", web, "", { against: web.replace("example.org/main", "example.org/old") });
    expect(finding).toMatchObject({ rule: null, path: "spec.template.spec.containers[0].image" });
  });

  it.each([
    ["the object's own metadata", ["annotations: { a: b }"]],
    ["more replicas", ["patch: { spec: { replicas: 3 } }"]],
    ["a default that is written out", ["patch: { spec: { template: { spec: { dnsPolicy: ClusterFirst } } } }"]],
    ["a paused workload", [onPods, "patch: { spec: { paused: true } }"]],
    ["no replicas", [onPods, "patch: { spec: { replicas: 0 } }"]],
    ["the OnDelete strategy", [onPods, "patch: { spec: { updateStrategy: { type: OnDelete } } }"]],
  ])("is silent for %s", (_title, entries) => {
    expect(found("restart", workload("StatefulSet", "web"), rules(...entries))).toEqual([]);
  });

  it("is silent on a first install", () => {
    expect(found("restart", web, rules(onPods), { firstInstall: true })).toEqual([]);
  });
});
