/** The rules for pods, from kubernetes/kubernetes: pkg/apis/core/validation. */
import { code } from "../../findings/words.ts";
import type { Path } from "../../value/path.ts";
import { child, childrenOf, listAt, type Mapping, mappingAt, textAt, type Value, valueAt } from "../../value/value.ts";
import { parseQuantity } from "../quantity.ts";
import {
  atMostOne,
  exactlyOne,
  type FieldRule,
  fieldsOf,
  inEach,
  NONE,
  neededWith,
  notWith,
  onlyWith,
  type RulesByType,
  unique,
  wrongIf,
} from "./field-rule.ts";
import { type FieldProblem, invalid, isSet, missing } from "./problem.ts";

const RESOURCE_NAME = /^(cpu|memory|ephemeral-storage)$|^hugepages-|\//;

/** A node cannot promise more of these than it has: huge pages, and devices such as `nvidia.com/gpu`. */
const isReserved = (name: string): boolean => /^hugepages-|\//.test(name) && !name.includes("kubernetes.io/");

/** The server rounds a container's resources up to thousandths. */
function thousandths(quantity: Value | undefined): bigint | undefined {
  const amount = parseQuantity(quantity);
  return amount && (amount + 999_999n) / 1_000_000n;
}

const requestsWithinLimits: FieldRule = (resources) =>
  childrenOf(mappingAt(resources, ["requests"])).flatMap(([name, request]) => {
    const written = valueAt(resources, ["limits", name]);
    const [asked, limit] = [thousandths(request), thousandths(written)];
    if (asked === undefined || asked === limit) return NONE;
    if (isReserved(String(name)) && (limit !== undefined || written === undefined))
      return invalid(["requests", name], "needs a limit of the same amount", "Set the limit alone.");
    if (limit === undefined || asked < limit) return NONE;
    return invalid(["requests", name], "is above its limit", "Lower the request, or raise the limit.");
  });

const resourceNames: FieldRule = (resources) =>
  ["limits", "requests"].flatMap((map) =>
    Object.keys(mappingAt(resources, [map]) ?? {}).flatMap((name) =>
      RESOURCE_NAME.test(name) || valueAt(resources, [map, name]) === null
        ? NONE
        : invalid(
            [map, name],
            "is no resource of a container",
            "Write `cpu`, `memory`, `ephemeral-storage` or a name with a prefix.",
          ),
    ),
  );

const SIDECAR_FIELDS = ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"].map((field) =>
  onlyWith(field, "restartPolicy", "Always"),
);
const plainInitContainers = inEach(["initContainers"], (own) => SIDECAR_FIELDS.flatMap((rule) => rule(own)));

const hostPorts = inEach(["containers", "ports"], ({ hostPort, containerPort }) =>
  hostPort && hostPort !== containerPort
    ? [invalid(["hostPort"], "has to be the `containerPort` on the host's network")]
    : NONE,
);

const sleepWithinGracePeriod = inEach(["containers"], (container, pod) => {
  const path = ["lifecycle", "preStop", "sleep", "seconds"];
  const isTooLong = Number(valueAt(container, path)) > Number(pod.terminationGracePeriodSeconds ?? 30);
  return isTooLong ? [invalid(path, "is above `terminationGracePeriodSeconds`, which defaults to 30")] : NONE;
});

const propagation = inEach(["volumeMounts"], ({ mountPropagation }, container) =>
  mountPropagation === "Bidirectional" && !valueAt(container, ["securityContext", "privileged"])
    ? [invalid(["mountPropagation"], "can be `Bidirectional` only in a privileged container")]
    : NONE,
);

/** What a workload asks of its pods. A StatefulSet's claim templates count as volumes. */
export function podsOf(template: Path, ...restartPolicies: string[]): FieldRule {
  const spec = [...template, "spec"];
  return (owner) => {
    const pod = mappingAt(owner, spec);
    if (!pod) return NONE;
    const volumes = [
      ...listAt(pod, ["volumes"]).map((volume) => child(volume, "name")),
      ...listAt(owner, ["volumeClaimTemplates"]).map((claim) => valueAt(claim, ["metadata", "name"])),
    ];
    const problems: FieldProblem[] = [];
    for (const list of ["containers", "initContainers"]) {
      for (const [index, container] of listAt(pod, [list]).entries()) {
        for (const [at, mount] of listAt(container, ["volumeMounts"]).entries()) {
          const name = textAt(mount, ["name"]);
          if (!name || volumes.includes(name)) continue;
          const path = [...spec, list, index, "volumeMounts", at, "name"];
          problems.push(invalid(path, "names no volume of the pod", "Correct the name, or add the volume."));
        }
      }
    }
    if (restartPolicies.length > 0 && !restartPolicies.includes(String(pod.restartPolicy || "Always"))) {
      const summary = `has to be ${restartPolicies.map(code).join(" or ")} in this kind`;
      problems.push(invalid([...spec, "restartPolicy"], summary, "Set it so."));
    }
    if (restartPolicies.includes("Always") && isSet(pod.activeDeadlineSeconds))
      problems.push(invalid([...spec, "activeDeadlineSeconds"], "may not be set in this kind", "Remove it."));
    return problems;
  };
}

