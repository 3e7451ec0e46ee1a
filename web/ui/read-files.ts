import { LIMITS, megabytes, Refusal } from "#core/limits.ts";
import { decodeText, isUtf16, type SourceFile } from "#core/manifest/index.ts";
import { messageOf } from "../state/notices.ts";

export const MANIFEST_FILE = /\.(ya?ml|json)$/i;

/** Reads files in whatever encoding they were saved. Throws a refusal that names the file or the limit. */
export async function readFiles(files: readonly File[]): Promise<SourceFile[]> {
  checkSize(files);
  return Promise.all(
    files.map(async (file) => {
      const { name } = file;
      try {
        const bytes = await readBytes(file);
        return { name, text: decodeText(bytes), ...(isUtf16(bytes) && { isUtf16: true }) };
      } catch (error) {
        throw new Refusal(`\`${name}\`: ${messageOf(error)}`);
      }
    }),
  );
}

export function checkSize(files: readonly File[]): void {
  if (files.reduce((bytes, file) => bytes + file.size, 0) > LIMITS.inputBytes) {
    throw new Refusal(`That is more than the limit of ${megabytes(LIMITS.inputBytes)} of input.`);
  }
}

export async function readBytes(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}
