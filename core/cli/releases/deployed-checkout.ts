/** The deployed side of a review: a revision that git has, or a second checkout. */

import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { foldersAbove, isInside } from "../../src/files/index.ts";
import { shellQuote } from "../../src/findings/index.ts";
import type { LinkedFiles } from "../../src/kustomize/index.ts";
import { Refusal } from "../../src/limits.ts";
import { once } from "../../src/value/index.ts";
import { findGitRoot, pathAsWritten, pathInside, realPath } from "../git-root.ts";
import { notice } from "../output.ts";
import { runGit } from "./git.ts";
import { requireFolder } from "./repository.ts";
import { revisionReader } from "./revision.ts";

/** The repository that a revision is of: the one around a path, or the one that has it as a submodule if the user stands there. */
export function reviewedRoot(path: string): string | undefined {
  const root = findGitRoot(path);
  if (!root || pathInside(root, ".") !== undefined) return root;
  const outer = runGit(root, ["rev-parse", "--show-superproject-working-tree"])?.toString().trim();
  return outer ? reviewedRoot(outer) : root;
}

/** The files below `root` at a revision. Throws a `Refusal` that says how to get it. */
export function filesAtRef(root: string, ref: string): LinkedFiles {
  const git = (...args: string[]): string | undefined => runGit(root, args)?.toString().trim();
  const instead = "or name the deployed state with --against";
  if (!findGitRoot(root))
    throw new Refusal(
      `--against-ref reads from git, and ${root} is in no git repository. Run it in a clone, ${instead}.`,
    );
  const isShallow = git("rev-parse", "--is-shallow-repository");
  if (isShallow === undefined) {
    const advice = git("--version") ? "Run `git status` there to see why" : "Install git";
    throw new Refusal(`--against-ref needs git, which cannot read ${root}. ${advice}, ${instead}.`);
  }
  const commit = git("rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`);
  const files = commit && revisionReader(root)(commit);
  if (!files) {
    const name = /^(?!HEAD\b|@|-)(?:origin\/)?([^~^]+)$/.exec(ref)?.[1];
    const isCommit = /^[\da-f]{40,}$/.test(name ?? "");
    const local = ref.startsWith("origin/") ? `:refs/remotes/${ref}` : isCommit ? "" : `:${name}`;
    const fetch = name ? `\`git fetch origin ${shellQuote(name + local)}\`` : "`git fetch --unshallow`";
    throw new Refusal(
      isShallow === "true"
        ? `This is a shallow clone, and it lacks the revision ${ref}. Get it with ${fetch}, or clone with the whole history: \`fetch-depth: 0\` in GitHub Actions, \`GIT_DEPTH: 0\` in GitLab CI.`
        : `git knows no revision ${ref || '""'} in ${root}. Check its spelling, or get it with \`git fetch\`. A remote's branch is named like origin/main.`,
    );
  }
  if (isShallow === "false" && git("merge-base", "--is-ancestor", commit, "HEAD") === undefined)
    notice(
      `note: ${ref} has commits that HEAD lacks, and the review shows them undone. To leave them out, compare with \`git merge-base HEAD ${shellQuote(ref)}\`.`,
    );
  return asCheckedOut(files, root);
}

/** As git would check them out: with the line ends that it gives the work tree, and without the submodules that it has left empty. */
function asCheckedOut(files: LinkedFiles, root: string): LinkedFiles {
  const converted = once(() => {
    const listing = runGit(root, ["ls-files", "--eol", "-z"])?.toString() ?? "";
    return new Set([...listing.matchAll(/i\/lf +w\/crlf +[^\t]*\t([^\0]+)\0/g)].map(([, path]) => path));
  });
  const isEmptyFolder = (path: string): boolean =>
    path.endsWith("/") && existsSync(join(root, path)) && readdirSync(join(root, path)).length === 0;
  return {
    ...files,
    list: (folder, isIgnored) => files.list(folder, isIgnored).filter((path) => !isEmptyFolder(path)),
    read(path) {
      const bytes = files.read(path);
      if (!bytes || !converted().has(files.realPath?.(path) ?? path)) return bytes;
      return Buffer.from(Buffer.from(bytes).toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
    },
  };
}

/**
 * The roots of both checkouts. `--against` names the second's root, or the same path in it.
 * Where neither git nor the user has fixed the first's root, it is the folder in which the two agree.
 */
export function rootsOf(against: string, target: string, root: string, isRootFixed: boolean): [string, string] {
  if (statSync(against, { throwIfNoEntry: false })?.isFile())
    throw new Refusal(
      `With --releases, --against names a second checkout of the repository, and ${against} is a file.`,
    );
  if (!existsSync(against)) throw new Refusal(`There is no folder ${against}. For a git revision, use --against-ref.`);
  const given = requireFolder(against);
  const inner = isRootFixed ? [] : foldersAbove(`${pathInside(root, target)}/`).map((folder) => resolve(root, folder));
  for (const own of [root, ...inner]) {
    const path = pathInside(own, target)?.replaceAll("/", sep) ?? "";
    if ([path, pathAsWritten(own, target) ?? path].some((each) => existsSync(join(given, each)))) return [own, given];
    if (given.endsWith(sep + path)) return [own, realPath(given.slice(0, -path.length))];
  }
  throw new Refusal(
    `${against} has no ${pathInside(root, target)}. --against names the root of a second checkout. If nothing of that path is deployed yet, use --first-install.`,
  );
}

/** What no commit holds, such as a file of secrets that git ignores, is taken to be the same on both sides. */
export function withUntracked(files: LinkedFiles, workTree: LinkedFiles, untracked: readonly string[]): LinkedFiles {
  const orUntracked =
    (read: LinkedFiles["read"]): LinkedFiles["read"] =>
    (path) =>
      read(path) ?? (untracked.some((each) => isInside(`${path}/`, each)) ? workTree.read(path) : undefined);
  return { ...files, read: orUntracked(files.read), peek: orUntracked(files.peek ?? files.read) };
}
