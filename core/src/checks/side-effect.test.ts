import { expect, test } from "vitest";
import { fixed, found, object, rules } from "../../test/objects.ts";

const LABEL = "{ metadata: { labels: { team: pay } } }";
const patch = (spec) => `patch: { spec: { ${spec} } }`;
const labels = (count) => `places: [children], labels: { ${Array.from({ length: count }, (_, n) => `k${n}: v`)} }`;
const PODS = "places: [pods], labels: { team: pay }";

// biome-ignore format: one case per line
test.each([
  ["karpenter.sh/v1 NodePool", "template: {}", patch(`template: ${LABEL}`), "replaces the pool's nodes"],
  ["external-secrets.io/v1 ExternalSecret", "target: {}", patch(`target: { template: ${LABEL} }`), "copied to its Secret"],
  ["kafka.strimzi.io/v1 Kafka", "", patch(`cruiseControl: { template: { pod: ${LABEL} } }`), "switches Cruise Control on"],
  ["kafka.strimzi.io/v1 KafkaNodePool", "", patch(`template: { pod: ${LABEL} }`), "inherits"],
  ["argoproj.io/v1alpha1 Rollout", "workloadRef: { name: web }", patch(`template: ${LABEL}`), "would have both"],
  ["gateway.networking.k8s.io/v1 Gateway", "", labels(9), "at most 8 labels"],
  ["serving.knative.dev/v1 Service", "template: { metadata: { name: one-v1 } }", PODS, "new Revision"],
])("%s with { %s } is warned, and fixed", (type, spec, rule, message) => {
  const manifests = object(`${type} one`, `spec: { ${spec} }`);
  expect(found("side-effect", manifests, rules(rule))).toMatchObject([{ message: expect.stringContaining(message) }]);
  fixed("side-effect", manifests, rules(rule));
});

test.each([
  ["karpenter.sh/v1 NodePool", "template: {}", patch("weight: 1")],
  ["external-secrets.io/v1 ExternalSecret", "target: { template: {} }", patch(`target: { template: ${LABEL} }`)],
  ["kafka.strimzi.io/v1 Kafka", "", patch("cruiseControl: { config: {} }")],
  ["gateway.networking.k8s.io/v1 Gateway", "", labels(8)],
  ["serving.knative.dev/v1 Service", "template: {}", PODS],
])("%s with { %s } is not", (type, spec, rule) => {
  expect(found("side-effect", object(`${type} one`, `spec: { ${spec} }`), rules(rule))).toEqual([]);
});
