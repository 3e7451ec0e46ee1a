/** Where a repository's edits go: into its files, or into a patch. */
import { join } from "node:path";
import { orRefusal, Refusal } from "../../src/limits.ts";
import { encodeLike } from "../../src/manifest/index.ts";
import { type FileEdit, formatGitPatch } from "../../src/releases/index.ts";
import { findGitRoot, pathInside, realPath } from "../git-root.ts";
import { type FileChange, writeAllOrNone } from "../write-files.ts";
import type { DiskRepository } from "./repository.ts";

/** The proof rests on every file that was read, so none of those may have changed. */
export function writeEdits(repository: DiskRepository, edits: readonly FileEdit[]): void {
  const { root, files } = repository;
  const changes = onePerFile(root, edits).map(({ path, after }): FileChange => {
    const original = repository.read(path) ?? new Uint8Array();
    return { path: join(root, path), original, content: encodeLike(original, after) };
  });
  writeAllOrNone(changes, new Map([...files].map(([path, bytes]) => [join(root, path), bytes])));
}

/** git follows no link, and counts paths from its own root. */
export function gitPatchOf(repository: DiskRepository, edits: readonly FileEdit[]): string {
  const { root } = repository;
  const gitRoot = findGitRoot(root) ?? root;
  const pathInGit = (path: string): string => pathInside(gitRoot, join(root, path)) ?? path;
  const files = onePerFile(root, edits);
  const patch = orRefusal(() => formatGitPatch(repository, files, { pathInGit }));
  if (patch instanceof Refusal) throw new Refusal(`${patch.message} --write needs no patch.`);
  return patch;
}

/** Several paths may be links to one file. */
function onePerFile(root: string, edits: readonly FileEdit[]): FileEdit[] {
  const byTarget = new Map<string, FileEdit>();
  for (const edit of edits) {
    const target = realPath(join(root, edit.path));
    const refuse = (reason: string): Refusal => new Refusal(`${edit.path} ${reason}. No file was changed.`);
    if (pathInside(root, target) === undefined) throw refuse(`lies outside the repository, whose root is ${root}`);
    if ((byTarget.get(target) ?? edit).after !== edit.after)
      throw refuse("is a link to a file that needs another edit");
    byTarget.set(target, edit);
  }
  return [...byTarget.values()];
}
