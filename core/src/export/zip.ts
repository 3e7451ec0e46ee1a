import { strToU8, type Zippable, zipSync } from "fflate";
import type { Export } from "./model.ts";

/** Only an archive that says it was made on Unix has its modes respected. */
const UNIX = 3;

/** The files in one folder of a zip archive, with scripts marked as executable. */
export function zipExport(folder: string, { files, chartCopy }: Export): Uint8Array {
  const entries: Zippable = {};
  for (const { path, text, executable } of files) {
    entries[`${folder}/${path}`] = [strToU8(text), { os: UNIX, attrs: (executable ? 0o100755 : 0o100644) << 16 }];
  }
  for (const [path, bytes] of chartCopy?.files ?? []) entries[`${folder}/${chartCopy?.folder}/${path}`] = bytes;
  return zipSync(entries);
}
