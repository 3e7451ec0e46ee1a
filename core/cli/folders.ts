import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "./system-error.ts";

export interface FolderEntry {
  /** Relative to the folder, with forward slashes on every system. */
  readonly path: string;
  /** False for what cannot be read as a file: a link that leads nowhere, a pipe, a socket or a device. */
  readonly isFile: boolean;
}

/** Whether to leave out a file, or a folder with all that it holds. */
type Skip = (name: string, entry: { path: string; isFolder: boolean; isLink: boolean }) => boolean;

/** The errors of a link to something missing, to itself, or through a file. */
const BROKEN_LINK: readonly unknown[] = ["ENOENT", "ELOOP", "ENOTDIR"];

/** Everything below a folder but the folders, sorted by path. It follows links, except back into a folder that it is inside. */
export function walkFolder(root: string, skip: Skip = () => false): FolderEntry[] {
  const walk = (folder: string, prefix: string, ancestors: readonly string[]): FolderEntry[] => {
    const real = realpathSync(folder);
    if (ancestors.includes(real)) return [];
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const location = join(folder, entry.name);
      const [path, isLink] = [prefix + entry.name, entry.isSymbolicLink()];
      const target = isLink ? linkTarget(location) : entry;
      const isFolder = target?.isDirectory() ?? false;
      if (skip(entry.name, { path, isFolder, isLink })) return [];
      if (isFolder) return walk(location, `${path}/`, [...ancestors, real]);
      return { path, isFile: target?.isFile() ?? false };
    });
  };
  return walk(root, "", []).sort((a, b) => (a.path < b.path ? -1 : 1));
}

function linkTarget(link: string): Stats | undefined {
  try {
    return statSync(link);
  } catch (error) {
    if (BROKEN_LINK.includes(errorCode(error))) return undefined;
    throw error;
  }
}
