import { describe, expect, test } from "vitest";
import { found, object, POD_SPEC, rules, workload } from "../../../test/objects.ts";

const MAP = "{ tier: web }";
const LS = `{ matchLabels: ${MAP} }`;

const pods = (namespace) => (labels) => workload("Deployment", `${namespace}/target`, labels);
const plain = (type) => (labels) => object(`${type}target`, "", `labels: { ${labels} }`);
const NEAR = pods("home");
const FAR = pods("away");
const NAMESPACE = plain("v1 Namespace ");

const owner = (type, spec) => object(`${type} home/owner`, `spec: { ${spec} }`);
const policy = (spec) => owner("networking.k8s.io/v1 NetworkPolicy", spec);
const monitoring = (kind, spec) => owner(`monitoring.coreos.com/v1 ${kind}`, spec);
const istio = (kind, spec) => owner(`networking.istio.io/v1 ${kind}`, spec);
const cilium = (spec) => owner("cilium.io/v2 CiliumNetworkPolicy", spec);
const scheduled = (podSpec) => workload("Deployment", "home/owner", "", podSpec);
const required = (field, term) =>
  scheduled(`affinity: { ${field}: { requiredDuringSchedulingIgnoredDuringExecution: [{ ${term} }] } }`);
const webhook = (fields) =>
  object("admissionregistration.k8s.io/v1 MutatingWebhookConfiguration owner", `webhooks: [{ ${fields} }]`);
const POD_RULES = 'rules: [{ apiGroups: [""], resources: [pods] }]';
const scoped = (scope) =>
  webhook(`objectSelector: ${LS}, rules: [{ apiGroups: ["*"], resources: ["*"], scope: ${scope} }]`);
const POD_RESOURCES = POD_RULES.replace("rules", "resourceRules");
const admission = (kind, spec, name = "owner") =>
  object(`admissionregistration.k8s.io/v1 ValidatingAdmission${kind} ${name}`, `spec: { ${spec} }`);
const BINDING =
  admission("Policy", `matchConstraints: { ${POD_RESOURCES} }`, "pods") +
  admission("PolicyBinding", `policyName: pods, matchResources: { objectSelector: ${LS} }`);
const listener = (from) =>
  owner(
    "gateway.networking.k8s.io/v1 Gateway",
    `listeners: [{ allowedRoutes: { namespaces: { from: ${from}, selector: ${LS} } } }]`,
  );
const subset = (host) => istio("DestinationRule", `host: ${host}, subsets: [{ labels: ${MAP} }]`);
const AWAY_SERVICE = object("v1 Service away/shop", "spec: { selector: { app: target } }");

