export { buildExport, type ExportScope } from "./build-export.ts";
export { CHART_PATCH, describeChartPatch, exportChartPatch, hunksOf } from "./chart-patch.ts";
export { HELM_FOLDER } from "./kustomize.ts";
export type { ChartSource, Export, ExportStep } from "./model.ts";
export { chartIn } from "./request.ts";
export { defaultFolder, EXPORT_TARGETS, type ExportTargetName } from "./targets.ts";
export { comment } from "./text.ts";
export { zipExport } from "./zip.ts";
