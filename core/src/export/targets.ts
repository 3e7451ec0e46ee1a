import type { ValuesPlan } from "../helm-values/plan/plan.ts";
import { ARGO_CD } from "./argocd.ts";
import { FLUX } from "./flux.ts";
import { KUSTOMIZE } from "./kustomize.ts";
import type { ExportTarget } from "./model.ts";
import { POST_RENDERER } from "./post-renderer.ts";
import { withoutSecrets } from "./secrets.ts";

/** A new target is one descriptor and a row here. The compiler then asks for its tab in the page. */
export const EXPORT_TARGETS = {
  kustomize: withoutSecrets(KUSTOMIZE),
  flux: withoutSecrets(FLUX),
  argocd: withoutSecrets(ARGO_CD),
  "post-renderer": POST_RENDERER,
} satisfies Record<string, ExportTarget>;

export type ExportTargetName = keyof typeof EXPORT_TARGETS;

/** Where the commands assume an export to be, if nobody said. */
export function defaultFolder(name: ExportTargetName): string {
  return `kubestamp-${name}`;
}

/** Unless asked for the rest, an export makes every change. It leaves a part to values only if it holds them and they are not a guess. */
export function usesValuesByDefault(target: ExportTarget, plan: ValuesPlan): boolean {
  return target.holdsValues && plan.confidence !== "guessed";
}
