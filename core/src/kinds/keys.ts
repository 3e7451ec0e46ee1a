/** Annotations that several parts of the engine know by name. */

export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
export const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";

export const HELM_RELEASE_NAME = "meta.helm.sh/release-name";
export const HELM_RELEASE_NAMESPACE = "meta.helm.sh/release-namespace";
export const MANAGED_BY = "app.kubernetes.io/managed-by";

/** Helm writes these on every object of a release, and takes over no object that lacks one. */
export const HELM_OWNER_KEYS = [
  { map: "labels", key: MANAGED_BY, value: { text: "Helm" } },
  { map: "annotations", key: HELM_RELEASE_NAME, value: { release: "name" } },
  { map: "annotations", key: HELM_RELEASE_NAMESPACE, value: { release: "namespace" } },
] as const;

/** What `helm.sh/hook` may list. The last is an old name for `test`. */
export const HELM_HOOK_EVENTS = [
  ...["install", "upgrade", "rollback", "delete"].flatMap((action) => [`pre-${action}`, `post-${action}`]),
  "test",
  "test-success",
];
