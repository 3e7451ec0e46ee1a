import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, sep } from "node:path";
import { FatalRefusal, LIMITS } from "../src/limits.ts";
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

/**
 * Everything below a folder but the folders, sorted by path. It follows links, except one to a folder that holds the link.
 * `onUnreadable` is given each folder that cannot be listed, in place of an error.
 */
export function walkFolder(
  root: string,
  skip: Skip = () => false,
  onUnreadable?: (path: string, error: unknown) => void,
): FolderEntry[] {
  let count = 0;
  const walk = (folder: string, prefix: string, ancestors: readonly string[]): FolderEntry[] => {
    const real = realpathSync(folder);
    if (prefix && `${ancestors.at(-1)}${sep}`.startsWith(join(real, sep))) return [];
    if (ancestors.includes(real)) throw new FatalRefusal(`The links on the way to ${folder} form a cycle.`);
    if (ancestors.length > LIMITS.folderDepth)
      throw new FatalRefusal(`${folder} lies deeper than the limit of ${LIMITS.folderDepth} folders.`);
    return entriesOf(folder, prefix).flatMap((entry) => {
      if (++count > LIMITS.files)
        throw new FatalRefusal(`${root} holds more than the limit of ${LIMITS.files.toLocaleString("en")} files.`);
      const location = join(folder, entry.name);
      const [path, isLink] = [prefix + entry.name, entry.isSymbolicLink()];
      const target = isLink ? linkTarget(location) : entry;
      const isFolder = target?.isDirectory() ?? false;
      if (skip(entry.name, { path, isFolder, isLink })) return [];
      if (isFolder) return walk(location, `${path}/`, [...ancestors, real]);
      return { path, isFile: target?.isFile() ?? false };
    });
  };
  const entriesOf = (folder: string, prefix: string): Dirent[] => {
    try {
      return readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      if (!onUnreadable) throw error;
      onUnreadable(prefix, error);
      return [];
    }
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
