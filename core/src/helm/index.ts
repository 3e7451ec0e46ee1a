// The library's `kubestamp/helm`. It is an entry of its own, so that programs without charts do not load the renderer.

export type { Chart, ChartFile, ChartMetadata, Dependency, Subchart } from "./chart/chart.ts";
export { missingDependencies } from "./chart/chart.ts";
export type { ChartErrorCode, SchemaViolation, TemplatePosition, ValuesPath } from "./chart/error.ts";
export { ChartError } from "./chart/error.ts";
export { type OpenOptions, openChart, withFiles } from "./chart/open.ts";
export type { UserValues, ValuesFile } from "./chart/user-values.ts";
export { chartValues } from "./chart/values.ts";
export { renderChart } from "./render/render.ts";
export type * from "./render/types.ts";
