/** Annotations that several parts of the engine know by name. */

export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
export const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";
