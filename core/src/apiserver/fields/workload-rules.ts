/** The rules for workloads and for what scales them, from kubernetes/kubernetes: pkg/apis/{apps,batch,autoscaling}/validation. */
import { type Mapping, mappingAt, textAt, type Value } from "../../value/value.ts";
import {
  atLeastOne,
  atMostOne,
  exactlyOne,
  inEach,
  NONE,
  neededWith,
  notWith,
  onlyWith,
  type RulesByType,
  wrongIf,
} from "./field-rule.ts";
import { podsOf } from "./pod-rules.ts";
import { missing } from "./problem.ts";

const LONG_RUNNING = podsOf(["template"], "Always");

const isZero = (amount: Value | undefined): boolean => amount === 0 || /^0+%$/.test(`${amount}`);

/** Exactly one of the two amounts is zero, and they default to 0 and 1. */
function hasWrongSurge(strategy: Mapping): boolean {
  const { maxSurge, maxUnavailable } = mappingAt(strategy, ["rollingUpdate"]) ?? {};
  return (
    strategy.type !== "OnDelete" &&
    isZero(maxSurge ?? 0) === isZero(maxUnavailable) &&
    !`${maxSurge}${maxUnavailable}`.includes("$")
  );
}

const REPLICA_RANGE = [
  wrongIf("maxReplicas", "is below `minReplicas`", ({ minReplicas }, own) => Number(minReplicas) > Number(own)),
];

export const WORKLOAD_RULES: RulesByType = {
  DeploymentSpec: [
    LONG_RUNNING,
    wrongIf(
      "minReadySeconds",
      "has to be below `progressDeadlineSeconds`, which defaults to 600",
      (spec, own) => Number(own) >= Number(spec.progressDeadlineSeconds ?? 600),
    ),
  ],
  DeploymentStrategy: [notWith("rollingUpdate", "type", "Recreate")],
  RollingUpdateDeployment: [
    wrongIf(
      "maxSurge",
      "may not be 0 if `maxUnavailable` is",
      (both, own) => isZero(own) && isZero(both.maxUnavailable),
    ),
  ],
  DaemonSetSpec: [LONG_RUNNING],
  DaemonSetUpdateStrategy: [
    wrongIf(
      "rollingUpdate",
      "needs exactly one of `maxSurge` and `maxUnavailable`, which defaults to 1, to be 0",
      hasWrongSurge,
    ),
  ],
  ReplicaSetSpec: [LONG_RUNNING],
  StatefulSetSpec: [
    LONG_RUNNING,
    inEach(["volumeClaimTemplates"], (claim) =>
      textAt(claim, ["metadata", "name"]) ? NONE : [missing(["metadata", "name"])],
    ),
  ],
  StatefulSetUpdateStrategy: [notWith("rollingUpdate", "type", "OnDelete")],
  JobSpec: [
    podsOf(["template"], "OnFailure", "Never"),
    onlyWith("podFailurePolicy", "template.spec.restartPolicy", "Never"),
    ...["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"].map((field) =>
      onlyWith(field, "completionMode", "Indexed"),
    ),
    // Without either, both default to 1.
    wrongIf(
      "parallelism",
      "needs `completions` in an indexed Job",
      (job) => job.completionMode === "Indexed" && typeof job.completions !== "number" && !job.completions,
    ),
  ],
  PodFailurePolicyRule: exactlyOne("onExitCodes", "onPodConditions"),
  PodDisruptionBudgetSpec: [atMostOne("minAvailable", "maxUnavailable")],
  "autoscaling.v1.HorizontalPodAutoscalerSpec": REPLICA_RANGE,
  "autoscaling.v2.HorizontalPodAutoscalerSpec": REPLICA_RANGE,
  MetricSpec: ["resource", "containerResource", "pods", "object", "external"].map((field) =>
    neededWith(field, "type", field.charAt(0).toUpperCase() + field.slice(1)),
  ),
  MetricTarget: [atLeastOne("averageUtilization", "averageValue", "value")],
  ResourceMetricSource: [
    wrongIf("target.averageValue", "may not be set beside `averageUtilization`", (source) =>
      Boolean(mappingAt(source, ["target"])?.averageUtilization),
    ),
  ],
};
