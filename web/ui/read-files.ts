import { LIMITS, megabytes, Refusal } from "#core/limits.ts";
import type { SourceFile } from "#core/manifest/model.ts";
import { messageOf } from "../state/notices.ts";

/** Reads files in whatever encoding they were saved. Throws a refusal that names the file or the limit. */
export async function readFiles(files: readonly File[]): Promise<SourceFile[]> {
  checkSize(files);
  const [{ decodeText }, { isUtf16 }] = await Promise.all([
    import("#core/manifest/decode.ts"),
    import("#core/manifest/encode.ts"),
  ]);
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

export function pickFiles(onPick: (files: File[]) => void): void {
  const input = document.createElement("input");
  input.type = "file";
  input.multiple = true;
  input.onchange = () => onPick([...(input.files ?? [])]);
  input.click();
}
