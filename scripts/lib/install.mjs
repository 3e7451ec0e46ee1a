import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT, readJson, runNpm, stop, TO_STDERR } from "./tools.mjs";

/** @typedef {{ version?: string, optional?: boolean }} Locked */

/**
 * Installs the libraries, unless those of the lock file are there.
 * @returns {void}
 */
export function install() {
  requireNode();
  if (isInstalled()) return;
  console.error("Installing the libraries...");
  // npm passes its settings on to scripts, so this undoes those of a production machine, a global install or a dry run.
  const flags = ["--no-save", "--ignore-scripts", "--no-audit", "--no-fund", "--include=dev", "--global=false"];
  if (!runNpm(["install", "--prefix", ".", "--dry-run=false", ...flags], TO_STDERR))
    stop("npm could not install the libraries.");
}

/** @returns {void} */
function requireNode() {
  const needed = String(Object(readJson("package.json").engines).node).replace(">=", "");
  if (process.versions.node.localeCompare(needed, "en", { numeric: true }) < 0) {
    stop(`kubestamp needs Node ${needed} or later, and this is ${process.versions.node}.`);
  }
}

/** @returns {boolean} */
function isInstalled() {
  const locked = /** @type {Record<string, Locked>} */ (readJson("package-lock.json").packages);
  return Object.entries(locked).every(([folder, { version, optional }]) => {
    const manifest = join(folder, "package.json");
    if (optional || version === undefined) return true;
    return existsSync(join(ROOT, manifest)) && readJson(manifest).version === version;
  });
}
