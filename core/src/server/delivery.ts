import { SYNC_OPTIONS } from "../kinds/keys.ts";
import { type Mapping, textAt } from "../value/value.ts";

const HOOK_KEYS = ["helm.sh/hook", "argocd.argoproj.io/hook"];
const FLUX_FORCE = "kustomize.toolkit.fluxcd.io/force";

function annotation(object: Mapping, key: string): string | undefined {
  return textAt(object, ["metadata", "annotations", key]);
}

function asksArgoFor(object: Mapping, option: string): boolean {
  const options = annotation(object, SYNC_OPTIONS)?.split(",") ?? [];
  return options.some((item) => item.trim() === option);
}

function hasGeneratedName(object: Mapping): boolean {
  return !textAt(object, ["metadata", "name"]) && Boolean(textAt(object, ["metadata", "generateName"]));
}

export function isHook(object: Mapping): boolean {
  return HOOK_KEYS.some((key) => annotation(object, key)?.trim());
}

/** Whether whoever applies the object creates it afresh, so that nothing in it is immutable. */
export function isMadeAnew(object: Mapping): boolean {
  const fluxForce = [annotation(object, FLUX_FORCE), textAt(object, ["metadata", "labels", FLUX_FORCE])];
  return (
    hasGeneratedName(object) ||
    isHook(object) ||
    (asksArgoFor(object, "Force=true") && asksArgoFor(object, "Replace=true")) ||
    fluxForce.some((value) => value?.toLowerCase() === "enabled")
  );
}

/** Whether the object itself rules out client-side apply. kubectl can only create one that has no name. */
export function avoidsClientSideApply(object: Mapping): boolean {
  return hasGeneratedName(object) || asksArgoFor(object, "ServerSideApply=true") || asksArgoFor(object, "Replace=true");
}
