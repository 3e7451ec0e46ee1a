import type { ChartFile } from "../helm/chart/chart.ts";
import { fromBase64Url, toBase64Url } from "./base64url.ts";
import type { PackedChart, PackedFile } from "./inputs.ts";

/** Packs an archive's bytes, or a folder's files. `name` is that of the archive or the folder. */
export function packChart(name: string, content: Uint8Array | readonly ChartFile[]): PackedChart {
  return content instanceof Uint8Array
    ? { name, archive: toBase64Url(content) }
    : { name, files: content.map(packFile) };
}

export function packFile({ path, bytes }: ChartFile): PackedFile {
  return { path, base64: toBase64Url(bytes) };
}

/** What `openChart` takes, and the files to add to the chart once it is open. */
export function unpackChart({ archive, files = [], added = [] }: PackedChart): {
  content: Uint8Array | ChartFile[];
  added: ChartFile[];
} {
  return {
    content: archive === undefined ? files.map(unpackFile) : fromBase64Url(archive),
    added: added.map(unpackFile),
  };
}

function unpackFile({ path, base64 }: PackedFile): ChartFile {
  return { path, bytes: fromBase64Url(base64) };
}
