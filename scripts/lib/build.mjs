import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { install } from "./install.mjs";
import { ROOT, runTool, stop, TO_STDERR } from "./tools.mjs";

export const COMMAND = join(ROOT, "dist/cli/kubestamp.cjs");

const SOURCE_FOLDERS = ["core/src", "core/cli", "web", "public", "scripts"];
const SETTING = /(package|package-lock|tsconfig.*)\.json$|^(vite\.config\.ts|\.env.*)$/;
const SETTINGS_FOLDERS = [".", "core"];
const PRODUCTS = ["dist/web/index.html", "dist/cli/kubestamp.cjs", "dist/lib/index.js", "core/dist/index.js"];
const STAMP = join(ROOT, "dist/.built-from");

/**
 * Installs, then builds the page, the command and the library, unless they were built from these very sources.
 * @returns {void}
 */
export function build() {
  install();
  const sources = fingerprint();
  const complete = PRODUCTS.every((path) => existsSync(join(ROOT, path)));
  if (complete && existsSync(STAMP) && readFileSync(STAMP, "utf8") === sources) return;
  console.error("Building...");
  rmSync(STAMP, { force: true });
  const options = { ...TO_STDERR, env: { ...process.env, NODE_ENV: "production" } };
  const built =
    runTool("vite", ["build", "--logLevel", "warn"], options) && runTool("tsx", ["scripts/build-packages.ts"], options);
  if (!built) stop("The build failed.");
  writeFileSync(STAMP, sources);
}

/**
 * A hash of everything that a build reads. File times would not do, since git does not keep them.
 * @returns {string}
 */
function fingerprint() {
  const hash = createHash("sha256");
  hash.update(
    JSON.stringify(
      Object.entries(process.env)
        .filter(([name]) => name.startsWith("VITE_"))
        .sort(),
    ),
  );
  const settings = SETTINGS_FOLDERS.flatMap((folder) => list(folder, false)).filter((path) => SETTING.test(path));
  for (const path of [...settings, ...SOURCE_FOLDERS.flatMap((folder) => list(folder, true))]) {
    hash.update(`${path}\0`).update(readFileSync(join(ROOT, path)));
  }
  return hash.digest("hex");
}

/**
 * @param {string} folder
 * @param {boolean} recursive
 * @returns {string[]} Its files, less the tests, as paths from the project's root.
 */
function list(folder, recursive) {
  return readdirSync(join(ROOT, folder), { recursive, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => !path.includes(".test.") && statSync(join(ROOT, path), { throwIfNoEntry: false })?.isFile())
    .sort();
}
