import { describe, expect, test } from "vitest";
import { fixed, found, object, POD_SPEC, rules, workload } from "../../../test/objects.ts";

const service = (selector, name = "shop") => object(`v1 Service ${name}`, `spec: { selector: { ${selector} } }`);
const WEB = workload("Deployment", "web", "tier: front");
const RETIER = rules("name: Tier, places: [pods], labels: { tier: back }");
const messages = (findings) => findings.map(({ message }) => message);

describe("selector-lost", () => {
  test("names both objects, the key, the rule and the consequence", () => {
    expect(messages(found("selector-lost", WEB + service("tier: front"), RETIER))).toEqual([
      "Service shop no longer matches the pods of Deployment web. " +
        "Rule “Tier” changes the label `tier` from `front` to `back`. This Service would have no pods.",
    ]);
  });

  test("does not call a Service empty that keeps some pods", () => {
    const manifests = WEB + workload("Deployment", "api", "tier: front") + service("tier: front");
    const [finding] = found(
      "selector-lost",
      manifests,
      rules("match: { names: web }, places: [pods], labels: { tier: null }"),
    );
    expect(finding.message).toContain("removes the label `tier`. Those pods would get no traffic");
  });

  test("counts the targets past the third", () => {
    const manifests = [..."abcde"].map((name) => workload("Deployment", name, "tier: front")).join("");
    const [finding, ...others] = found("selector-lost", manifests + service("tier: front"), RETIER);
    expect(finding.message).toContain("the pods of Deployment a, Deployment b, Deployment c and 2 more.");
    expect(others).toEqual([]);
  });

  test("blames each rule for its own targets", () => {
    const manifests = WEB + workload("Deployment", "api", "tier: front") + service("tier: front");
    const each = ["web", "api"].map(
      (name) => `name: ${name}, match: { names: ${name} }, places: [pods], labels: { tier: x }`,
    );
    const findings = found("selector-lost", manifests, rules(...each));
    expect(findings.map(({ related, rule }) => `${related[0].name} ${rule}`)).toEqual(["web #1/web", "api #1/api"]);
  });

  test.each([
    ["NotIn", "{ key: team, operator: NotIn, values: [pay] }"],
    ["DoesNotExist", "{ key: team, operator: DoesNotExist }"],
  ])("sees a new label lose a match by %s", (_, expression) => {
    const budget = object(
      "policy/v1 PodDisruptionBudget pdb",
      `spec: { selector: { matchExpressions: [${expression}] } }`,
    );
    expect(found("selector-lost", WEB + budget, rules("places: [pods], labels: { team: pay }"))).toHaveLength(1);
  });

  test("allows for labels that exist only at run time", () => {
    const sets = workload("StatefulSet", "db", "tier: front") + workload("StatefulSet", "cache", "tier: front");
    const findings = found(
      "selector-lost",
      sets + WEB + service("tier: front, statefulset.kubernetes.io/pod-name: db-0"),
      RETIER,
    );
    expect(messages(findings)).toEqual([expect.stringContaining("matches the pods of StatefulSet db. ")]);
  });

  test("uses the release namespace for objects without one", () => {
    const manifests = WEB + service("tier: front", "prod/shop");
    expect(found("selector-lost", manifests, RETIER)).toEqual([]);
    expect(found("selector-lost", manifests, RETIER, { namespace: "prod" })).toHaveLength(1);
  });

  test.each([
    ["changes", "patch: { spec: { selector: { tier: back } } }", "spec.selector.tier"],
    ["removes", "jsonPatch: [{ op: remove, path: /spec/selector }]", "spec.selector"],
    ["moves", "jsonPatch: [{ op: add, path: /metadata/namespace, value: other }]", "metadata.namespace"],
  ])("points at the edit when a patch %s the selector", (_, patch, path) => {
    const findings = found(
      "selector-lost",
      WEB + service("tier: front"),
      rules(`name: P, match: { kinds: svc }, ${patch}`),
    );
    expect(findings).toMatchObject([{ object: { kind: "Service" }, related: [{ name: "web" }], rule: "#1/P" }]);
    expect(findings[0].path).toContain(path);
  });

  test("sees a subset lose its pods when a patch changes the Service behind it", () => {
    const rule = object(
      "networking.istio.io/v1 DestinationRule dr",
      "spec: { host: shop, subsets: [{ labels: { tier: front } }] }",
    );
    const repoint = rules(
      "match: { kinds: svc }, patch: { spec: { selector: { app: other } } }",
      "labels: { team: pay }",
    );
    const findings = found("selector-lost", WEB + service("app: web") + rule, repoint);
    expect(findings.map((finding) => finding.object.kind)).toEqual(["Service", "DestinationRule"]);
  });

  test("is not misled by an item that a patch inserts", () => {
    const from = (selector) => `{ from: [{ podSelector: { matchLabels: { ${selector} } } }] }`;
    const policy = object("networking.k8s.io/v1 NetworkPolicy np", `spec: { ingress: [${from("app: web")}] }`);
    const insert = `match: { kinds: netpol }, jsonPatch: [{ op: add, path: /spec/ingress/0, value: ${from("app: x")} }]`;
    expect(found("selector-lost", WEB + policy, rules(insert))).toEqual([]);
  });

  test.each(["argoproj.io/v1alpha1 Rollout", "example.org/v1 CloneSet"])("sees %s lose its own pods", (type) => {
    const template = `{ metadata: { labels: { tier: front } }, spec: { ${POD_SPEC} } }`;
    const custom = object(`${type} one`, `spec: { selector: { matchLabels: { tier: front } }, template: ${template} }`);
    expect(messages(found("selector-lost", custom + WEB, RETIER))).toEqual([
      expect.stringContaining("one no longer matches its own pods."),
    ]);
  });

  test("follows a Rollout's workloadRef", () => {
    const spec = "spec: { selector: { matchLabels: { tier: front } }, workloadRef: { kind: Deployment, name: web } }";
    const findings = found("selector-lost", WEB + object("argoproj.io/v1alpha1 Rollout one", spec), RETIER);
    expect(findings).toMatchObject([{ object: { kind: "Rollout" }, related: [{ name: "web" }] }]);
  });

  test("is quiet when the selector follows the label", () => {
    const follow = rules("places: [pods, selectors], labels: { layer: { renameFrom: tier } }");
    expect(found("selector-lost", WEB + service("tier: front"), follow)).toEqual([]);
  });

  test("holds on a first install", () => {
    expect(found("selector-lost", WEB + service("tier: front"), RETIER, { firstInstall: true })).toHaveLength(1);
  });

  test("compares with a deployed state, once", () => {
    const against = [{ name: "live.yaml", text: WEB + service("tier: front") }];
    const upgrade = workload("Deployment", "web", "tier: back") + service("tier: front");
    expect(found("selector-lost", upgrade, "", { against })).toMatchObject([{ introduced: false, rule: null }]);
    expect(found("selector-lost", against[0].text, RETIER, { against })).toMatchObject([{ introduced: true }]);
  });

  test("counts pods that are new to the cluster before it calls a Service empty", () => {
    const against = [{ name: "live.yaml", text: WEB + service("tier: front") }];
    const handover = workload("Deployment", "web") + workload("Deployment", "next", "tier: front");
    const [finding] = found("selector-lost", handover + service("tier: front"), "", { against });
    expect(finding.message).toContain("Those pods would get no traffic");
  });

  test("is fixed by keeping the values that are there", () => {
    expect(fixed("selector-lost", WEB + service("tier: front"), RETIER)).toContain("default: back");
  });

  test("is fixed by excluding the object from a removal", () => {
    const remove = rules("places: [pods], labels: { tier: null }");
    expect(fixed("selector-lost", WEB + service("tier: front"), remove)).toContain("exclude:");
  });
});

describe("selector-gained", () => {
  const FRONT = rules("places: [object, pods], labels: { tier: front }");

  test("sees a ReplicaSet adopt a bare Pod", () => {
    const manifests = workload("ReplicaSet", "web") + object("v1 Pod debug");
    const [finding] = found("selector-gained", manifests, rules("labels: { app: web }"));
    expect(finding.message).toMatch(/^ReplicaSet web now also matches Pod debug\. .* adopt/);
  });

  test("sees the pods of an operator", () => {
    const prometheus = object("monitoring.coreos.com/v1 Prometheus main", "spec: {}");
    expect(found("selector-gained", prometheus + service("tier: front"), FRONT)).toMatchObject([
      { path: "spec.selector", related: [{ kind: "Prometheus" }] },
    ]);
  });

  test("is fixed by excluding the objects", () => {
    const manifests = WEB + workload("Deployment", "a") + workload("Deployment", "b") + service("tier: front");
    expect(fixed("selector-gained", manifests, FRONT)).toContain("exclude:");
  });
});
