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
