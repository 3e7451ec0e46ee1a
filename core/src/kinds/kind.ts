import type { Mapping } from "../value/value.ts";

export interface GroupKind {
  /** Empty for the core group. */
  readonly group: string;
  readonly kind: string;
}

export interface KindedObject extends GroupKind {
  readonly value: Mapping;
}

/** The part of an `apiVersion` before the slash. Empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

/** How tables and rule files spell a kind: `Deployment.apps`, `Service.core`. */
export function kindId({ group, kind }: GroupKind): string {
  return `${kind}.${group || "core"}`;
}

/** The `extensions` group is where these kinds lived before Kubernetes 1.16, and old manifests still name it. */
const MOVED_FROM_EXTENSIONS = new Map([
  ["DaemonSet", "apps"],
  ["Deployment", "apps"],
  ["ReplicaSet", "apps"],
  ["Ingress", "networking.k8s.io"],
  ["NetworkPolicy", "networking.k8s.io"],
  ["PodSecurityPolicy", "policy"],
]);

/** The id under which the tables know a kind. */
export function canonicalKindId({ group, kind }: GroupKind): string {
  return kindId({ group: group === "extensions" ? (MOVED_FROM_EXTENSIONS.get(kind) ?? group) : group, kind });
}

/** Turns rows of a group, its kinds with spaces between them, and a value, into a table by `tableId`. */
export function tableByKind<T>(rows: readonly (readonly [string, string, T])[]): ReadonlyMap<string, T> {
  return new Map(rows.flatMap(([group, kinds, value]) => kinds.split(" ").map((kind) => [`${kind}.${group}`, value])));
}
