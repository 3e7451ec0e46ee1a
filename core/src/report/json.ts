import type { Report } from "../preview.ts";

/** Keys may be added within a version, but none is removed or given another meaning. */
const REPORT_VERSION = 1;

export function formatJson({ objects, findings }: Report): string {
  return `${JSON.stringify({ version: REPORT_VERSION, objects, findings }, null, 2)}\n`;
}
