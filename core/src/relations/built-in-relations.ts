import { type Requirement, type Selector, selectorFromValue } from "../match/selector.ts";
import { child, listAt, mappingAt, textAt, valueAt } from "../value/value.ts";
import {
  type Effects,
  everywhere,
  namespacesBy,
  ownNamespace,
  type Relation,
  relation,
  type Site,
  textsAt,
} from "./relation.ts";
import { inNamespace, inNamespacesMatching, NAMESPACE, oneOf, POD, TRAIT } from "./traits.ts";

/** A controller owns the pods of its own template, whatever else its selector happens to match. */
function ownPods({ selector, object, namespace }: Site): Selector[] {
  const reference = mappingAt(object, ["spec", "workloadRef"]);
  const kind = textAt(reference ?? object, ["kind"]) ?? "";
  const name = (reference ? textAt(reference, ["name"]) : textAt(object, ["metadata", "name"])) ?? "";
  return [[...selector, inNamespace(namespace), oneOf(TRAIT.ownerKind, [kind]), oneOf(TRAIT.ownerName, [name])]];
}

/** It has no effects to report: the API server refuses a selector that misses its template. */
export const WORKLOAD = relation("spec.selector", {
  selects: POD,
  absent: "noneEvenIfEmpty",
  reach: ownPods,
  editable: true,
  effects: {},
});

const ADOPTION = relation("spec.selector", {
  selects: POD,
  absent: "noneEvenIfEmpty",
  reach: (site) => ownNamespace(site).map((selector) => [...selector, oneOf(TRAIT.ownerKind, ["Pod"])]),
  effects: { gained: "Its controller would adopt such a pod, and may delete it as one too many." },
});

const SERVICE = relation("spec.selector", {
  shape: "map",
  selects: POD,
  absent: "noneEvenIfEmpty",
  reach: (site) => (child(site.parent, "type") === "ExternalName" ? [] : ownNamespace(site)),
  editable: true,
  effects: {
    lost: "Those pods would get no traffic from it.",
    emptied: "This Service would have no pods.",
    gained: "Those pods would get a share of its traffic.",
    gap: "It sends them no traffic in the meantime.",
  },
});

const BUDGET = relation("spec.selector", {
  selects: POD,
  editable: true,
  effects: {
    lost: "A drain could evict all those pods at once.",
    gained: "Those pods would count towards the budget, and a pod under two budgets cannot be evicted.",
    gap: "A drain could evict them all in the meantime.",
  },
});

const POLICY = relation("spec.podSelector", {
  selects: POD,
  absent: "all",
  editable: true,
  effects: {
    lost: "The policy would no longer isolate those pods, nor allow their traffic.",
    gained: "Those pods would be cut off from all traffic that no policy allows.",
    gap: "The policy neither isolates them nor allows their traffic in the meantime.",
  },
});

export const PEER_EFFECTS: Effects = {
  lost: "That rule would no longer apply to their traffic.",
  gained: "That rule would apply to their traffic too.",
  gap: "That rule does not apply to their traffic in the meantime.",
};

const PEERS = ["spec.ingress[].from[]", "spec.egress[].to[]"].flatMap((peer) => {
  const traits = { anyItem: true, part: "A peer of" };
  const namesPods = ({ parent }: Site): boolean =>
    Boolean(mappingAt(parent, ["podSelector"]) ?? mappingAt(parent, ["namespaceSelector"]));
  return [
    relation(`${peer}.podSelector`, {
      ...traits,
      selects: POD,
      absent: "all",
      reach: (site) => (namesPods(site) ? namespacesBy("namespaceSelector")(site) : []),
      effects: {
        ...PEER_EFFECTS,
        lost: "The policy would no longer allow that traffic.",
        gained: "The policy would allow traffic with those pods.",
      },
    }),
    relation(`${peer}.namespaceSelector`, {
      ...traits,
      selects: NAMESPACE,
      reach: everywhere,
      effects: {
        lost: "The policy would no longer allow traffic with the pods there.",
        gained: "The policy would allow traffic with pods there.",
      },
    }),
  ];
});

