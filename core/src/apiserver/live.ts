import { LAST_APPLIED } from "../kinds/keys.ts";
import { parseJson } from "../value/json.ts";
import { memoize } from "../value/memoize.ts";
import type { Path } from "../value/path.ts";
import { setAt } from "../value/update.ts";
import { type Mapping, mappingAt, textAt, valueAt } from "../value/value.ts";
import { POD_LABELS, selectedJobUid } from "./generated-fields.ts";
import { appliedFields } from "./managed-fields.ts";

const SERVER_SET_FIELDS: readonly Path[] = [
  ["metadata", "uid"],
  ["metadata", "resourceVersion"],
  ["metadata", "creationTimestamp"],
  ["metadata", "generation"],
  ["status", "phase"],
  ["status", "startTime"],
  ["status", "observedGeneration"],
];

/** Whether an object was read from a cluster, as `kubectl get -o yaml` does, rather than written for one. */
export function isLive(object: Mapping): boolean {
  return SERVER_SET_FIELDS.some((path) => valueAt(object, path)) || selectedJobUid(object) !== undefined;
}

/** Fields that no controller or webhook sets, so that they must have come from a manifest. */
const AUTHORED: ReadonlyMap<string, readonly string[]> = new Map([
  ["Deployment.apps", ["spec.selector"]],
  ["ReplicaSet.apps", ["spec.selector"]],
  ["DaemonSet.apps", ["spec.selector"]],
  ["StatefulSet.apps", ["spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"]],
  ["ConfigMap.core", ["immutable", "data", "binaryData"]],
  ["Secret.core", ["immutable", "type"]],
  ["StorageClass.storage.k8s.io", ["parameters", "reclaimPolicy", "volumeBindingMode"]],
]);

/** The manifest that client-side apply stored in an object. */
function recordedManifest(live: Mapping): Mapping | undefined {
  return mappingAt(parseJson(textAt(live, ["metadata", "annotations", LAST_APPLIED])), []);
}

export function hasRecordedManifest(live: Mapping): boolean {
  return (recordedManifest(live) ?? appliedFields(live)) !== undefined;
}

/**
 * The manifest that a live object came from. Client-side apply keeps a copy, and server-side apply a list of its
 * fields. With neither, only what is sure to be the author's counts: leaving out anything else is taken for no change.
 */
export const previousManifest = memoize((live: Mapping, kindId: string): Mapping => {
  const recorded = recordedManifest(live) ?? appliedFields(live);
  if (recorded) return recorded;
  let authored: Mapping = {};
  for (const field of AUTHORED.get(kindId) ?? []) {
    const value = valueAt(live, field.split("."));
    if (value !== undefined) authored = setAt(authored, field.split("."), value);
  }
  const selected = mappingAt(authored, ["spec", "selector", "matchLabels"]);
  return selected ? setAt(authored, POD_LABELS, selected) : authored;
});
