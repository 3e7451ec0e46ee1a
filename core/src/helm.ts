// The library's `kubestamp/helm`. It is an entry of its own, so that programs without charts do not load the renderer.

export type { Chart, ChartFile, ChartMetadata, Dependency, Subchart } from "./helm/chart/chart.ts";
export { missingDependencies } from "./helm/chart/chart.ts";
export type { ChartErrorCode, SchemaViolation, TemplatePosition, ValuesPath } from "./helm/chart/error.ts";
export { ChartError } from "./helm/chart/error.ts";
export { type OpenOptions, openChart, withFiles } from "./helm/chart/open.ts";
export type { UserValues, ValuesFile } from "./helm/chart/user-values.ts";
export { chartValues } from "./helm/chart/values.ts";
export { renderChart } from "./helm/render/render.ts";
export type * from "./helm/render/types.ts";
export type { HelmValues } from "./helm-values/plan/helm-values.ts";
export { type Progress, type VerifyRulesRequest, verifyValues } from "./helm-values/plan/verify.ts";
