import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { GitFacts } from "../../src/files/index.ts";
import { LIMITS } from "../../src/limits.ts";
import { remotesIn } from "../../src/releases/index.ts";

/** Without git, or outside a checkout, nothing is ignored and no remote is known. */
export function askGit(root: string): GitFacts {
  const git = (...args: string[]): string => {
    // A checkout's own configuration could name a program to run as the file system monitor.
    const options = { cwd: root, encoding: "utf8", maxBuffer: LIMITS.inputBytes } as const;
    const { status, stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", ...args], options);
    return status === 0 ? stdout : "";
  };
  const ignored = git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").split("\0");
  // A folder inside a checkout is not the root that the checkout's address names.
  const remotes = existsSync(join(root, ".git")) ? git("config", "--get-regexp", "^remote\\..*\\.url$") : "";
  return {
    remotes: remotesIn(remotes),
    branch: git("branch", "--show-current").trim() || undefined,
    ignored: ignored.flatMap((path) => (path ? path.replace(/\/$/, "") : [])),
  };
}
