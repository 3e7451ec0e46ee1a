import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { type Files, filesOf, hasPath, joinPath } from "../../src/files/index.ts";
import { LIMITS, Refusal } from "../../src/limits.ts";
import {
  type Checkout,
  type DeployedSide,
  isElsewhere,
  type OpenRepository,
  openDeployed,
  openRepository,
} from "../../src/releases/index.ts";
import { readBytes } from "../files.ts";
import { findGitRoot, pathAsWritten, pathInside, realPath, repositoryRootOf } from "../git-root.ts";
import type { ChartOptions, ClusterOptions, RepositoryOptions } from "../options.ts";
import { filesAtRef, reviewedRoot, rootsOf, withUntracked } from "./deployed-checkout.ts";
import { askGit } from "./git.ts";
import { earlierPath } from "./renames.ts";
import { type DiskRepository, diskRepository, requireFolder } from "./repository.ts";
import { revisionReader } from "./revision.ts";

export interface OpenOnDisk extends OpenRepository, DeployedSide {
  readonly repository: DiskRepository & OpenRepository["repository"];
  /** For a review, the same repository as it is deployed. */
  readonly deployed?: OpenOnDisk;
  /** What `--releases` names, from the root. */
  readonly path: string;
  /** The files of `-f`. */
  readonly values: readonly string[];
  /** The files that were read and are not in the work tree. */
  readonly elsewhere: ReadonlyMap<string, Uint8Array>;
  /** Those that were only listed count too, as for a git generator. */
  listedElsewhere(): ReadonlySet<string>;
}

/** The repository that holds the releases, with its settings and all that the options add to them. */
export async function openOnDisk(
  options: RepositoryOptions & ClusterOptions & Pick<ChartOptions, "values">,
): Promise<OpenOnDisk> {
  const { releases: given = "", skip, ignore } = options;
  const missing = new Refusal(`There is no file or folder ${given || '""'}.`);
  // A pull request may have deleted it.
  const stats = existsSync(given) ? statSync(given) : undefined;
  if (!stats && !(given && (options.againstRef ?? options.against))) throw missing;
  const target = realPath(resolve(given));
  const likelyRoot = requireFolder(
    options.root ?? ((options.againstRef && reviewedRoot(target)) || repositoryRootOf(target)),
  );
  const isRootFixed = (options.root ?? findGitRoot(target)) !== undefined;
  const [root, secondRoot] =
    options.against?.[0] === undefined ? [likelyRoot] : rootsOf(options.against[0], given, likelyRoot, isRootFixed);
  // A pipeline may put the second checkout inside the first.
  const own = checkoutAt(
    root,
    stats && [stats.isDirectory() ? target : dirname(target)],
    secondRoot && pathInside(root, secondRoot),
  );
  const path = relative(root, target).replaceAll(sep, "/");

  const elsewhere = new Map<string, Uint8Array>();
  const pathOf = async (file: string): Promise<string> => {
    const isRegular = file !== "-" && statSync(file, { throwIfNoEntry: false })?.isFile();
    const inside = isRegular ? pathInside(root, file) : undefined;
    if (inside !== undefined) return inside;
    const name = joinPath("file:", file === "-" ? "stdin" : resolve(file).replaceAll(sep, "/"));
    elsewhere.set(name, await readBytes(file, LIMITS.inputBytes));
    return name;
  };
  const [values = [], outside] = await Promise.all(
    [options.values ?? [], options.outside ?? []].map((files) => Promise.all(files.map(pathOf))),
  );
  const sources = new Map(
    options.source?.map(({ url, folder }) => {
      const real = requireFolder(folder);
      return [url, real === root ? own : checkoutAt(real)];
    }),
  );
  const findCheckout = (folder: string): Checkout | undefined =>
    existsSync(join(resolve(root, folder), ".git")) ? checkoutAt(requireFolder(resolve(root, folder))) : undefined;
  const open = (
    checkout: Checkout,
    files: DiskRepository["files"],
    earlierPaths?: DeployedSide["earlierPaths"],
  ): OpenOnDisk => {
    const ownSources = new Map([...sources].map(([url, source]) => [url, source === own ? checkout : source]));
    const request = {
      path,
      values,
      outside,
      skip,
      ignore,
      sources: ownSources,
      findCheckout,
      elsewhere: filesOf(elsewhere),
    };
    const { repository, ...rest } =
      checkout === own ? openRepository(own, request) : openDeployed(checkout, request, own, earlierPaths);
    const read = (file: string): Uint8Array | undefined => {
      const bytes = repository.read(file);
      if (bytes && isElsewhere(file)) elsewhere.set(file, bytes);
      return bytes;
    };
    const listings = new Set<readonly string[]>();
    const list: Files["list"] = (folder, isIgnored) => {
      const files = repository.list(folder, isIgnored);
      if (isElsewhere(folder)) listings.add(files);
      return files;
    };
    const listedElsewhere = (): Set<string> => new Set([...listings].flat());
    return {
      ...rest,
      repository: { ...repository, read, list, root, files },
      path,
      values,
      elsewhere,
      listedElsewhere,
    };
  };
  const opened = open(own, own.files);
  const second = secondRoot
    ? checkoutAt(secondRoot)
    : options.againstRef !== undefined && filesAtRef(root, options.againstRef);
  if (!second) return opened;
  const old = withUntracked(second, own, [...(own.git?.ignored ?? []), ...(outside ?? [])]);
  const moved = [given, ...(options.values ?? [])].flatMap((each) => {
    const [now, written] = [pathInside(root, each), pathAsWritten(root, each)];
    const earlier = written === undefined ? now : earlierPath(root, options.againstRef, old, written);
    return now === undefined || earlier === undefined || earlier === now ? [] : [[now, earlier] as const];
  });
  const earlierPaths = Object.fromEntries(moved);
  if (!stats && !hasPath(old, new Map(moved).get(path) ?? path)) throw missing;
  const oldFiles = new Map<string, Uint8Array>();
  const read: Files["read"] = (file) => {
    const bytes = old.read(file);
    if (bytes) oldFiles.set(file, bytes);
    return bytes;
  };
  const git = own.git && { ...own.git, ignored: [] };
  return { ...opened, deployed: open({ ...old, read, git, filesAt: own.filesAt }, oldFiles, earlierPaths) };
}

export function checkoutAt(
  root: string,
  alsoInside: readonly string[] = [],
  leftOut?: string,
): DiskRepository & Checkout {
  const asked = askGit(root);
  const git = leftOut ? { ...asked, ignored: [...asked.ignored, leftOut] } : asked;
  return { ...diskRepository(root, [root, ...alsoInside], git), filesAt: git.refs && revisionReader(root) };
}
