export { toFinding } from "./findings.ts";
export { type Pairing, pairingOf, type Report, summarize } from "./preview.ts";
export { createRunCache, type Run, type RunRequest, run, toFindings } from "./run.ts";
