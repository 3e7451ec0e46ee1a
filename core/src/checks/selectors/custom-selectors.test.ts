import { describe, expect, test } from "vitest";
import { found, object, POD_SPEC, rules, workload } from "../../../test/objects.ts";
import { stamp } from "../../../test/support.ts";
import { BUILT_IN_RELATIONS } from "../../relations/built-in-relations.ts";
import { CUSTOM_RELATIONS } from "../../relations/custom-relations.ts";

const LS = "{ matchLabels: { tier: web } }";
const custom = (type, spec, name = "home/owner") => object(`${type} ${name}`, `spec: { ${spec} }`);
const labelled = (type, name = "home/target") => object(`${type} ${name}`, "", "labels: { tier: web }");
const PODS = workload("Deployment", "home/target", "tier: web");
const NAMESPACE = labelled("v1 Namespace", "target");
const RELABEL = rules("match: { names: [target] }, places: [object, pods, children], labels: { tier: api }");
const severities = (manifests, ruleFile = RELABEL) =>
  found("selector-lost", manifests, ruleFile).map(({ severity }) => severity);

test("each row of the relations names the file that it was checked against", () => {
  for (const [, , , source] of [...BUILT_IN_RELATIONS, ...CUSTOM_RELATIONS]) {
    expect(source).toMatch(/^[\w-]+\/[\w-]+: \S+\.(go|proto)/);
  }
});

describe("a selector in no table", () => {
  // biome-ignore format: one case per line
  test.each([
    ["on its project's objects", custom("fluentbit.fluent.io/v1alpha2 ClusterFluentBitConfig", `inputSelector: ${LS}`), labelled("fluentbit.fluent.io/v1alpha2 ClusterInput")],
    ["in a list, on namespaces", custom("external-secrets.io/v1 ClusterExternalSecret", `namespaceSelectors: [${LS}]`), NAMESPACE],
    ["beside kinds", custom("kyverno.io/v1 ClusterPolicy", `rules: [{ match: { any: [{ resources: { kinds: [v1/Service], selector: ${LS} } }] } }]`), labelled("v1 Service")],
    ["with a kind of its own", custom("gateway.envoyproxy.io/v1alpha1 SecurityPolicy", "targetSelectors: [{ kind: HTTPRoute, matchLabels: { tier: web } }]"), labelled("gateway.networking.k8s.io/v1 HTTPRoute")],
    ["with expressions", custom("policy.linkerd.io/v1beta3 Server", "podSelector: { matchExpressions: [{ key: tier, operator: In, values: [web] }] }"), PODS],
    ["as a plain map", custom("gloo.solo.io/v1 Upstream", "kube: { selector: { tier: web } }"), PODS],
    ["as kubectl writes it", custom("example.org/v1 Backup", 'labelSelector: "tier in (web,db)"'), labelled("v1 PersistentVolumeClaim")],
    ["as Calico writes it", custom("projectcalico.org/v3 NetworkPolicy", `selector: "tier == 'web' && has(app)"`), PODS],
    ["at the top of an object", object("example.org/v1 Sweep home/owner", "podSelector: { tier: web }"), PODS],
    ["with underscores", custom("example.org/v1 Sweep", "pod_selector: { match_labels: { tier: web } }"), PODS],
    ["with Calico's own terms", custom("projectcalico.org/v3 NetworkPolicy", `selector: "all() && (tier == 'web') && projectcalico.org/orchestrator == 'k8s'"`), PODS],
    ["with a wildcard", custom("kyverno.io/v1 Policy", 'rules: [{ match: { resources: { selector: { matchLabels: { app: "?*", tier: web } } } } }]'), PODS],
    ["that is named `labels`", custom("logging.banzaicloud.io/v1beta1 Flow", "match: [{ select: { labels: { tier: web } } }]"), PODS],
    ["on the source of a request", custom("networking.istio.io/v1 VirtualService", "http: [{ match: [{ sourceLabels: { tier: web } }] }]"), PODS],
    ["that is the whole spec", custom("example.org/v1 Sweep", "matchLabels: { tier: web }"), PODS],
    ["whose kind says what it is for", custom("operator.victoriametrics.com/v1beta1 VMServiceScrape", `selector: ${LS}`), labelled("v1 Service") + workload("Deployment", "home/web", "tier: web")],
    ["in a known kind", custom("kafka.strimzi.io/v1 Kafka", `kafka: { listeners: [{ networkPolicyPeers: [{ podSelector: ${LS} }] }] }`), PODS],
    ["outside spec", object("example.org/v1 Binding home/owner", `subjects: [{ selector: ${LS} }]`), PODS],
    ["on a binding's parameters", custom("admissionregistration.k8s.io/v1 ValidatingAdmissionPolicyBinding", `paramRef: { selector: ${LS} }`), labelled("v1 ConfigMap")],
    ["that keeps a match of another kind", custom("grafana.integreatly.org/v1beta1 GrafanaFolder", `instanceSelector: ${LS}`), labelled("grafana.integreatly.org/v1beta1 Grafana") + labelled("v1 ConfigMap", "home/other")],
  ])("%s is reported", (_, selector, target) => {
    expect(severities(selector + target)).toEqual(["warning"]);
  });

  // biome-ignore format: one case per line
  test.each([
    ["it keeps what it is likelier to be for", custom("grafana.integreatly.org/v1beta1 GrafanaFolder", `instanceSelector: ${LS}`), labelled("grafana.integreatly.org/v1beta1 Grafana", "home/main") + labelled("v1 ConfigMap")],
    ["its name says that it is for something else", custom("addons.cluster.x-k8s.io/v1beta1 ClusterResourceSet", `clusterSelector: ${LS}`), PODS],
    ["the match is in another namespace", custom("example.org/v1 Backup", `selector: ${LS}`), labelled("v1 ConfigMap", "away/target")],
  ])("is only a note where %s", (_, selector, target) => {
    expect(severities(selector + target)).toEqual(["note"]);
  });

  // biome-ignore format: one case per line
  test.each([
    ["a namespace selector and pods", custom("example.org/v1 Mirror", `namespaceSelector: ${LS}`), PODS],
    ["a node selector and pods", custom("example.org/v1 Agent", "nodeSelector: { tier: web }"), PODS],
    ["other kinds than it names", custom("kyverno.io/v1 Policy", `rules: [{ match: { resources: { kinds: [Secret], selector: ${LS} } } }]`), PODS],
    ["a selector on metrics", custom("example.org/v1 Scaler", `metrics: [{ pods: { metric: { selector: ${LS} } } }]`), PODS],
    ["the target of a kustomize patch", custom("kustomize.toolkit.fluxcd.io/v1 Kustomization", "patches: [{ target: { labelSelector: tier=web } }]"), PODS],
    ["a filter on a generator's parameters", custom("argoproj.io/v1alpha1 ApplicationSet", `generators: [{ list: {}, selector: ${LS} }]`), PODS],
    ["the labels of its own object", object("example.org/v1 Probe target", `spec: { selector: ${LS} }`, "labels: { tier: web }"), ""],
    ["text that is not a selector", custom("example.org/v1 Crawler", 'selector: "a[href=(x"'), PODS],
  ])("is quiet about %s", (_, selector, target) => {
    expect(severities(selector + target)).toEqual([]);
  });
});

