import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { GitFacts } from "../../src/files/index.ts";
import { LIMITS } from "../../src/limits.ts";
import { remotesIn } from "../../src/releases/index.ts";

/** What git prints, or undefined if it fails or is not installed. It changes nothing and connects to nothing. */
export function runGit(folder: string, args: readonly string[], input?: string): Buffer | undefined {
  // A partial clone would fetch what it lacks, and a hook's variables would name the hook's own repository.
  const unset = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  const env = { ...process.env, ...unset, GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1", GIT_OPTIONAL_LOCKS: "0" };
  // A checkout's own configuration could name a program to run as the file system monitor.
  const all = ["-c", "core.fsmonitor=false", "--no-replace-objects", ...args];
  const { status, stdout } = spawnSync("git", all, { cwd: folder, env, input, maxBuffer: 2 * LIMITS.inputBytes });
  return status === 0 ? stdout : undefined;
}

/** Without git, or outside a checkout, nothing is ignored and no remote is known. */
export function askGit(root: string): GitFacts {
  const git = (...args: string[]): string => runGit(root, args)?.toString() ?? "";
  const ignored = git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").split("\0");
  // Without `--directory`, the only folders that git lists are other checkouts. A submodule is tracked, and so is not among them.
  const nested = git("ls-files", "-z", "--others", "--exclude-standard")
    .split("\0")
    .filter((path) => path.endsWith("/"));
  // A folder inside a checkout is not the root that the checkout's address names.
  const isTop = existsSync(join(root, ".git"));
  const refs = isTop
    ? git("for-each-ref", "--format=%(refname)").match(/^refs\/(heads|tags|remotes)\/.+/gm)
    : undefined;
  return {
    remotes: remotesIn(isTop ? git("config", "--get-regexp", "^remote\\..*\\.url$") : ""),
    branch: git("branch", "--show-current").trim() || undefined,
    refs: isTop ? (refs ?? []).map((ref) => ref.replace(/^refs\/remotes\/[^/]+/, "refs/heads")) : undefined,
    ignored: [...ignored, ...nested].flatMap((path) => (path ? path.replace(/\/$/, "") : [])),
  };
}