/** One alternative per entry of `rules`. A `namespaceSelector` has no say over what lives in no namespace. */
function webhookReach({ selector, parent }: Site): Selector[] {
  const unlessAll = (key: string, values: string[]): Requirement[] =>
    values.includes("*") ? [] : [oneOf(key, values)];
  const namespaces = inNamespacesMatching(selectorFromValue(child(parent, "namespaceSelector")));
  const clusterWide: Selector = [
    { key: TRAIT.namespace, operator: "DoesNotExist", values: [] },
    { key: TRAIT.type, operator: "NotIn", values: [NAMESPACE] },
  ];
  return listAt(parent, ["rules"]).flatMap((rule) => {
    const resources = textsAt(rule, ["resources"]).map((resource) => resource.replace(/\/.*/s, ""));
    const kinds = [...unlessAll(TRAIT.group, textsAt(rule, ["apiGroups"])), ...unlessAll(TRAIT.resource, resources)];
    return [namespaces, clusterWide].map((where) => [...selector, ...kinds, ...where]);
  });
}

const WEBHOOKS = [
  relation("webhooks[].objectSelector", {
    absent: "all",
    reach: webhookReach,
    part: "A webhook of",
    effects: {
      lost: "After this update the webhook would no longer be called for what it lost.",
      gained: "The webhook would be called for what it gained, and may change or refuse it.",
    },
  }),
  relation("webhooks[].namespaceSelector", {
    selects: NAMESPACE,
    absent: "all",
    reach: everywhere,
    part: "A webhook of",
    effects: {
      lost: "The webhook would no longer be called for objects there.",
      gained: "The webhook would be called for objects there, and may change or refuse them.",
    },
  }),
];

const AGGREGATION = relation("aggregationRule.clusterRoleSelectors[]", {
  selects: "ClusterRole.rbac.authorization.k8s.io",
  reach: everywhere,
  anyItem: true,
  effects: {
    lost: "Whoever is bound to it would lose those permissions.",
    gained: "Whoever is bound to it would be granted those permissions.",
  },
});

const CLAIM = relation("spec.selector", {
  selects: "PersistentVolume.core",
  absent: "all",
  reach: everywhere,
  effects: {
    lost: "Unless it is bound already, it could not bind there.",
    emptied: "Unless it is bound already, it would stay pending.",
    gained: "Unless it is bound already, it could bind there.",
  },
});

const MANUAL_JOB: Relation = {
  ...WORKLOAD,
  reach: (site) => (valueAt(site.object, ["spec", "manualSelector"]) === true ? ownPods(site) : []),
};

const REPLICATION: Relation[] = [
  { ...WORKLOAD, shape: "map", effects: { gap: "It lets go of them, and they run on with no controller." } },
  { ...ADOPTION, shape: "map" },
];

export const BUILT_IN_RELATIONS: readonly (readonly [string, string, readonly Relation[]])[] = [
  ["core", "Service", [SERVICE]],
  ["core", "ReplicationController", REPLICATION],
  ["core", "PersistentVolumeClaim", [CLAIM]],
  ["apps", "Deployment StatefulSet", [WORKLOAD]],
  ["apps", "DaemonSet ReplicaSet", [WORKLOAD, ADOPTION]],
  ["batch", "Job", [MANUAL_JOB]],
  ["policy", "PodDisruptionBudget", [BUDGET]],
  ["networking.k8s.io", "NetworkPolicy", [POLICY, ...PEERS]],
  ["admissionregistration.k8s.io", "MutatingWebhookConfiguration ValidatingWebhookConfiguration", WEBHOOKS],
  ["rbac.authorization.k8s.io", "ClusterRole", [AGGREGATION]],
];
