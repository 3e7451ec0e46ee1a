export {
  type Chart,
  type ChartFile,
  chartFileAt,
  type Dependency,
  hasBuiltDependencies,
  missingDependencies,
} from "./chart/chart.ts";
export { ChartError, type ChartErrorCode, valuesPathName } from "./chart/error.ts";
export { checkChartSize, type FolderFiles, readChartFolder } from "./chart/folder.ts";
export { withGeneratedOf } from "./chart/generated.ts";
export { neededFiles } from "./chart/needed-files.ts";
export { openChart, withFiles } from "./chart/open.ts";
export { hasRemoteSchema } from "./chart/schema.ts";
export { namesInSchemas, schemasAt } from "./chart/schema-parts.ts";
export { ownersOf, ownValuesOf } from "./chart/subcharts.ts";
export { mergeUserValues, readableUserValues, type ValuesFile } from "./chart/user-values.ts";
export { chartValues } from "./chart/values.ts";
export { valuesFileWarnings } from "./chart/values-warnings.ts";
export { compareRenders } from "./compare/compare.ts";
export { describeDifferences } from "./compare/differences.ts";
export type { FieldRef } from "./compare/field-ref.ts";
export { type Render, RenderFailure, readRender } from "./compare/read-render.ts";
export { builtInRender, type ConfiguredChart, renderAfresh, withValues } from "./configured-chart.ts";
export { maskerOfFailure } from "./render/mask-error.ts";
export { renderChart } from "./render/render.ts";
export type { ChartRender, RenderOptions } from "./render/types.ts";
export { LIMITS } from "./template/limits.ts";
export { readValues, type ValuesKey, valuesDocuments } from "./values-file.ts";
