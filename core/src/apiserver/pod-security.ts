import { findAll, type PathMatch, parsePathPattern } from "../match/path-pattern.ts";
import { formatPath, type Path } from "../value/path.ts";
import { isMapping, listAt, type Mapping, mappingAt, textAt, type Value, valueAt } from "../value/value.ts";
import { APP_ARMOR_PREFIX } from "./metadata/pod-annotations.ts";

/** The Pod Security Standards, as the API server's built-in admission applies them. */

export const ENFORCE_LABEL = "pod-security.kubernetes.io/enforce";
export const ENFORCE_VERSION_LABEL = `${ENFORCE_LABEL}-version`;

export interface PodSecurityLevel {
  readonly level: "baseline" | "restricted";
  /** The minor version of Kubernetes whose standards apply. */
  readonly version: number;
}

export interface PodSecurityViolation {
  /** From the pod template. */
  readonly path: Path;
  /** The pod lacks a setting, and does not ask for something forbidden. An operator may still add it. */
  readonly isMissing?: boolean;
}

interface Control {
  readonly level: PodSecurityLevel["level"];
  readonly since?: number;
  /** From 1.25 on, Windows pods are exempt. */
  readonly linuxOnly?: boolean;
  readonly find: (pod: Mapping, version: number) => PodSecurityViolation[];
}

const LATEST_VERSION = 34;

/** What a Namespace enforces. Undefined if it admits every pod, or leaves that to the cluster's default. */
export function enforcedPolicy(namespace: Mapping | undefined): PodSecurityLevel | undefined {
  const level = textAt(namespace, ["metadata", "labels", ENFORCE_LABEL]);
  const pinned = /^v1\.(\d+)$/.exec(textAt(namespace, ["metadata", "labels", ENFORCE_VERSION_LABEL]) ?? "")?.[1];
  if (level !== "baseline" && level !== "restricted") return undefined;
  return { level, version: Math.min(Number(pinned ?? LATEST_VERSION), LATEST_VERSION) };
}

export const BASELINE: PodSecurityLevel = { level: "baseline", version: LATEST_VERSION };

/** In these paths, `C` is every container and `S` is the security context of the pod and of each container. */
function expand(path: string): string[] {
  const containers = ["containers", "initContainers", "ephemeralContainers"].map((list) => `spec.${list}[]`);
  if (path.startsWith("C")) return containers.map((container) => container + path.slice(1));
  return path.startsWith("S")
    ? ["spec", ...containers].map((each) => `${each}.securityContext${path.slice(1)}`)
    : [path];
}

function finder(...paths: string[]): (pod: Mapping) => PathMatch[] {
  const patterns = paths.flatMap(expand).map(parsePathPattern);
  return (pod) => patterns.flatMap((pattern) => findAll(pod, pattern));
}

type IsAllowed = (value: Value, version: number) => boolean;

/** Whatever is at the paths has to be allowed. */
function only(isAllowed: IsAllowed, ...paths: string[]): Control["find"] {
  const find = finder(...paths);
  return (pod, version) => find(pod).flatMap(({ path, value }) => (isAllowed(value, version) ? [] : { path }));
}

const containersOf = finder("C");

/** Each container needs the setting. With `orOnPod`, the pod's security context can give it to all. */
function needs(setting: string, isGiven: (value: Value | undefined) => boolean, orOnPod = false): Control["find"] {
  const steps = ["securityContext", ...setting.split(".")];
  return (pod) => {
    if (orOnPod && isGiven(valueAt(pod, ["spec", ...steps]))) return [];
    const lacking = containersOf(pod).filter(({ value }) => !isGiven(valueAt(value, steps)));
    return lacking.map(({ path }) => ({ path: [...path, ...steps], isMissing: true }));
  };
}

/** Takes names with spaces between them, each with `@minor` if it was allowed later than the rest. */
function among(names: string): IsAllowed {
  const since = new Map(names.split(" ").map((entry) => [entry.split("@")[0], entry.split("@")[1]]));
  return (value, version) => since.has(String(value)) && version >= Number(since.get(String(value)) ?? 0);
}

const isUnset: IsAllowed = (value) => !value;
const isPresent = (value: Value | undefined): boolean => value !== undefined && value !== null;
const isConfined = among("RuntimeDefault Localhost");
const isSafeSeLinuxType = among(" container_t container_init_t container_kvm_t container_engine_t@31");

const SAFE_CAPABILITIES =
  "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT";
