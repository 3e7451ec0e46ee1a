import type { Selector, SelectorRequirement } from "../match/selector.ts";
import { child, textAt, valueAt } from "../value/value.ts";
import { PEER_EFFECTS, WORKLOAD } from "./built-in-relations.ts";
import { inNamespace, isPseudoLabel, NAMESPACE, namespaceLabelKey, oneOf, POD, PSEUDO_LABEL } from "./pseudo-labels.ts";
import {
  everywhere,
  namespacesBy,
  ownNamespace,
  type Relation,
  type RelationRow,
  relation,
  type SelectorContext,
  textsAt,
} from "./relation.ts";

/** The API server does not hold a custom workload's selector against its template, so here a miss is ours to report. */
export const CUSTOM_WORKLOAD: Relation = {
  ...WORKLOAD,
  effects: { lost: "Its controller would reject it, or never find the pods that it makes." },
};

function monitorScope(context: SelectorContext): Selector[] {
  if (valueAt(context.parent, ["namespaceSelector", "any"]) === true) return everywhere(context);
  const names = textsAt(context.parent, ["namespaceSelector", "matchNames"]);
  return names.length > 0 ? [[...context.selector, inNamespace(...names)]] : ownNamespace(context);
}

function monitor(selects: string): Relation {
  return relation("spec.selector", {
    selects,
    scope: monitorScope,
    editable: true,
    effects: {
      lost: "Prometheus would stop scraping there.",
      emptied: "It matches nothing now, so Prometheus would stop scraping.",
      gained: "Prometheus would scrape there too.",
      gap: "They are not scraped in the meantime.",
    },
  });
}

/** `<name>Selector` picks objects of a kind, in the namespaces that `<name>NamespaceSelector` picks. */
function loads(name: string, kind: string, what: string): Relation[] {
  return [
    relation(`spec.${name}Selector`, {
      selects: `${kind}.monitoring.coreos.com`,
      scope: namespacesBy(`${name}NamespaceSelector`),
      effects: { lost: `It would drop those ${what}.`, gained: `It would load those ${what}.` },
    }),
    relation(`spec.${name}NamespaceSelector`, {
      selects: NAMESPACE,
      scope: everywhere,
      effects: { lost: `It would ignore every ${kind} there.`, gained: `It would look for ${kind}s there.` },
    }),
  ];
}

const SCRAPING = [
  ...loads("serviceMonitor", "ServiceMonitor", "scrape targets"),
  ...loads("podMonitor", "PodMonitor", "scrape targets"),
  ...loads("probe", "Probe", "probes"),
  ...loads("scrapeConfig", "ScrapeConfig", "scrape targets"),
];
const ALERT_RULES = loads("rule", "PrometheusRule", "alerts and recording rules");

const ISTIO_ROOT_NAMESPACE = "istio-system";
const meshWideFromRoot = (context: SelectorContext): Selector[] =>
  context.namespace === ISTIO_ROOT_NAMESPACE ? everywhere(context) : ownNamespace(context);

const APPLIES = {
  lost: "It would no longer apply to those pods.",
  gained: "It would apply to those pods too.",
  gap: "It does not apply to them in the meantime.",
};

const istio = (path: string, options: Partial<Relation> = {}): Relation =>
  relation(path, { selects: POD, absent: "all", effects: APPLIES, ...options });

const istioWorkloads = (options: Partial<Relation> = {}): Relation =>
  istio("spec.workloadSelector", { shape: "labels", ...options });

const ENDPOINTS = { lost: "Traffic to it would no longer go there.", gained: "Traffic to it would go there too." };

const SERVICE_ENTRY = [POD, "WorkloadEntry.networking.istio.io"].map((selects) =>
  istioWorkloads({ selects, absent: "none", effects: ENDPOINTS }),
);

const SUBSET = istio("spec.subsets[].labels", {
  shape: "map",
  scope: everywhere,
  subject: "A subset of",
  within({ object, namespace }) {
    const [name = "", hostNamespace = namespace] = (textAt(object, ["spec", "host"]) ?? "").split(".");
    return { type: "Service.core", name, namespace: hostNamespace };
  },
  effects: { ...ENDPOINTS, emptied: "The subset would have no pods, and requests routed to it would fail." },
});

const CILIUM_PEERS = [
  "ingress[].fromEndpoints[]",
  "ingressDeny[].fromEndpoints[]",
  "egress[].toEndpoints[]",
  "egressDeny[].toEndpoints[]",
];
const CILIUM_NAMESPACE_LABELS = "io.cilium.k8s.namespace.labels.";

/** Drops the sources that mean pod labels. Any other, such as `reserved:`, stays in the key and so matches no pod. */
function fromCilium(requirement: SelectorRequirement): SelectorRequirement {
  const key = requirement.key.replace(/^(k8s|any):/, "");
  if (key === "io.kubernetes.pod.namespace") return { ...requirement, key: PSEUDO_LABEL.namespace };
  if (!key.startsWith(CILIUM_NAMESPACE_LABELS)) return { ...requirement, key };
  return { ...requirement, key: namespaceLabelKey(key.slice(CILIUM_NAMESPACE_LABELS.length)) };
}

