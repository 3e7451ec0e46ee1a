import { expect, it } from "vitest";
import { applyFix } from "../support.ts";
import { caseFile, OWN, runCase } from "./support.ts";

const run = (number, options = {}) => runCase(number, caseFile(number, "rules.yaml"), options);
const FIRST = { firstInstall: true };

/** Such as "warning side-effect Prometheus", sorted. The notes about rollouts are left out. */
const verdicts = ({ findings }) =>
  findings
    .filter(({ check }) => check !== "restart")
    .map(({ severity, check, object }) => `${severity} ${check} ${object.kind}`)
    .sort();
const messages = ({ findings }) => findings.map(({ message, remedy }) => `${message} ${remedy}`).join("\n");

it("31: a policy's pattern is not edited", () => {
  const result = run("31");
  expect(result.changed).toEqual([[OWN]]);
  expect(verdicts(result)).toEqual(["note place-suggested ConfigurationPolicy"]);
});

it("32: a wrapped Deployment's selector is edited with its template, and checked", () => {
  const result = run("32");
  expect(result.output).not.toContain("app: web");
  expect(verdicts(result)).toEqual(["warning refused-later Composition"]);
  expect(verdicts(run("32", FIRST))).toEqual([]);
  expect(verdicts(runCase("32", "rules: [{ places: [pods], labels: { app: shop } }]"))).toEqual([
    "warning selector-lost Composition",
  ]);
});

it("33: claim templates of custom kinds", () => {
  const result = run("33");
  expect(verdicts(result)).toEqual(["note place-suggested Elasticsearch", "warning side-effect Prometheus"]);
  expect(messages(result)).toMatch(/spec\.nodeSets\[\]\.volumeClaimTemplates\[\].*existing node set/);
  expect(messages(result)).toContain("All replicas stop together");
  expect(verdicts(run("33", FIRST))).toEqual(["note place-suggested Elasticsearch"]);
  const onRequest = applyFix(caseFile("33", "rules.yaml"), result.findings[0]);
  expect(verdicts(runCase("33", onRequest))).toContain("warning refused-later Elasticsearch");
});

it("34: all of a Kafka's pod templates are edited, and Strimzi keeps its own labels", () => {
  const result = run("34");
  expect(result.changed[0].filter((path) => path.endsWith(".team"))).toHaveLength(3);
  expect(verdicts(result)).toEqual(Array(3).fill("warning ineffective Kafka"));
  expect(messages(result)).toContain("`app.kubernetes.io/instance` will not reach the pods");
});

it("35: a Service loses a virtual machine", () => {
  expect(verdicts(run("35"))).toEqual(["warning selector-lost Service"]);
});

it("36: selectors of a binding, a dashboard and a Cilium policy", () => {
  expect(verdicts(run("36"))).toEqual(
    ["CiliumNetworkPolicy", "GrafanaDashboard", "ValidatingAdmissionPolicyBinding"].map(
      (kind) => `warning selector-lost ${kind}`,
    ),
  );
});

it("37: a deployed Rollout's selector changes", () => {
  expect(verdicts(run("37"))).toEqual(["warning refused-later Rollout"]);
  expect(verdicts(run("37", FIRST))).toEqual([]);
});

it("38: labels that are read by name", () => {
  const result = run("38");
  expect(verdicts(result)).toEqual(["warning reference-lost Deployment", "warning reference-lost ServiceMonitor"]);
  expect(messages(result)).toMatch(/`SERVICE_VERSION`.*`version`[\s\S]*`jobLabel`.*`component`.*Service web-metrics/);
});

it("39: a bad label where the server does not look", () => {
  expect(verdicts(run("39", FIRST))).toEqual(
    ["Prometheus", "Rollout", "StatefulSet"].map((kind) => `warning refused-later ${kind}`),
  );
});

it("40: a Pod Security level shuts pods out", () => {
  const result = run("40", FIRST);
  expect(verdicts(result)).toEqual(["error pod-security Pod", "warning refused-later DaemonSet"]);
  expect(messages(result)).toMatch(/hostNetwork[\s\S]*hostPID/);
});

it("41: well-known keys with values that do nothing", () => {
  const result = run("41");
  expect(verdicts(result)).toEqual(Array(4).fill("warning ineffective PersistentVolumeClaim"));
  expect(messages(result)).toMatch(/with commas[\s\S]*whole number[\s\S]*be `disabled`[\s\S]*be `keep`/);
});

it("42: Istio's annotation cannot opt a pod in", () => {
  const rules = caseFile("42", "rules.yaml");
  const result = run("42", FIRST);
  expect(verdicts(result)).toEqual(["warning misplaced Deployment"]);
  const fixed = runCase("42", applyFix(rules, result.findings[0]), FIRST);
  expect([fixed.changed[1], fixed.found]).toEqual([['spec.template.metadata.labels["sidecar.istio.io/inject"]'], []]);
  expect(runCase("42", rules.replace('"true"', '"false"'), FIRST).found).toEqual([]);
});

it("43: a label breaks the checksum of SOPS", () => {
  expect(verdicts(run("43"))).toEqual(["warning side-effect Secret"]);
});

it("44: a deployed object that becomes a hook is deleted", () => {
  const warnings = verdicts(run("44", { serverSide: true })).filter((each) => !each.startsWith("note"));
  expect(warnings).toEqual(["warning side-effect ConfigMap", "warning side-effect PersistentVolumeClaim"]);
  expect(run("44", FIRST).found).toEqual([]);
});

it("54: no false alarms", () => {
  expect(verdicts(run("54"))).toEqual([]);
});
