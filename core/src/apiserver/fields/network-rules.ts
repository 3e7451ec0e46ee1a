/** The rules for Services, Ingresses and NetworkPolicies, from kubernetes/kubernetes: pkg/apis/{core,networking}/validation. */
import { child, listAt, type Mapping, valueAt } from "../../value/value.ts";
import {
  atLeastOne,
  atMostOne,
  exactlyOne,
  type FieldRule,
  NONE,
  neededWith,
  type RulesByType,
  unique,
  wrongIf,
} from "./field-rule.ts";
import { formatOf } from "./formats.ts";
import { invalid, isSet, missing } from "./problem.ts";

const NEEDS_NODE_PORTS = "needs the type `NodePort` or `LoadBalancer`";

const isInternal = ({ type }: Mapping): boolean => !type || type === "ClusterIP" || type === "ExternalName";

const servicePorts: FieldRule = (spec) => {
  const ports = listAt(spec, ["ports"]);
  const isHeadless = spec.clusterIP === "None" || valueAt(spec, ["clusterIPs", 0]) === "None";
  if (!isSet(spec.ports) && !isHeadless && spec.type !== "ExternalName") return [missing(["ports"])];
  const nodePorts = new Set<string>();
  return ports.flatMap((port, index) => {
    const at = ["ports", index];
    if (ports.length > 1 && typeof port === "object" && !isSet(child(port, "name")))
      return missing([...at, "name"], "among several ports");
    const nodePort = child(port, "nodePort");
    if (!nodePort) return NONE;
    if ((spec.type || "ClusterIP") === "ClusterIP")
      return invalid([...at, "nodePort"], NEEDS_NODE_PORTS, "Remove it, or set the type.");
    const isTaken = nodePorts.size === nodePorts.add(`${nodePort} ${child(port, "protocol") || "TCP"}`).size;
    return isTaken ? invalid([...at, "nodePort"], "is that of another port") : NONE;
  });
};

export const NETWORK_RULES: RulesByType = {
  ServiceSpec: [
    servicePorts,
    unique("name", "ports"),
    neededWith("externalName", "type", "ExternalName"),
    ...["loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts"].map((field) =>
      wrongIf(field, "needs the type `LoadBalancer`", (spec) => isInternal(spec) || spec.type === "NodePort"),
    ),
    ...["clusterIP", "ipFamilies", "ipFamilyPolicy"].map((field) =>
      wrongIf(field, "may not be set in an `ExternalName` Service", ({ type }) => type === "ExternalName"),
    ),
    wrongIf("externalTrafficPolicy", NEEDS_NODE_PORTS, (spec) => isInternal(spec) && !isSet(spec.externalIPs)),
    wrongIf(
      "healthCheckNodePort",
      "needs the type `LoadBalancer` and `externalTrafficPolicy: Local`",
      (spec, own) => own && (isInternal(spec) || spec.type === "NodePort" || spec.externalTrafficPolicy === "Cluster"),
    ),
    wrongIf(
      "type",
      "has to be `ClusterIP` in a headless Service",
      (spec) => spec.clusterIP === "None" && !isInternal(spec),
    ),
  ],
  IngressSpec: [atLeastOne("rules", "defaultBackend")],
  IngressRule: [wrongIf("host", "may not be an IP address", (_, own) => formatOf("ip").accepts(String(own)))],
  HTTPIngressPath: [
    neededWith("path", "pathType", "Exact", "Prefix"),
    wrongIf(
      "path",
      "may not hold `//`, `/.`, `/..` or `%2F` with this `pathType`",
      ({ pathType }, own) => pathType !== "ImplementationSpecific" && /\/\/|\/\.\.?(\/|$)|%2f/i.test(String(own)),
    ),
  ],
  IngressBackend: exactlyOne("service", "resource"),
  ServiceBackendPort: [
    atLeastOne("name", "number"),
    (port) => (port.number ? atMostOne("name", "number")(port) : NONE),
  ],
  NetworkPolicySpec: [wrongIf("policyTypes", "has over two items", (_, own) => listAt(own, []).length > 2)],
  NetworkPolicyPeer: [
    atLeastOne("podSelector", "namespaceSelector", "ipBlock"),
    atMostOne("podSelector", "ipBlock"),
    atMostOne("namespaceSelector", "ipBlock"),
  ],
  NetworkPolicyPort: [
    wrongIf("port", "may not be 0", (_, own) => own === 0),
    wrongIf(
      "endPort",
      "needs a `port` that is a number and no higher",
      ({ port }, own) => !(Number(port ?? Number.NaN) <= Number(own)),
    ),
  ],
};
