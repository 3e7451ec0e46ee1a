/** The public library. Whatever is exported here keeps working in every later release. */

export type { CheckName, Severity } from "./findings/catalog.ts";
export type { Finding, Fix, ObjectRef } from "./findings/finding.ts";
export type { Confidence } from "./helm/plan.ts";
export { type ChartProfile, readProfile } from "./helm/profile.ts";
export { type HelmValues, type HelmValuesRequest, helmValues } from "./helm-values.ts";
export { Refusal } from "./limits.ts";
export { decodeText } from "./manifest/decode.ts";
export type { SourceFile } from "./manifest/model.ts";
export { type Preview, type PreviewRequest, preview, type Report, type ReportedObject } from "./preview.ts";
export { applyFix } from "./rules/edit.ts";
export { decodeLink } from "./share/decode-link.ts";
export { encodeLink } from "./share/encode-link.ts";
export type { LinkPayload } from "./share/link.ts";