const SAFE_SYSCTLS = [
  "kernel.shm_rmid_forced",
  ...[
    "ip_local_port_range",
    "ip_unprivileged_port_start",
    "ping_group_range",
    "tcp_syncookies",
    "ip_local_reserved_ports@27",
  ].map((name) => `net.ipv4.${name}`),
  ...["fin_timeout@29", "keepalive_intvl@29", "keepalive_probes@29", "keepalive_time@29", "rmem@32", "wmem@32"].map(
    (name) => `net.ipv4.tcp_${name}`,
  ),
].join(" ");
const SAFE_VOLUMES = "configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret".split(
  " ",
);
const HOST_FIELDS = [
  "livenessProbe",
  "readinessProbe",
  "startupProbe",
  "lifecycle.postStart",
  "lifecycle.preStop",
].flatMap((handler) => [`C.${handler}.httpGet.host`, `C.${handler}.tcpSocket.host`]);

const hasSafeSource: IsAllowed = (volume) =>
  !isMapping(volume) ||
  Object.entries(volume).every(([key, source]) => key === "name" || source === null || SAFE_VOLUMES.includes(key));

const appArmorAnnotations: Control["find"] = (pod) =>
  Object.entries(mappingAt(pod, ["metadata", "annotations"]) ?? {})
    .filter(
      ([key, value]) =>
        key.startsWith(APP_ARMOR_PREFIX) && !/^($|runtime\/default$|localhost\/)/.test(String(value ?? "")),
    )
    .map(([key]) => ({ path: ["metadata", "annotations", key] }));

// biome-ignore format: one control per line
const CONTROLS: readonly Control[] = [
  { level: "baseline", find: only(isUnset, "spec.hostNetwork", "spec.hostPID", "spec.hostIPC", "spec.volumes[].hostPath", "C.ports[].hostPort") },
  { level: "baseline", find: only(isUnset, "C.securityContext.privileged", "S.windowsOptions.hostProcess", "S.seLinuxOptions.user", "S.seLinuxOptions.role") },
  { level: "baseline", find: only(among(SAFE_CAPABILITIES), "C.securityContext.capabilities.add[]") },
  { level: "baseline", find: only(among(SAFE_SYSCTLS), "spec.securityContext.sysctls[].name") },
  { level: "baseline", find: only(among("Default"), "C.securityContext.procMount") },
  { level: "baseline", find: only(isSafeSeLinuxType, "S.seLinuxOptions.type") },
  { level: "baseline", find: only(isConfined, "S.appArmorProfile.type") },
  { level: "baseline", find: appArmorAnnotations },
  { level: "baseline", since: 19, find: only(isConfined, "S.seccompProfile.type") },
  { level: "baseline", since: 34, find: only(isUnset, ...HOST_FIELDS) },
  { level: "restricted", find: only(hasSafeSource, "spec.volumes[]") },
  { level: "restricted", find: only((value) => value === true, "S.runAsNonRoot") },
  { level: "restricted", since: 23, find: only((value) => value !== 0, "S.runAsUser") },
  { level: "restricted", since: 8, linuxOnly: true, find: only(isUnset, "C.securityContext.allowPrivilegeEscalation") },
  { level: "restricted", since: 22, linuxOnly: true, find: only(among("NET_BIND_SERVICE"), "C.securityContext.capabilities.add[]") },
  { level: "restricted", find: needs("runAsNonRoot", isPresent, true) },
  { level: "restricted", since: 8, linuxOnly: true, find: needs("allowPrivilegeEscalation", isPresent) },
  { level: "restricted", since: 19, linuxOnly: true, find: needs("seccompProfile.type", isPresent, true) },
  { level: "restricted", since: 22, linuxOnly: true, find: needs("capabilities.drop", (drop) => listAt(drop, []).includes("ALL")) },
];

/** What a policy has against a pod or a pod template. */
export function violationsOf(pod: Mapping, { level, version }: PodSecurityLevel): PodSecurityViolation[] {
  const isExempt = version >= 25 && textAt(pod, ["spec", "os", "name"]) === "windows";
  const found = CONTROLS.filter(
    (control) =>
      (control.level === "baseline" || level === "restricted") &&
      version >= (control.since ?? 0) &&
      !(control.linuxOnly && isExempt),
  ).flatMap(({ find }) => find(pod, version));
  return [...new Map(found.map((violation) => [formatPath(violation.path), violation])).values()];
}
