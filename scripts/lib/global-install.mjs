import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "./tools.mjs";

/**
 * Fixes `npm install --global GIT_URL`. npm prepares its temporary clone with a second `npm install`, which inherits
 * `--global` and links the global package to the clone. npm would then unpack through that link and delete the result.
 * @returns {void}
 */
export function unlinkTemporaryClone() {
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: inSecondInstall } = process.env;
  if (!prefix || inSecondInstall || !basename(ROOT).startsWith("git-clone")) return;
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules/kubestamp");
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(ROOT)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}
