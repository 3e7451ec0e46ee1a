import type { Requirement, Selector } from "../match/selector.ts";
import { child, textAt, valueAt } from "../value/value.ts";
import { PEER_EFFECTS, WORKLOAD } from "./built-in-relations.ts";
import { everywhere, namespacesBy, ownNamespace, type Relation, relation, type Site, textsAt } from "./relation.ts";
import { inNamespace, isTrait, NAMESPACE, namespaceTrait, POD, TRAIT } from "./traits.ts";

/** The API server does not hold a custom workload's selector against its template, so here a miss is ours to report. */
export const CUSTOM_WORKLOAD: Relation = {
  ...WORKLOAD,
  effects: { lost: "Its controller would reject it, or never find the pods that it makes." },
};

function monitorReach(site: Site): Selector[] {
  if (valueAt(site.parent, ["namespaceSelector", "any"]) === true) return everywhere(site);
  const names = textsAt(site.parent, ["namespaceSelector", "matchNames"]);
  return names.length > 0 ? [[...site.selector, inNamespace(...names)]] : ownNamespace(site);
}

function monitor(selects: string): Relation {
  return relation("spec.selector", {
    selects,
    reach: monitorReach,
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
      reach: namespacesBy(`${name}NamespaceSelector`),
      effects: { lost: `It would drop those ${what}.`, gained: `It would load those ${what}.` },
    }),
    relation(`spec.${name}NamespaceSelector`, {
      selects: NAMESPACE,
      reach: everywhere,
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
const meshWideFromRoot = (site: Site): Selector[] =>
  site.namespace === ISTIO_ROOT_NAMESPACE ? everywhere(site) : ownNamespace(site);

const APPLIES = {
  lost: "It would no longer apply to those pods.",
  gained: "It would apply to those pods too.",
  gap: "It does not apply to them in the meantime.",
};

const istio = (path: string, traits: Partial<Relation> = {}): Relation =>
  relation(path, { selects: POD, absent: "all", effects: APPLIES, ...traits });

const istioWorkloads = (traits: Partial<Relation> = {}): Relation =>
  istio("spec.workloadSelector", { shape: "labels", ...traits });

const ENDPOINTS = { lost: "Traffic to it would no longer go there.", gained: "Traffic to it would go there too." };

const SERVICE_ENTRY = [POD, "WorkloadEntry.networking.istio.io"].map((selects) =>
  istioWorkloads({ selects, absent: "none", effects: ENDPOINTS }),
);

const SUBSET = istio("spec.subsets[].labels", {
  shape: "map",
  reach: everywhere,
  part: "A subset of",
  behindService: ({ object, namespace }) => {
    const [name, hostNamespace = namespace] = (textAt(object, ["spec", "host"]) ?? "").split(".");
    return `${hostNamespace}/${name}`;
  },
  effects: { ...ENDPOINTS, emptied: "The subset would have no pods, and requests routed to it would fail." },
});

const CILIUM_NAMESPACE_LABELS = "io.cilium.k8s.namespace.labels.";

/** Drops the sources that mean pod labels. Any other, such as `reserved:`, stays in the key and so matches no pod. */
function fromCilium(requirement: Requirement): Requirement {
  const key = requirement.key.replace(/^(k8s|any):/, "");
  if (key === "io.kubernetes.pod.namespace") return { ...requirement, key: TRAIT.namespace };
  if (!key.startsWith(CILIUM_NAMESPACE_LABELS)) return { ...requirement, key };
  return { ...requirement, key: namespaceTrait(key.slice(CILIUM_NAMESPACE_LABELS.length)) };
}

function cilium(defaultReach: (site: Site) => Selector[]): Relation[] {
  const translated = (site: Site): Site => ({ ...site, selector: site.selector.map(fromCilium) });
  const peerReach = (site: Site): Selector[] =>
    site.selector.some(({ key }) => isTrait(key)) ? everywhere(site) : defaultReach(site);
  return ["spec", "specs[]"].flatMap((rule) => [
    relation(`${rule}.endpointSelector`, {
      selects: POD,
      reach: (site) => defaultReach(translated(site)),
      effects: APPLIES,
    }),
    ...["ingress[].fromEndpoints[]", "egress[].toEndpoints[]"].map((peers) =>
      relation(`${rule}.${peers}`, {
        selects: POD,
        reach: (site) => peerReach(translated(site)),
        anyItem: true,
        part: "A peer of",
        effects: PEER_EFFECTS,
      }),
    ),
  ]);
}

const LISTENER = relation("spec.listeners[].allowedRoutes.namespaces.selector", {
  selects: NAMESPACE,
  reach: (site) => (child(site.parent, "from") === "Selector" ? everywhere(site) : []),
  part: "A listener of",
  effects: { lost: "Routes from there would be detached.", gained: "Routes from there could attach to it." },
});

const MESH_POLICY = [istio("spec.selector", { reach: meshWideFromRoot })];

export const CUSTOM_RELATIONS: readonly (readonly [string, string, readonly Relation[]])[] = [
  ["argoproj.io", "Rollout", [CUSTOM_WORKLOAD]],
  ["monitoring.coreos.com", "ServiceMonitor", [monitor("Service.core")]],
  ["monitoring.coreos.com", "PodMonitor", [monitor(POD)]],
  ["monitoring.coreos.com", "Prometheus", [...SCRAPING, ...ALERT_RULES]],
  ["monitoring.coreos.com", "PrometheusAgent", SCRAPING],
  ["monitoring.coreos.com", "ThanosRuler", ALERT_RULES],
  ["monitoring.coreos.com", "Alertmanager", loads("alertmanagerConfig", "AlertmanagerConfig", "routes and receivers")],
  ["security.istio.io", "AuthorizationPolicy PeerAuthentication RequestAuthentication", MESH_POLICY],
  ["telemetry.istio.io", "Telemetry", MESH_POLICY],
  ["extensions.istio.io", "WasmPlugin", MESH_POLICY],
  ["networking.istio.io", "Sidecar", [istioWorkloads()]],
  ["networking.istio.io", "EnvoyFilter", [istioWorkloads({ reach: meshWideFromRoot })]],
  ["networking.istio.io", "ServiceEntry", SERVICE_ENTRY],
  ["networking.istio.io", "DestinationRule", [SUBSET, istio("spec.workloadSelector")]],
  ["networking.istio.io", "Gateway", [istio("spec.selector", { shape: "map", reach: everywhere })]],
  ["cilium.io", "CiliumNetworkPolicy", cilium(ownNamespace)],
  ["cilium.io", "CiliumClusterwideNetworkPolicy", cilium(everywhere)],
  ["gateway.networking.k8s.io", "Gateway", [LISTENER]],
];
