import { expect, test } from "vitest";
import { object, POD_SPEC, workload } from "../../test/objects.ts";
import { createCatalog } from "../kinds/catalog.ts";
import { readManifests } from "../manifest/read.ts";
import { formatPath } from "../value/path.ts";
import { editableSelectors } from "./editable.ts";

/** The editable selectors of an object that follows Deployment web, and what each selects. */
function editable(type, spec) {
  const text = workload("Deployment", "web") + object(`${type} one`, `spec: { ${spec} }`);
  const { objects } = readManifests([{ name: "in.yaml", text }]);
  const members = objects.map((manifest) => ({ manifest, value: manifest.value }));
  return editableSelectors(members, createCatalog(objects, []), undefined)
    .filter(({ owner }) => owner === 1)
    .map(({ path, selects }) => `${formatPath(path)} selects ${selects.map(({ owner }) => objects[owner].name)}`)
    .join();
}

const WEB = "{ matchLabels: { app: web } }";
const TEMPLATE = `template: { metadata: { labels: { app: web } }, spec: { ${POD_SPEC} } }`;

// biome-ignore format: one case per line
test.each([
  ["v1 Service", "selector: { app: web }", "spec.selector selects web"],
  ["v1 Service", "selector: { app: elsewhere }", ""],
  ["v1 Service", "ports: []", ""],
  ["apps/v1 StatefulSet", `selector: ${WEB}, ${TEMPLATE}`, "spec.selector.matchLabels selects one"],
  ["v1 ReplicationController", `selector: { app: web }, ${TEMPLATE}`, "spec.selector selects one"],
  ["batch/v1 Job", `selector: ${WEB}, ${TEMPLATE}`, ""],
  ["batch/v1 Job", `manualSelector: true, selector: ${WEB}, ${TEMPLATE}`, "spec.selector.matchLabels selects one"],
  ["example.org/v1 DeploymentConfig", `selector: { app: web }, ${TEMPLATE}`, "spec.selector selects one"],
  ["policy/v1 PodDisruptionBudget", "selector: { matchExpressions: [{ key: app, operator: Exists }] }", "spec.selector.matchLabels selects web"],
  ["policy/v1 PodDisruptionBudget", "selector: {}", ""],
  ["networking.k8s.io/v1 NetworkPolicy", `podSelector: ${WEB}`, "spec.podSelector.matchLabels selects web"],
  ["networking.k8s.io/v1 NetworkPolicy", `podSelector: { matchLabels: {} }, ingress: [{ from: [{ podSelector: ${WEB} }] }]`, ""],
  ["monitoring.coreos.com/v1 PodMonitor", `selector: ${WEB}`, "spec.selector.matchLabels selects web"],
  ["security.istio.io/v1 AuthorizationPolicy", `selector: ${WEB}`, ""],
])("%s with { %s }", (type, spec, expected) => {
  expect(editable(type, spec)).toBe(expected);
});
