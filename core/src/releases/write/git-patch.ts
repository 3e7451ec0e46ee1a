import { formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { Refusal } from "../../limits.ts";
import { isUtf16, withMarkOf } from "../../manifest/encode.ts";
import { maskSecretLines, secretLines } from "../../secrets/documents.ts";
import type { Repository } from "../repository.ts";
import type { FileEdit } from "./edit-files.ts";

interface PatchOptions {
  /** The path by which git knows a file, where that is another. */
  readonly pathInGit?: (path: string) => string;
  /** Keeps secret values in the context, for a patch that goes into no log. */
  readonly withSecrets?: boolean;
}

/** One patch for `git apply`. Throws a `Refusal`. */
export function formatGitPatch(
  repository: Repository,
  files: readonly FileEdit[],
  { pathInGit = (path) => path, withSecrets = false }: PatchOptions = {},
): string {
  return files
    .map((file) =>
      patchOf({ ...file, path: pathInGit(file.path) }, repository.read(file.path) ?? new Uint8Array(), withSecrets),
    )
    .join("");
}

/** For a log: only the lines that change, with dots for secret values. git would misplace those, so it is no patch. */
export function formatChangedLines(files: readonly FileEdit[]): string {
  const lines = files.flatMap(({ path, before, after, secrets }) => {
    const shown = (text: string): string[] => maskSecretLines(text, secrets).split("\n");
    const [old, now] = [shown(before), shown(after)];
    const { hunks } = structuredPatch(path, path, before, after, undefined, undefined, { context: 0 });
    return hunks.flatMap(({ oldStart, oldLines, newStart, newLines }) => [
      `@@ ${path}:${oldStart} @@`,
      ...old.slice(oldStart - 1, oldStart - 1 + oldLines).map((line) => `-${line}`),
      ...now.slice(newStart - 1, newStart - 1 + newLines).map((line) => `+${line}`),
    ]);
  });
  return lines.map((line) => `${line}\n`).join("");
}

function patchOf({ path, before, after, secrets = [] }: FileEdit, original: Uint8Array, withSecrets: boolean): string {
  if (isUtf16(original)) throw new Refusal(`git cannot patch ${path}, which is UTF-16. Save it as UTF-8.`);
  const [from, to] = [withMarkOf(original, before), withMarkOf(original, after)];
  const patch = structuredPatch(`a/${path}`, `b/${path}`, from, to, undefined, undefined, { context: 3 });
  const unwanted = withSecrets ? new Set<number>() : secretLines(before, secrets);
  const hunks = patch.hunks.flatMap((hunk) => {
    if (!covers(hunk, unwanted)) return hunk;
    const parts = cutAround(hunk, unwanted);
    const unsound = parts.find((part) => covers(part, unwanted) || !hasOnePlace(part, from));
    if (!unsound) return parts;
    throw new Refusal(
      `There is no patch, because git could place the change at ${path}:${unsound.oldStart} only by a line with a secret value.`,
    );
  });
  return formatPatch({ ...patch, hunks, isGit: true });
}

function covers({ oldStart, oldLines }: StructuredPatchHunk, lines: ReadonlySet<number>): boolean {
  return [...lines].some((line) => line >= oldStart && line < oldStart + oldLines);
}

/** git goes by a hunk's old lines, not by its numbers. With none, it appends to whatever the file ends in by then. */
function hasOnePlace({ lines }: StructuredPatchHunk, text: string): boolean {
  const old = lines.flatMap((line) => (/^[ -]/.test(line) ? line.slice(1) : [])).join("\n");
  const [whole, part] = [`\n${text}\n`, `\n${old}\n`];
  return /\w/.test(old) && whole.indexOf(part) === whole.lastIndexOf(part);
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