describe("a selector beside a template", () => {
  const TEMPLATE = `{ metadata: { labels: { tier: web } }, spec: { ${POD_SPEC} } }`;
  const PAIR = `selector: ${LS}, template: ${TEMPLATE}`;
  const wrapped = (kind, spec) =>
    `{ apiVersion: ${kind === "Service" ? "v1" : "apps/v1"}, kind: ${kind}, metadata: { name: web }, spec: { ${spec} } }`;
  const work = (...manifests) =>
    custom("work.open-cluster-management.io/v1 ManifestWork", `workload: { manifests: [${manifests}] }`, "target");
  const WITH_SELECTORS = rules("places: [pods, children, selectors], labels: { tier: api }");

  // biome-ignore format: one case per line
  test.each([
    ["in a list", custom("argoproj.io/v1alpha1 Experiment", `templates: [{ ${PAIR} }]`, "target"), 1],
    ["in a wrapped manifest, with its Service", work(wrapped("Deployment", PAIR), wrapped("Service", "selector: { tier: web }")), 2],
    ["in a known kind", custom("rabbitmq.com/v1beta1 RabbitmqCluster", `override: { statefulSet: { spec: { ${PAIR} } } }`, "target"), 1],
    ["of other objects than pods", custom("cluster.x-k8s.io/v1beta1 MachineDeployment", `selector: ${LS}, template: { metadata: { labels: { tier: web } } }`, "target"), 1],
    ["under another name", custom("example.org/v1 Fleet", `selector: { tier: web }, podTemplate: ${TEMPLATE}`, "target"), 1],
  ])("%s is checked, and edited with it", (_, manifests, count) => {
    expect(severities(manifests)).toEqual(Array(count).fill("warning"));
    expect(severities(manifests, WITH_SELECTORS)).toEqual([]);
    expect(stamp(manifests, WITH_SELECTORS).output).not.toContain("tier: web");
  });

  test("is named by the wrapped manifest that has it", () => {
    const manifests = work(wrapped("Deployment", PAIR), wrapped("Service", "selector: { tier: web }"));
    expect(found("selector-lost", manifests, RELABEL).map(({ message }) => message.split(". ")[0])).toEqual([
      "Deployment web in ManifestWork target no longer matches its own pods",
      "Service web in ManifestWork target no longer matches the pods of ManifestWork target",
    ]);
  });

  test("is for that template alone", () => {
    const manifests = custom("example.org/v1 Fleet", `roles: [{ ${PAIR} }, { ${PAIR} }]`);
    const patch = rules("jsonPatch: [{ op: replace, path: /spec/roles/1/template/metadata/labels/tier, value: api }]");
    expect(found("selector-lost", manifests, patch)).toMatchObject([{ path: "spec.roles[1].selector" }]);
  });
});

