/** What git knows of a checkout, for where git itself cannot be asked. */

import type { GitFacts } from "../files/files.ts";
import { isIgnoredPath } from "../files/files.ts";
import { folderOf, isInside, nameOf, pathFrom } from "../files/paths.ts";
import { filesGlob } from "../helm/chart/glob.ts";
import { decodeBytes } from "../manifest/decode.ts";
import { getOrCreate } from "../value/maps.ts";
import { addressOf } from "./repository.ts";

/** `contents` has .git/config, .git/HEAD, .git/index and each .gitignore. Without an index that tells what is tracked, nothing is ignored. */
export function gitFactsOf(paths: readonly string[], contents: ReadonlyMap<string, Uint8Array>): GitFacts {
  const textOf = (path: string): string => decodeBytes(contents.get(path) ?? new Uint8Array());
  const ignoreFiles = paths.filter((path) => nameOf(path) === ".gitignore").sort((a, b) => a.length - b.length);
  const isIgnored = readIgnoreFiles(ignoreFiles.map((path) => ({ folder: folderOf(path), text: textOf(path) })));
  const tracked = trackedIn(contents.get(".git/index"));
  const checkouts = paths.flatMap((path) => /^(.+?)\/\.git(\/|$)/.exec(path)?.[1] ?? []);
  const nested = checkouts.filter(
    (folder) => ![...(tracked?.keys() ?? [])].some((path) => isInside(`${path}/`, folder)),
  );
  const isLeftOut = (path: string): boolean => isIgnored(path) || nested.some((folder) => isInside(path, folder));
  return {
    remotes: remotesIn(textOf(".git/config")),
    branch: /^ref: refs\/heads\/(.+)/.exec(textOf(".git/HEAD"))?.[1],
    ignored: tracked ? paths.filter((path) => isLeftOut(path) && !tracked.has(path)) : [],
  };
}

/** The symbolic links that git tracks. */
export function linksIn(index: Uint8Array | undefined): string[] {
  return [...(trackedIn(index) ?? [])].flatMap(([path, mode]) => (mode === 0o120000 ? path : []));
}

/** The paths, with their modes, in an index of version 2 or 3 with SHA-1 names: git's Documentation/gitformat-index. */
function trackedIn(index: Uint8Array | undefined): Map<string, number> | undefined {
  if (!index || index.length < 12) return undefined;
  const view = new DataView(index.buffer, index.byteOffset, index.length);
  if (view.getUint32(4) > 3) return undefined;
  const paths = new Map<string, number>();
  for (let [left, entry] = [view.getUint32(8), 12]; left > 0; left--) {
    const flags = entry + 62 < index.length ? view.getUint16(entry + 60) : 0;
    const start = entry + (flags & 0x4000 ? 64 : 62);
    const end = index.indexOf(0, start);
    if (end <= start || end - start !== (flags & 0xfff)) return undefined;
    paths.set(decodeBytes(index.subarray(start, end)), view.getUint32(entry + 24));
    entry += (end - entry + 8) & ~7;
  }
  return paths;
}

/** From .git/config, or from what `git config` prints. A remote that is a local folder tells nothing. */
export function remotesIn(config: string): string[] {
  const urls = [...config.matchAll(/^(?:\s*url\s*=\s*|remote\..*\.url )(\S+)/gm)].map(([, url = ""]) => url);
  return urls.filter((url) => /^(?!file:)[^/\\]{2,}:/.test(url)).map(addressOf);
}

/** The patterns of a .gitignore or a .sourceignore, and the folder that it is in. */
export interface IgnoreFile {
  readonly folder: string;
  readonly text: string;
}

/** Tests a file's path. The last pattern that matches decides, so a folder's own file comes after its parent's. */
export function readIgnoreFiles(files: readonly IgnoreFile[]): (path: string) => boolean {
  const rules = files.flatMap(({ folder, text }) =>
    text.split(/ *\r?\n| +$/).flatMap((line) => {
      const [, negation, pattern = "", slash] = /^(!?)(.*?)(\/?)$/.exec(line) ?? [];
      if (pattern === "" || line.startsWith("#")) return [];
      const glob = (pattern.includes("/") ? pattern.replace(/^\//, "") : `**/${pattern}`)
        .replace(/[{}]/g, "\\$&")
        .replace(/(?<=^|\/)\*\*\//g, "{,**/}");
      const isName = !/[/*?[\\]/.test(pattern);
      const matches = isName ? (path: string): boolean => nameOf(path) === pattern : filesGlob(glob);
      return { folder, matches, isNegated: negation === "!", isForFolders: slash === "/" };
    }),
  );
  const known = new Map<string, boolean>();
  const isIgnored = (path: string, isFolder: boolean): boolean =>
    getOrCreate(known, path, () => {
      const last = rules.findLast(
        ({ folder, matches, isForFolders }) =>
          (isFolder || !isForFolders) && isInside(path, folder) && matches?.(pathFrom(folder, path)),
      );
      return last?.isNegated === false;
    });
  return (path) => isIgnoredPath(isIgnored, path);
}
