import { formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { Refusal } from "../../limits.ts";
import { isUtf16, withMarkOf } from "../../manifest/encode.ts";
import { secretLines } from "../../secrets/documents.ts";
import type { Repository } from "../repository.ts";
import type { FileEdit } from "./edit-files.ts";

/** One patch for `git apply`. `pathInGit` gives the path by which git knows a file, where that is another. */
export function formatGitPatch(
  repository: Repository,
  files: readonly FileEdit[],
  pathInGit = (path: string): string => path,
): string {
  return files
    .map((file) => patchOf({ ...file, path: pathInGit(file.path) }, repository.read(file.path) ?? new Uint8Array()))
    .join("");
}

function patchOf({ path, before, after, secrets = [] }: FileEdit, original: Uint8Array): string {
  if (isUtf16(original))
    throw new Refusal(`git cannot patch ${path}, which is UTF-16. Save it as UTF-8, or use --write.`);
  const [from, to] = [withMarkOf(original, before), withMarkOf(original, after)];
  const patch = structuredPatch(`a/${path}`, `b/${path}`, from, to, undefined, undefined, { context: 3 });
  const lines = secretLines(before, secrets);
  return formatPatch({ ...patch, hunks: patch.hunks.flatMap((hunk) => cutAround(hunk, lines)), isGit: true });
}

/** The hunk without the given lines of its context. git needs one line after each change, so that one stays. */
function cutAround(hunk: StructuredPatchHunk, unwanted: ReadonlySet<number>): StructuredPatchHunk[] {
  let part: StructuredPatchHunk = { ...hunk, oldLines: 0, newLines: 0, lines: [] };
  const parts = [part];
  const isChange = (line = ""): boolean => /^[+-]/.test(line);
  for (const line of hunk.lines) {
    const [oldLine, newLine] = [part.oldStart + part.oldLines, part.newStart + part.newLines];
    if (line.startsWith(" ") && unwanted.has(oldLine) && !isChange(part.lines.at(-1))) {
      part = { oldStart: oldLine + 1, newStart: newLine + 1, oldLines: 0, newLines: 0, lines: [] };
      parts.push(part);
      continue;
    }
    part.lines.push(line);
    if (/^[ -]/.test(line)) part.oldLines++;
    if (/^[ +]/.test(line)) part.newLines++;
  }
  return parts.filter(({ lines }) => lines.some(isChange));
}
