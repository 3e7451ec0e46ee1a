import type { ValuesPlan } from "../helm/plan.ts";
import { exportArgoCd } from "./argocd.ts";
import { exportFlux } from "./flux.ts";
import { exportKustomize } from "./kustomize.ts";
import type { Export, ExportRequest, Route } from "./model.ts";
import { exportPostRenderer } from "./post-renderer.ts";

export const EXPORTERS: Record<Route, (request: ExportRequest) => Export> = {
  kustomize: exportKustomize,
  flux: exportFlux,
  argocd: exportArgoCd,
  "post-renderer": exportPostRenderer,
};

/** Where the commands assume an export to be, if nobody said. */
export function defaultFolder(route: Route): string {
  return `kubestamp-${route}`;
}

/** Whether a route's file has a field for Helm values. */
export function carriesValues(route: Route): boolean {
  return route === "flux" || route === "argocd";
}

/** Unless asked for the rest, an export makes every change. It leaves a part to values only if it holds them and they are no guess. */
export function leansOnValues(route: Route, plan: ValuesPlan): boolean {
  return carriesValues(route) && plan.confidence !== "guessed";
}
