import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** For steps on the way. Standard output is left to whoever called us, such as `npm pack --json`. */
export const TO_STDERR = /** @type {Options} */ ({ stdio: ["ignore", 2, 2] });

/**
 * @param {string} path From the project's root.
 * @returns {Record<string, unknown>}
 */
export function readJson(path) {
  return JSON.parse(readFileSync(join(ROOT, path), "utf8"));
}

/**
 * @param {string} message
 * @returns {never}
 */
export function stop(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a program in the project's root, and tells whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 * @returns {boolean}
 */
export function run(program, args, options = {}) {
  return spawnSync(program, args, { cwd: ROOT, stdio: "inherit", ...options }).status === 0;
}

/**
 * Runs the program of an installed package. Going through Node needs no shell on any system.
 * @param {string} name The package.
 * @param {string[]} args
 * @param {Options} [options]
 * @returns {boolean}
 */
export function runTool(name, args, options) {
  const { bin } = readJson(join("node_modules", name, "package.json"));
  const [script] = typeof bin === "string" ? [bin] : Object.values(Object(bin));
  return run(process.execPath, [join(ROOT, "node_modules", name, script), ...args], options);
}

/**
 * @param {string[]} args
 * @param {Options} [options]
 * @returns {boolean}
 */
export function runNpm(args, options) {
  const caller = process.env.npm_execpath;
  if (caller && basename(caller) === "npm-cli.js") return run(process.execPath, [caller, ...args], options);
  return run("npm", args, { ...options, shell: process.platform === "win32" });
}