function cilium(defaultScope: (context: SelectorContext) => Selector[]): Relation[] {
  const translated = (context: SelectorContext): SelectorContext => ({
    ...context,
    selector: context.selector.map(fromCilium),
  });
  const peerScope = (context: SelectorContext): Selector[] =>
    context.selector.some(({ key }) => isPseudoLabel(key)) ? everywhere(context) : defaultScope(context);
  return ["spec", "specs[]"].flatMap((rule) => [
    relation(`${rule}.endpointSelector`, {
      selects: POD,
      scope: (context) => defaultScope(translated(context)),
      effects: APPLIES,
    }),
    relation(`${rule}.egress[].toServices[].k8sServiceSelector.selector`, {
      selects: "Service.core",
      scope(context) {
        const namespace = textAt(context.parent, ["namespace"]);
        return [[...translated(context).selector, ...(namespace ? [inNamespace(namespace)] : [])]];
      },
      anyItem: true,
      subject: "A peer of",
      effects: PEER_EFFECTS,
    }),
    ...CILIUM_PEERS.map((peers) =>
      relation(`${rule}.${peers}`, {
        selects: POD,
        scope: (context) => peerScope(translated(context)),
        anyItem: true,
        subject: "A peer of",
        effects: PEER_EFFECTS,
      }),
    ),
  ]);
}

const LISTENER = relation("spec.listeners[].allowedRoutes.namespaces.selector", {
  selects: NAMESPACE,
  scope: (context) => (child(context.parent, "from") === "Selector" ? everywhere(context) : []),
  subject: "A listener of",
  effects: { lost: "Routes from there would be detached.", gained: "Routes from there could attach to it." },
});

const CLUSTER_GENERATORS = ["", "matrix.generators[].", "merge.generators[]."].map((nesting) =>
  relation(`spec.generators[].${nesting}clusters.selector`, {
    selects: "Secret.core",
    absent: "all",
    // The Secrets are in Argo CD's namespace, which need not be that of the ApplicationSet.
    scope: ({ selector }) => [[...selector, oneOf("argocd.argoproj.io/secret-type", ["cluster"])]],
    subject: "A generator of",
    effects: {
      lost: "By default, Argo CD would delete its Applications for that cluster, and what they deployed.",
      gained: "It would deploy to that cluster too.",
    },
  }),
);

const MESH_POLICY = [istio("spec.selector", { scope: meshWideFromRoot })];

/** In the root namespace, Istio ignores one that has a selector. */
const PEER_AUTHENTICATION = istio("spec.selector", {
  scope: (context) =>
    context.namespace === ISTIO_ROOT_NAMESPACE && context.selector.length > 0 ? [] : meshWideFromRoot(context),
});

const monitoring = (file: string): string =>
  `prometheus-operator/prometheus-operator: pkg/apis/monitoring/${file}_types.go`;
const pilot = (file: string): string => `istio/istio: pilot/pkg/${file}.go`;
const CILIUM = "cilium/cilium: pkg/k8s/apis/cilium.io/utils/utils.go, pkg/policy/k8s/service.go";
const MONITORING = "monitoring.coreos.com";
const NETWORKING = "networking.istio.io";

// biome-ignore format: one row per line
export const CUSTOM_RELATIONS: readonly RelationRow[] = [
  ["argoproj.io", "Rollout", [CUSTOM_WORKLOAD], "argoproj/argo-rollouts: pkg/apis/rollouts/v1alpha1/types.go"],
  ["argoproj.io", "ApplicationSet", CLUSTER_GENERATORS, "argoproj/argo-cd: applicationset/generators/cluster.go"],
  [MONITORING, "ServiceMonitor", [monitor("Service.core")], monitoring("v1/servicemonitor")],
  [MONITORING, "PodMonitor", [monitor(POD)], monitoring("v1/podmonitor")],
  [MONITORING, "Prometheus", [...SCRAPING, ...ALERT_RULES], monitoring("v1/prometheus")],
  [MONITORING, "PrometheusAgent", SCRAPING, monitoring("v1/prometheus")],
  [MONITORING, "ThanosRuler", ALERT_RULES, monitoring("v1/thanos")],
  [MONITORING, "Alertmanager", loads("alertmanagerConfig", "AlertmanagerConfig", "routes and receivers"), monitoring("v1/alertmanager")],
  ["security.istio.io", "AuthorizationPolicy", MESH_POLICY, pilot("model/authorization")],
  ["security.istio.io", "RequestAuthentication", MESH_POLICY, pilot("model/authentication")],
  ["security.istio.io", "PeerAuthentication", [PEER_AUTHENTICATION], pilot("security/authn/policy_applier")],
  ["telemetry.istio.io", "Telemetry", [istio("spec.selector")], pilot("model/telemetry")],
  ["extensions.istio.io", "WasmPlugin", MESH_POLICY, pilot("model/push_context")],
  [NETWORKING, "Sidecar", [istioWorkloads()], pilot("model/push_context")],
  [NETWORKING, "EnvoyFilter", [istioWorkloads({ scope: meshWideFromRoot })], pilot("model/push_context")],
  [NETWORKING, "ServiceEntry", SERVICE_ENTRY, "istio/api: networking/v1alpha3/service_entry.proto"],
  [NETWORKING, "DestinationRule", [SUBSET, istio("spec.workloadSelector")], "istio/api: networking/v1alpha3/destination_rule.proto"],
  [NETWORKING, "Gateway", [istio("spec.selector", { shape: "map", scope: everywhere })], pilot("model/push_context")],
  ["cilium.io", "CiliumNetworkPolicy", cilium(ownNamespace), CILIUM],
  ["cilium.io", "CiliumClusterwideNetworkPolicy", cilium(everywhere), CILIUM],
  ["gateway.networking.k8s.io", "Gateway", [LISTENER], "kubernetes-sigs/gateway-api: apis/v1/gateway_types.go"],
];
