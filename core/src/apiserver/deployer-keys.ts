import { child, type Mapping } from "../value/value.ts";

export const HELM_HOOK = "helm.sh/hook";
export const HELM_DELETE_POLICY = "helm.sh/hook-delete-policy";
export const ARGO_HOOK = "argocd.argoproj.io/hook";
export const ARGO_DELETE_POLICY = "argocd.argoproj.io/hook-delete-policy";
export const FLUX_FORCE = "kustomize.toolkit.fluxcd.io/force";
export const FLUX_PRUNE = "kustomize.toolkit.fluxcd.io/prune";
export const FLUX_RECONCILE = "kustomize.toolkit.fluxcd.io/reconcile";
export const FLUX_SSA = "kustomize.toolkit.fluxcd.io/ssa";

const FLUX_KEYS = new Set([FLUX_FORCE, FLUX_PRUNE, FLUX_RECONCILE, FLUX_SSA]);

/**
 * What a key on an object tells a deployer. Flux takes one value, from a label or an annotation. The others take a
 * comma-separated annotation. The result is in lower case where the tool ignores case: for Flux, and for Helm's hooks.
 */
export function settingsOf(object: Mapping | undefined, key: string): string[] {
  const annotation = child(child(object?.metadata, "annotations"), key);
  if (FLUX_KEYS.has(key)) {
    const label = child(child(object?.metadata, "labels"), key);
    return [label, annotation].flatMap((text) => (typeof text === "string" ? text.toLowerCase() : []));
  }
  if (typeof annotation !== "string") return [];
  const text = key.startsWith(HELM_HOOK) ? annotation.toLowerCase() : annotation;
  return text.split(",").flatMap((item) => item.trim() || []);
}

/** Whether any of the values is among the key's settings. */
export function hasSetting(object: Mapping | undefined, key: string, ...values: string[]): boolean {
  return settingsOf(object, key).some((item) => values.includes(item));
}