// biome-ignore format: one relation per line
const SELECTING = [
  ["Service", owner("v1 Service", `selector: ${MAP}`), NEAR],
  ["Service and a bare Pod", owner("v1 Service", `selector: ${MAP}`), plain("v1 Pod home/")],
  ["budget", owner("policy/v1 PodDisruptionBudget", `selector: ${LS}`), NEAR],
  ["policy", policy(`podSelector: ${LS}`), NEAR],
  ["ingress peer", policy(`ingress: [{ from: [{ podSelector: ${LS} }] }]`), NEAR],
  ["egress peer in any namespace", policy(`egress: [{ to: [{ podSelector: ${LS}, namespaceSelector: {} }] }]`), FAR],
  ["peer in a named namespace", policy(`ingress: [{ from: [{ podSelector: ${LS}, namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: away } } }] }]`), FAR],
  ["peer in a labelled namespace", policy(`ingress: [{ from: [{ podSelector: ${LS}, namespaceSelector: { matchLabels: { zone: a } } }] }]`) + object("v1 Namespace away", "", "labels: { zone: a }"), FAR],
  ["peer namespace", policy(`ingress: [{ from: [{ namespaceSelector: ${LS} }] }]`), NAMESPACE],
  ["affinity", required("podAffinity", `labelSelector: ${LS}`), NEAR],
  ["affinity in named namespaces", required("podAffinity", `labelSelector: ${LS}, namespaces: [away]`), FAR],
  ["anti-affinity", scheduled(`affinity: { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ podAffinityTerm: { labelSelector: ${LS} } }] } }`), NEAR],
  ["spread", scheduled(`topologySpreadConstraints: [{ labelSelector: ${LS} }]`), NEAR],
  ["claim", owner("v1 PersistentVolumeClaim", `selector: ${LS}`), plain("v1 PersistentVolume ")],
  ["webhook on pods", webhook(`objectSelector: ${LS}, ${POD_RULES}`), FAR],
  ["webhook on a cluster-wide kind", webhook(`objectSelector: ${LS}, namespaceSelector: { matchLabels: { a: b } }, rules: [{ apiGroups: ["*"], resources: ["*"] }]`), plain("v1 PersistentVolume ")],
  ["namespaced webhook", scoped("Namespaced"), plain("v1 Service home/")],
  ["cluster-wide webhook", scoped("Cluster"), plain("v1 PersistentVolume ")],
  ["cluster-wide webhook on a Namespace", scoped("Cluster"), NAMESPACE],
  ["webhook on namespaces", webhook(`namespaceSelector: ${LS}, ${POD_RULES}`), NAMESPACE],
  ["aggregation", object("rbac.authorization.k8s.io/v1 ClusterRole owner", `aggregationRule: { clusterRoleSelectors: [${LS}] }`), plain("rbac.authorization.k8s.io/v1 ClusterRole ")],
  ["ServiceMonitor", monitoring("ServiceMonitor", `selector: ${LS}`), plain("v1 Service home/")],
  ["ServiceMonitor in named namespaces", monitoring("ServiceMonitor", `selector: ${LS}, namespaceSelector: { matchNames: [away] }`), plain("v1 Service away/")],
  ["PodMonitor in any namespace", monitoring("PodMonitor", `selector: ${LS}, namespaceSelector: { any: true }`), FAR],
  ["Prometheus", monitoring("Prometheus", `ruleSelector: ${LS}`), plain("monitoring.coreos.com/v1 PrometheusRule home/")],
  ["Prometheus in any namespace", monitoring("Prometheus", `serviceMonitorSelector: ${LS}, serviceMonitorNamespaceSelector: {}`), plain("monitoring.coreos.com/v1 ServiceMonitor away/")],
  ["Prometheus and namespaces", monitoring("Prometheus", `probeNamespaceSelector: ${LS}`), NAMESPACE],
  ["Alertmanager", monitoring("Alertmanager", `alertmanagerConfigSelector: ${LS}`), plain("monitoring.coreos.com/v1alpha1 AlertmanagerConfig home/")],
  ["AuthorizationPolicy", owner("security.istio.io/v1 AuthorizationPolicy", `selector: ${LS}`), NEAR],
  ["AuthorizationPolicy in the root namespace", object("security.istio.io/v1 AuthorizationPolicy istio-system/owner", `spec: { selector: ${LS} }`), FAR],
  ["Telemetry", owner("telemetry.istio.io/v1 Telemetry", `selector: ${LS}`), NEAR],
  ["admission policy on pods", admission("Policy", `matchConstraints: { objectSelector: ${LS}, ${POD_RESOURCES} }`), FAR],
  ["admission policy on namespaces", admission("Policy", `matchConstraints: { namespaceSelector: ${LS} }`), NAMESPACE],
  ["binding on its policy's resources", BINDING, FAR],
  ["binding on namespaces", admission("PolicyBinding", `matchResources: { namespaceSelector: ${LS} }`), NAMESPACE],
  ["claim template", owner("apps/v1 StatefulSet", `volumeClaimTemplates: [{ spec: { selector: ${LS} } }]`), plain("v1 PersistentVolume ")],
  ["Cilium service", cilium(`egress: [{ toServices: [{ k8sServiceSelector: { selector: ${LS} } }] }]`), plain("v1 Service away/")],
  ["Cilium denial", cilium(`ingressDeny: [{ fromEndpoints: [${LS}] }]`), NEAR],
  ["Sidecar", istio("Sidecar", `workloadSelector: { labels: ${MAP} }`), NEAR],
  ["ServiceEntry", istio("ServiceEntry", `workloadSelector: { labels: ${MAP} }`), plain("networking.istio.io/v1 WorkloadEntry home/")],
  ["subset", subset("shop.away.svc.cluster.local") + AWAY_SERVICE, FAR],
  ["DestinationRule clients", istio("DestinationRule", `workloadSelector: ${LS}`), NEAR],
  ["Istio Gateway", istio("Gateway", `selector: ${MAP}`), FAR],
  ["Cilium", cilium('endpointSelector: { matchLabels: { "k8s:tier": web } }'), NEAR],
  ["Cilium peer", cilium('egress: [{ toEndpoints: [{ matchLabels: { tier: web, "k8s:io.kubernetes.pod.namespace": away } }] }]'), FAR],
  ["Cilium specs", object("cilium.io/v2 CiliumNetworkPolicy home/owner", `specs: [{ ingress: [{ fromEndpoints: [${LS}] }] }]`), NEAR],
  ["listener", listener("Selector"), NAMESPACE],
];

