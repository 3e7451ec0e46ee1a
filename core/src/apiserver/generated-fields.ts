import type { Path } from "../value/path.ts";
import { setAt } from "../value/update.ts";
import { type Mapping, textAt, valueAt } from "../value/value.ts";

/** Stands for a value that the server picks. No manifest can know it, so it equals nothing that one says. */
export const ALLOCATED = "(picked by the server)";

export const POD_LABELS: Path = ["spec", "template", "metadata", "labels"];
export const JOB_NAME_LABELS = ["batch.kubernetes.io/job-name", "job-name"];
export const JOB_UID_LABELS = ["batch.kubernetes.io/controller-uid", "controller-uid"] as const;

function withFallback(object: Mapping, path: Path, value: string): Mapping {
  return valueAt(object, path) === undefined ? setAt(object, path, value) : object;
}

export function hasManualSelector(job: Mapping): boolean {
  return valueAt(job, ["spec", "manualSelector"]) === true;
}

/** The id in a Job's selector, which only the server writes. */
export function selectedJobUid(job: Mapping): string | undefined {
  if (hasManualSelector(job)) return undefined;
  return JOB_UID_LABELS.map((key) => textAt(job, ["spec", "selector", "matchLabels", key])).find(Boolean);
}

/** The labels by which a Job finds its pods. */
export function jobLabels(job: Mapping, uid: string): Mapping {
  const name = textAt(job, ["metadata", "name"]) ?? ALLOCATED;
  return Object.fromEntries([...JOB_NAME_LABELS.map((key) => [key, name]), ...JOB_UID_LABELS.map((key) => [key, uid])]);
}

function createJob(job: Mapping, exists: boolean): Mapping {
  if (hasManualSelector(job) || (exists && selectedJobUid(job))) return job;
  const uid = (exists && textAt(job, ["metadata", "uid"])) || ALLOCATED;
  let created = withFallback(job, ["spec", "selector", "matchLabels", JOB_UID_LABELS[0]], uid);
  for (const [key, value] of Object.entries(jobLabels(job, uid))) {
    created = withFallback(created, [...POD_LABELS, key], String(value));
  }
  return setAt(created, ["metadata", "uid"], uid);
}

export function needsHealthCheckPort(service: Mapping): boolean {
  const spec = (field: string): string | undefined => textAt(service, ["spec", field]);
  return spec("type") === "LoadBalancer" && spec("externalTrafficPolicy") === "Local";
}

function createService(service: Mapping): Mapping {
  const address = textAt(service, ["spec", "clusterIPs", 0]) ?? ALLOCATED;
  const created = withFallback(service, ["spec", "clusterIP"], address);
  return needsHealthCheckPort(service) ? withFallback(created, ["spec", "healthCheckNodePort"], ALLOCATED) : created;
}

/**
 * What the server adds once, when it creates an object of a kind. It takes and gives the normal form. An object that
 * `exists` already may show what was added to it.
 */
export const ON_CREATE: ReadonlyMap<string, (object: Mapping, exists: boolean) => Mapping> = new Map([
  ["Job.batch", createJob],
  ["Service.core", createService],
]);
