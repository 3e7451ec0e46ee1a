import { tableByKind } from "../kinds/kind.ts";
import type { Path } from "../value/path.ts";

/** Where the built-in kinds keep a pod's `metadata` and `spec`. The server validates no others. */
export const POD_TEMPLATE = tableByKind<Path>([
  ["core", "Pod", []],
  ["core", "PodTemplate", ["template"]],
  ["core", "ReplicationController", ["spec", "template"]],
  ["apps", "Deployment ReplicaSet DaemonSet StatefulSet", ["spec", "template"]],
  ["batch", "Job", ["spec", "template"]],
  ["batch", "CronJob", ["spec", "jobTemplate", "spec", "template"]],
]);
