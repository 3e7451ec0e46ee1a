import type { Path } from "../value/path.ts";
import { type Mapping, mappingAt, textAt, valueAt } from "../value/value.ts";
import { tableByKind } from "./kind.ts";

/** An edit at a path that does more than it seems to. */
export interface SideEffect {
  readonly path: Path;
  readonly applies: (before: Mapping, after: Mapping) => boolean;
  readonly message: string;
  readonly remedy: string;
  /** A label or annotation rule learns of it from the place instead. */
  readonly patchesOnly?: boolean;
}

export const REPLACES_NODES = "This template describes nodes, and Karpenter replaces the pool's nodes when it changes.";

const keysAt = (object: Mapping, path: Path): string[] => Object.keys(mappingAt(object, path) ?? {});

function creating(
  dotted: string,
  message: string,
  remedy: string,
  when: (after: Mapping) => boolean = () => true,
): SideEffect {
  const path = dotted.split(".");
  const applies: SideEffect["applies"] = (before, after) =>
    !mappingAt(before, path) && mappingAt(after, path) !== undefined && when(after);
  return { path, applies, message, remedy };
}

function gatewayLimit(field: string, most: number): SideEffect {
  const path = ["spec", "infrastructure", field];
  return {
    path,
    applies: (_, after) => keysAt(after, path).length > most,
    message: `The Gateway API's schema allows at most ${most} ${field} in \`spec.infrastructure\`, and there are more.`,
    remedy: `Keep to ${most}, or exclude the Gateway from the rule.`,
  };
}

const REVISION_NAME = ["spec", "template", "metadata", "name"];

const NAMED_REVISION: SideEffect = {
  path: ["spec", "template"],
  applies: (before, after) =>
    Boolean(textAt(after, REVISION_NAME)) && textAt(before, REVISION_NAME) === textAt(after, REVISION_NAME),
  message: "A changed template makes a new Revision, and Knative refuses that under the name of an existing one.",
  remedy: "Change or remove `spec.template.metadata.name` as well.",
};

const NODE_TEMPLATE: SideEffect = {
  path: ["spec", "template", "metadata"],
  applies: () => true,
  patchesOnly: true,
  message: REPLACES_NODES,
  remedy: "Apply it when the nodes may be replaced, or leave the template alone.",
};

const CRUISE_CONTROL = creating(
  "spec.cruiseControl",
  "Creating `spec.cruiseControl`, if only for its template, switches Cruise Control on.",
  "Patch it only in clusters that run Cruise Control.",
  (after) => keysAt(after, ["spec", "cruiseControl"]).join() === "template",
);

const POOL_TEMPLATE = creating(
  "spec.template.pod",
  "A pool's own `template.pod` replaces the one that it inherits from its Kafka, affinity and tolerations included.",
  "Label the Kafka's `spec.kafka.template.pod` instead, or repeat all of it in the pool.",
);

const SECRET_TEMPLATE = creating(
  "spec.target.template",
  "An ExternalSecret's own labels and annotations are copied to its Secret only while it has no `target.template`.",
  "Put the label on the ExternalSecret itself, or repeat its labels and annotations in the template.",
);

const SECOND_TEMPLATE = creating(
  "spec.template",
  "A Rollout takes its pods from `workloadRef` or from `template`, and this one would have both.",
  "Patch the workload that `workloadRef` names instead.",
  (after) => valueAt(after, ["spec", "workloadRef"]) !== undefined,
);

/** By `canonicalKindId`. */
export const SIDE_EFFECTS = tableByKind<readonly SideEffect[]>([
  ["argoproj.io", "Rollout", [SECOND_TEMPLATE]],
  ["external-secrets.io", "ExternalSecret", [SECRET_TEMPLATE]],
  ["gateway.networking.k8s.io", "Gateway", [gatewayLimit("labels", 8), gatewayLimit("annotations", 16)]],
  ["kafka.strimzi.io", "Kafka", [CRUISE_CONTROL]],
  ["kafka.strimzi.io", "KafkaNodePool", [POOL_TEMPLATE]],
  ["karpenter.sh", "NodePool", [NODE_TEMPLATE]],
  ["serving.knative.dev", "Service", [NAMED_REVISION]],
]);