// biome-ignore format: one relation per line
const NOT_SELECTING = [
  ["Service in another namespace", owner("v1 Service", `selector: ${MAP}`), FAR],
  ["Service with an empty selector", owner("v1 Service", "selector: {}"), NEAR],
  ["ExternalName Service", owner("v1 Service", `type: ExternalName, selector: ${MAP}`), NEAR],
  ["Service that needs more", owner("v1 Service", "selector: { tier: web, prometheus: main }"), NEAR],
  ["Deployment", owner("apps/v1 Deployment", `selector: ${LS}, template: { metadata: { labels: ${MAP} }, spec: { ${POD_SPEC} } }`), NEAR],
  ["policy for all pods", policy("podSelector: {}"), NEAR],
  ["peer in its own namespace", policy(`ingress: [{ from: [{ podSelector: ${LS} }] }]`), FAR],
  ["peer in a namespace with other labels", policy(`ingress: [{ from: [{ podSelector: ${LS}, namespaceSelector: { matchLabels: { zone: a } } }] }]`) + object("v1 Namespace away"), FAR],
  ["peer in a namespace of another name", policy(`ingress: [{ from: [{ podSelector: ${LS}, namespaceSelector: { matchLabels: { name: third } } }] }]`), FAR],
  ["Telemetry in the root namespace", object("telemetry.istio.io/v1 Telemetry istio-system/owner", `spec: { selector: ${LS} }`), FAR],
  ["PeerAuthentication in the root namespace", object("security.istio.io/v1 PeerAuthentication istio-system/owner", `spec: { selector: ${LS} }`), pods("istio-system")],
  ["binding on other resources than its policy's", BINDING, plain("v1 Service home/")],
  ["peer that another one covers", policy(`ingress: [{ from: [{ podSelector: ${LS} }, { podSelector: {} }] }]`), NEAR],
  ["webhook on other resources", webhook(`objectSelector: ${LS}, ${POD_RULES}`), plain("v1 Service home/")],
  ["webhook on requests without an object", webhook(`objectSelector: ${LS}, ${POD_RULES.replace("pods", "pods/exec")}`), FAR],
  ["namespaced webhook and a cluster-wide kind", scoped("Namespaced"), plain("v1 PersistentVolume ")],
  ["namespaced webhook and a Namespace", scoped("Namespaced"), NAMESPACE],
  ["cluster-wide webhook and pods", scoped("Cluster"), FAR],
  ["ServiceMonitor and pods", monitoring("ServiceMonitor", `selector: ${LS}`), NEAR],
  ["Prometheus in its own namespace", monitoring("Prometheus", `ruleSelector: ${LS}`), plain("monitoring.coreos.com/v1 PrometheusRule away/")],
  ["Sidecar in the root namespace", object("networking.istio.io/v1 Sidecar istio-system/owner", `spec: { workloadSelector: { labels: ${MAP} } }`), FAR],
  ["subset of another host", subset("shop") + AWAY_SERVICE, FAR],
  ["Cilium peer in its own namespace", cilium(`ingress: [{ fromEndpoints: [${LS}] }]`), FAR],
  ["Cilium reserved identity", cilium('endpointSelector: { matchLabels: { "reserved:tier": web } }'), NEAR],
  ["listener for its own namespace", listener("Same"), NAMESPACE],
];

const setTier = (tier) =>
  rules(`name: Tier, match: { names: [target] }, places: [object, pods], labels: { tier: ${tier} }`);

describe.each([
  ["selector-lost", "selector-gained", "tier: web", "api"],
  ["selector-gained", "selector-lost", "", "web"],
])("%s", (check, opposite, labels, tier) => {
  test.each(SELECTING)("%s", (_, selector, target) => {
    const manifests = selector + target(labels);
    expect(found(check, manifests, setTier(tier))).toMatchObject([
      {
        object: { name: "owner" },
        related: [{ name: "target" }],
        rule: "#1/Tier",
        path: expect.stringMatching(/selector|from|to|labels/i),
        message: expect.stringMatching(/ owner .* target\. Rule “Tier” .*`tier/),
      },
    ]);
    expect(found(opposite, manifests, setTier(tier))).toEqual([]);
  });

  test.each(NOT_SELECTING)("is quiet for: %s", (_, selector, target) => {
    expect(found(check, selector + target(labels), setTier(tier))).toEqual([]);
  });
});
