import { hunksOf } from "#core/export/index.ts";
import type { PatchedFile } from "#core/helm-values/index.ts";
import type { DiffRow } from "#core/review/index.ts";

const LINE_TYPES: Partial<Record<string, DiffRow["type"]>> = { " ": "same", "+": "added", "-": "removed" };

export interface FileDiff extends Pick<PatchedFile, "path" | "oldPath"> {
  readonly hunks: readonly (readonly { type: DiffRow["type"]; text: string; oldLine: number | undefined }[])[];
}

/** Unlike a patch's own text, this shows a moved file by the lines that change in it. */
export function diffOf(file: PatchedFile): FileDiff {
  const hunks = hunksOf(file).map(({ lines, oldStart }) => {
    let number = oldStart;
    return lines.flatMap((line) => {
      const type = LINE_TYPES[line.charAt(0)];
      return type ? { type, text: line.slice(1).trimEnd(), oldLine: type === "added" ? undefined : number++ } : [];
    });
  });
  return { path: file.path, oldPath: file.oldPath, hunks };
}