test.each([
  object("node.k8s.io/v1 RuntimeClass owner", "scheduling: { nodeSelector: { tier: web } }"),
  custom(
    "v1 PersistentVolume",
    "nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [{ key: tier, operator: In, values: [web] }] }] } }",
    "owner",
  ),
])("a Node is selected by more than pods: %#", (selector) => {
  expect(severities(selector + labelled("v1 Node", "target"))).toEqual(["warning"]);
});

test.each([
  ["{}", ["warning"]],
  ["{ matchFields: [{ key: metadata.name, operator: In, values: [other] }] }", ["warning"]],
  ["{ matchFields: [{ key: metadata.name, operator: In, values: [target] }] }", []],
])("the node selector term %s covers only the Nodes that it names", (term, expected) => {
  const terms = `[{ matchExpressions: [{ key: tier, operator: In, values: [web] }] }, ${term}]`;
  const volume = custom("v1 PersistentVolume", `nodeAffinity: { required: { nodeSelectorTerms: ${terms} } }`, "owner");
  expect(severities(volume + labelled("v1 Node", "target"))).toEqual(expected);
});

test("an ApplicationSet without a selector has every cluster, also from another namespace", () => {
  const set = custom("argoproj.io/v1alpha1 ApplicationSet", "generators: [{ clusters: {} }]");
  const cluster = object("v1 Secret argocd/target", "", "labels: { argocd.argoproj.io/secret-type: cluster }");
  const narrow = rules(
    `match: { names: [owner] }, jsonPatch: [{ op: add, path: /spec/generators/0/clusters/selector, value: ${LS} }]`,
  );
  expect(severities(set + cluster, narrow)).toEqual(["warning"]);
});

test("an ApplicationSet selects the Secrets of clusters, and no others", () => {
  const set = custom(
    "argoproj.io/v1alpha1 ApplicationSet",
    `generators: [{ matrix: { generators: [{ clusters: { selector: ${LS} } }] } }]`,
  );
  const cluster = object("v1 Secret home/target", "", "labels: { tier: web, argocd.argoproj.io/secret-type: cluster }");
  expect(severities(set + cluster)).toEqual(["warning"]);
  expect(severities(set + labelled("v1 Secret"))).toEqual([]);
});

test("a patch to labels that only look like those of pods is reported as a guess", () => {
  const manifests =
    custom("example.org/v1 Cache", "podLabels: { tier: web }") + custom("v1 Service", "selector: { tier: web }");
  const patch = rules("match: { kinds: [Cache] }, patch: { spec: { podLabels: { tier: api } } }");
  expect(found("selector-lost", manifests, patch)).toMatchObject([
    { message: expect.stringContaining("if `spec.podLabels` holds their labels") },
  ]);
});

describe("a term that the input cannot answer", () => {
  const service = (terms) => custom("v1 Service", `selector: { tier: web, ${terms} }`);
  const operated = (type) => custom(type, "podMetadata: { labels: { tier: web } }", "home/target");
  const MARIADB = operated("k8s.mariadb.com/v1alpha1 MariaDB");
  const PROMETHEUS = operated("monitoring.coreos.com/v1 Prometheus");
  const peer = `ingress: [{ from: [{ podSelector: ${LS}, namespaceSelector: { matchLabels: { zone: a } } }] }]`;

  // biome-ignore format: one case per line
  test.each([
    ["an operator's label", service("app.kubernetes.io/name: mariadb") + MARIADB, "`app.kubernetes.io/name=mariadb` is added in the cluster"],
    ["a leader's label", service('vault-active: "true"') + PODS, "`vault-active=true` is added in the cluster"],
    ["Cilium's label", custom("cilium.io/v2 CiliumNetworkPolicy", "endpointSelector: { matchLabels: { tier: web, io.cilium.k8s.policy.serviceaccount: web } }") + PODS, "serviceaccount=web` is added"],
    ["a Namespace outside the input", custom("networking.k8s.io/v1 NetworkPolicy", peer) + PODS, "their Namespace has the label `zone=a`"],
    ["a Service outside the input", custom("networking.istio.io/v1 DestinationRule", "host: target, subsets: [{ labels: { tier: web } }]") + PODS, "the Service `target` selects them"],
  ])("%s does not silence the others", (_, manifests, assumption) => {
    expect(found("selector-lost", manifests, RELABEL)).toMatchObject([
      { severity: "warning", message: expect.stringContaining(assumption) },
    ]);
  });

  test("is answered where the operator's labels are known", () => {
    expect(found("selector-lost", service("prometheus: target") + PROMETHEUS, RELABEL)[0].message).not.toContain(
      "assumes",
    );
    expect(severities(service("prometheus: other") + PROMETHEUS)).toEqual([]);
  });

  test("is not assumed of an operator's pods when other pods have it", () => {
    expect(severities(service("app: other") + workload("Deployment", "home/other", "tier: web") + MARIADB)).toEqual([]);
  });
});
