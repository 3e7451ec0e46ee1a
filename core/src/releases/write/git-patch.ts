import { formatPatch, structuredPatch } from "diff";
import { Refusal } from "../../limits.ts";
import { isUtf16, withMarkOf } from "../../manifest/encode.ts";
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

function patchOf({ path, before, after }: FileEdit, original: Uint8Array): string {
  if (isUtf16(original))
    throw new Refusal(`git cannot patch ${path}, which is UTF-16. Save it as UTF-8, or use --write.`);
  const [from, to] = [withMarkOf(original, before), withMarkOf(original, after)];
  const patch = structuredPatch(`a/${path}`, `b/${path}`, from, to, undefined, undefined, { context: 3 });
  return formatPatch({ ...patch, isGit: true });
}
