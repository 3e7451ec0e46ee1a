import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { LIMITS, megabytes, Refusal } from "../../src/limits.ts";
import { joinPath, type Repository } from "../../src/releases/repository.ts";
import { getOrCreate } from "../../src/value/maps.ts";
import { walkFolder } from "../folders.ts";
import { findGitRoot, pathInside } from "../git-root.ts";
import { causeOf, errorCode } from "../system-error.ts";

export interface DiskRepository extends Repository {
  /** The folder that its paths start at. */
  readonly root: string;
  /** Every file that was read, as it was then. */
  readonly files: ReadonlyMap<string, Uint8Array>;
}

const ABSENT: readonly unknown[] = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"];
const NEVER_LISTED = [".git", "node_modules"];

/** The repository that holds the releases at `given`, and their path in it. */
export function openRepository(
  given: string,
  givenRoot: string | undefined,
): { repository: DiskRepository; path: string } {
  if (!existsSync(given)) throw new Refusal(`There is no file or folder ${given || '""'}.`);
  const target = realpathSync(given);
  const folder = statSync(target).isDirectory() ? target : dirname(target);
  const root = requireFolder(
    givenRoot ?? findGitRoot(target) ?? (pathInside(".", target) === undefined ? folder : "."),
  );
  return { repository: diskRepository(root, [root, folder]), path: relative(root, target).replaceAll(sep, "/") };
}

export function requireFolder(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new Refusal(`There is no folder ${path || '""'}.`);
  return realpathSync(resolve(path));
}

/** With `bounds`, it reads nothing outside those folders, wherever a path or a link leads. */
export function diskRepository(root: string, bounds?: readonly string[]): DiskRepository {
  const files = new Map<string, Uint8Array>();
  const listings = new Map<string, string[]>();
  const statInside = (path: string) => {
    try {
      const real = realpathSync(join(root, path));
      if (bounds?.every((bound) => pathInside(bound, real) === undefined)) {
        throw new Refusal(`${path} lies outside the repository, whose root is ${root}.`);
      }
      return statSync(real);
    } catch (error) {
      if (ABSENT.includes(errorCode(error))) return undefined;
      throw error;
    }
  };
  const guarded = <T>(path: string, access: () => T): T => {
    try {
      return access();
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal(`Cannot read ${path || root}: ${causeOf(error)}.`);
    }
  };
  return {
    root,
    files,
    read: (path) =>
      files.get(path) ??
      guarded(path, () => {
        const stats = statInside(path);
        if (!stats?.isFile()) return undefined;
        if (stats.size > LIMITS.inputBytes)
          throw new Refusal(`${path} is larger than the limit of ${megabytes(LIMITS.inputBytes)}.`);
        return getOrCreate(files, path, () => readFileSync(join(root, path)));
      }),
    list: (folder) =>
      getOrCreate(listings, folder, () =>
        guarded(folder, () => {
          const entries = statInside(folder)?.isDirectory()
            ? walkFolder(join(root, folder), (name) => NEVER_LISTED.includes(name))
            : [];
          return entries.flatMap(({ path, isFile }) => (isFile ? joinPath(folder, path) : []));
        }),
      ),
  };
}