const PROFILE = [
  neededWith("localhostProfile", "type", "Localhost"),
  onlyWith("localhostProfile", "type", "Localhost"),
];
const NEEDS_SELECTOR = wrongIf("matchLabelKeys", "needs a `labelSelector`", (own) => !own.labelSelector);
const isUnescalated = (own: Mapping): boolean => own.allowPrivilegeEscalation === false;

export const POD_RULES: RulesByType = {
  Pod: [podsOf([])],
  PodSpec: [
    unique("name", "containers", "initContainers"),
    plainInitContainers,
    (pod) => (pod.hostNetwork === true ? hostPorts(pod) : NONE),
    sleepWithinGracePeriod,
    neededWith("dnsConfig.nameservers", "dnsPolicy", "None"),
    wrongIf("shareProcessNamespace", "may not be true if `hostPID` is", (pod, own) => own === true && pod.hostPID),
    wrongIf("ephemeralContainers", "can only be added to a running pod", (pod) => !pod.nodeName),
  ],
  PodDNSConfig: [wrongIf("nameservers", "has over three items", (_, own) => listAt(own, []).length > 3)],
  SecurityContext: [
    wrongIf("privileged", "needs privilege escalation", (context, own) => own === true && isUnescalated(context)),
    wrongIf(
      "capabilities.add",
      "needs privilege escalation for `CAP_SYS_ADMIN`",
      (context, own) => isUnescalated(context) && listAt(own, []).includes("CAP_SYS_ADMIN"),
    ),
  ],
  SeccompProfile: PROFILE,
  AppArmorProfile: PROFILE,
  Container: [
    unique("name", "ports"),
    propagation,
    wrongIf("livenessProbe.successThreshold", "has to be 1", (_, own) => Number(own) > 1),
    wrongIf("startupProbe.successThreshold", "has to be 1", (_, own) => Number(own) > 1),
    wrongIf("readinessProbe.terminationGracePeriodSeconds", "is only for other probes", () => true),
  ],
  Probe: exactlyOne("exec", "httpGet", "tcpSocket", "grpc"),
  LifecycleHandler: exactlyOne("exec", "httpGet", "tcpSocket", "sleep"),
  EnvVar: [atMostOne("value", "valueFrom")],
  EnvVarSource: [
    ...exactlyOne(...fieldsOf("EnvVarSource")),
    wrongIf("fieldRef.fieldPath", "needs one key, as in `metadata.labels['app']`", (_, own) =>
      /^metadata\.(labels|annotations)$/.test(String(own)),
    ),
  ],
  EnvFromSource: exactlyOne("configMapRef", "secretRef"),
  ResourceRequirements: [requestsWithinLimits, resourceNames],

  Toleration: [
    notWith("value", "operator", "Exists"),
    onlyWith("tolerationSeconds", "effect", "NoExecute"),
    ({ key, operator }) => (key || operator === "Exists" ? NONE : [missing(["key"], "without `operator: Exists`")]),
  ],
  NodeSelectorRequirement: [
    neededWith("values", "operator", "In", "NotIn", "Gt", "Lt"),
    notWith("values", "operator", "Exists", "DoesNotExist"),
  ],
  PodAffinityTerm: [NEEDS_SELECTOR],
  TopologySpreadConstraint: [NEEDS_SELECTOR, onlyWith("minDomains", "whenUnsatisfiable", "DoNotSchedule")],

  Volume: [atMostOne(...fieldsOf("Volume").filter((name) => name !== "name"))],
  VolumeMount: [atMostOne("subPath", "subPathExpr")],
  VolumeProjection: [atMostOne(...fieldsOf("VolumeProjection"))],
  DownwardAPIVolumeFile: [
    ...exactlyOne("fieldRef", "resourceFieldRef"),
    wrongIf("fieldRef.fieldPath", "has to be in `metadata`", (_, own) => /^(spec|status)\./.test(String(own))),
    wrongIf("resourceFieldRef", "needs a `containerName`", (_, own) => !child(own, "containerName")),
  ],
};
