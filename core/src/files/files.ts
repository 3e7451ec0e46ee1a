import { Refusal } from "../limits.ts";
import { decodeText } from "../manifest/decode.ts";
import { isInside, joinPath, pathFrom } from "./paths.ts";

/** How files reach the engine, from a disk or from a drop on the page. Paths start at a root, which is "". */
export interface Files {
  /** Undefined if there is no such file. Throws a `Refusal` for one that cannot be read, or lies outside. */
  read(path: string): Uint8Array | undefined;
  /** The same, for a file that may turn out to be of no use, and so is not kept. */
  peek?(path: string): Uint8Array | undefined;
  /**
   * The files below a folder, sorted. A folder that cannot be read stands for its files, and ends with a slash.
   * What git ignores is left out, unless `isIgnored` decides in its place.
   */
  list(folder: string, isIgnored?: IsIgnored): readonly string[];
}

/** Whether to leave out a file, or a folder with all that it holds. The path starts at the folder that is listed. */
export type IsIgnored = (path: string, isFolder: boolean) => boolean;

export interface GitRefs {
  /** The one that is checked out. */
  readonly branch?: string;
  /** Its tags and branches, with those of its remotes, such as `refs/heads/main`. Undefined if it has no history. */
  readonly refs?: readonly string[];
}

/** What git knows of a checkout. */
export interface GitFacts extends GitRefs {
  /** The addresses of its remotes, without credentials, as `addressOf` gives them. */
  readonly remotes: readonly string[];
  /** The checkouts of other repositories that the user has given. */
  readonly sources?: readonly (GitRefs & { readonly address: string })[];
  /** The untracked files and folders that git ignores, and the other checkouts inside this one that are no submodules. */
  readonly ignored: readonly string[];
}

export interface Location {
  readonly file: string;
  /** From 1. */
  readonly line: number;
}

/** A cause for which something in the files cannot be used, and where that is. */
export class FileError extends Refusal {
  constructor(
    message: string,
    readonly location?: Location,
  ) {
    super(message);
  }
}

/** `gitIgnored` has the files and folders that git ignores. */
export function filesOf(contents: ReadonlyMap<string, Uint8Array>, gitIgnored?: readonly string[]): Files {
  return { read: (path) => contents.get(path), list: listerOf(contents.keys(), gitIgnored) };
}

/** `Files.list` for paths that are known already. */
export function listerOf(all: Iterable<string>, gitIgnored: readonly string[] = []): Files["list"] {
  const paths = [...all].sort();
  const ignored = new Set(gitIgnored);
  return (folder, given) => {
    const inside = paths.filter((path) => isInside(path, folder));
    if (!given && ignored.size === 0) return inside;
    const isIgnored = given ?? ((path) => ignored.has(joinPath(folder, path)));
    return inside.filter((path) => !isIgnoredPath(isIgnored, pathFrom(folder, path)));
  };
}

/** Whether the file, or a folder above it, is ignored. */
export function isIgnoredPath(isIgnored: IsIgnored, path: string): boolean {
  for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) {
    if (isIgnored(path.slice(0, end), true)) return true;
  }
  return isIgnored(path, false);
}

export function readText(files: Files, file: string): string | undefined {
  const bytes = files.read(file);
  try {
    return bytes && decodeText(bytes);
  } catch (error) {
    throw error instanceof Refusal ? new FileError(`${file}: ${error.message}`, { file, line: 1 }) : error;
  }
}

export function formatLocation({ file, line }: Location): string {
  return `${file}:${line}`;
}

/** Whether there is a file at a path, or a folder with one in it. */
export function hasPath(files: Files, path: string): boolean {
  return files.read(path) !== undefined || files.list(path).length > 0;
}
