import type { Finding, Hint } from "#core/findings/index.ts";

/** How the page carries out a remedy, where that is not plain. */
const HINTS: Partial<Record<Hint, string>> = {
  repository: "Drop its folder on this page.",
  capabilities: "They are under Cluster, in the top bar.",
  "export-kustomize": "Open the chart by itself, and export it for kustomize.",
  "export-argocd": "Open the chart by itself, and export it for Argo CD.",
};

export function remedyOf({ remedy, hint }: Finding): string {
  return [remedy, hint && HINTS[hint]].filter(Boolean).join(" ");
}
